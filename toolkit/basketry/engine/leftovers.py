"""Names for working files, such that a later run can clear away those of a killed one."""

import os
import secrets
import shutil
import socket
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def working_path(folder: Path) -> Path:
    """A new, hidden path in a folder. What dead processes of this machine left there goes."""
    prefix = f".basketry-{zlib.crc32(socket.gethostname().encode()):08x}-"
    for path in folder.glob(f"{prefix}*"):
        if _is_dead(path.name.removeprefix(prefix).partition("-")[0]):
            # It may be another user's.
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    return folder / f"{prefix}{os.getpid()}-{secrets.token_hex(6)}"


@contextmanager
def working_folder() -> Iterator[Path]:
    """A private folder among the system's temporary files."""
    path = working_path(Path(tempfile.gettempdir()))
    with tempfile.TemporaryDirectory(prefix=path.name) as name:
        yield Path(name)


def _is_dead(process: str) -> bool:
    from psutil import pid_exists

    return process.isdecimal() and len(process) < 10 and not pid_exists(int(process))
