from xml.etree import ElementTree

import pytest

from basketry import UsageError
from basketry.report.saving import check_figure_path, save_figures
from basketry.report.style import new_figure

ODD = r"$\nonsense{$ <b>"


def drawing():
    figure, (axes,) = new_figure()
    axes.plot([1, 100], [1, 1000], label=ODD)
    axes.set(title=ODD, ylabel=ODD, yscale="log")
    axes.legend()
    return figure


@pytest.mark.parametrize("extension", ["png", "svg", "html"])
def test_odd_text_is_drawn_and_the_bytes_repeat(tmp_path, extension):
    paths = [tmp_path / f"{name}.{extension}" for name in "ab"]
    for path in paths:
        save_figures([drawing(), drawing()], path, ODD)
    assert sorted(tmp_path.iterdir()) == paths
    assert paths[0].read_bytes() == paths[1].read_bytes()
    if extension == "svg":
        assert ElementTree.parse(paths[0]).getroot()[0].text == ODD
    if extension == "html":
        assert "<b>" not in paths[0].read_text()


def test_bad_paths_are_refused(tmp_path):
    (taken := tmp_path / "in.png").touch()
    for path, cause in [("a.pdf", "extension"), ("no/a.png", "no folder"), ("in.png", "an input")]:
        with pytest.raises(UsageError, match=cause):
            check_figure_path(tmp_path / path, [taken])
