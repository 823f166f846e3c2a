import pytest

from basketry import UsageError

GRID = {"rates": "0,0.2", "supports": "5%,1%"}


def legend_of(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def test_a_study_draws_its_counts_and_their_forecast(ws, baskets):
    done = ws.study(baskets, repeats=2, **GRID)
    (figure,) = done.figures()
    (axes,) = figure.axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    assert legend_of(figure) == ["0%", "20%", "forecast", "95% interval"]
    drawn = [line.get_xydata().tolist() for line in axes.lines]
    for column in ("itemsets", "forecast"):
        rows = done.summary.filter("rate = 0.2").select(f"100 * min_support, {column}")
        assert sorted(map(list, rows.fetchall())) in drawn


def test_times_are_drawn_only_if_measured(ws, baskets):
    ws.study(baskets, name="untimed", grid_only=True, **GRID)
    timed = ws.study(baskets, name="timed", grid_only=True, time_cells=True, **GRID)
    assert "Seconds" in timed.figures()[1].axes[0].get_ylabel()
    counts, times = timed.figures(beside="untimed")
    assert [axes.get_title() for axes in counts.axes] == ["0% of lines lost", "20% of lines lost"]
    assert (legend_of(counts), legend_of(times)) == (["timed", "untimed"], ["timed"])


def test_huge_empty_and_unreached_cells_are_written_above_the_plot(ws):
    tangle = [[100 + n for n in range(14) if n != left_out] for left_out in range(14)]
    baskets = [list(range(44))] * 20 + [[0]] * 10 + tangle
    done = ws.study(baskets, rates=0, counts="40,30,20,2", max_nodes=2000, grid_only=True)
    (figure,) = done.figures()
    assert [text.get_text() for text in figure.axes[0].texts] == ["1.8e13", "0"]
    assert figure.axes[0].get_ylim()[1] < 100
    assert "not reached" in legend_of(figure)


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("html", b"<!doctype")]
)
def test_out_writes_the_figures(ws, tmp_path, suffix, start):
    path, name = tmp_path / f"figure.{suffix}", r"_$\oops$ <b>"
    ws.study([["a"]], rates="99.99%", counts=1, name=name, out=path)
    assert path.read_bytes().startswith(start)
    path.unlink()
    ws.forecast([["a"]], rate=0.1, min_count=1, name=name, out=path, replace=True)
    assert path.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("beside", "message"),
    [
        ("missing", "Nothing is stored"),
        ("loaded", "has no study"),
        ("counted", "share an axis"),
        ("apart", "no rate in common"),
    ],
)
def test_what_cannot_go_beside_is_refused_before_any_work(ws, tmp_path, beside, message):
    ws.load([["a"]], name="loaded")
    ws.study([["a"]], rates=0, counts=1, name="counted", grid_only=True)
    ws.study([["a"]], rates=0.7, supports=0.5, name="apart", grid_only=True)
    with pytest.raises(UsageError, match=message):
        ws.study([["a"]], name="new", beside=beside, out=tmp_path / "figure.png", **GRID)
    assert ws.list().filter("name = 'new'").fetchall() == []


def test_the_demo_loses_lines(ws):
    assert ws.demo().study.grid.select("rate").distinct().shape[0] > 1
