"""A file's bytes, and the text in them."""

import codecs
import glob
import gzip
import math
import tempfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import duckdb

from basketry.engine.errors import DatabaseError, InputError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table

# Enough to hold any title and header, and little enough to look at in Python.
HEAD_BYTES = 1 << 16
# In order of preference: nearly any bytes pass for cp1252.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "cp1252"}
UNREADABLE = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)


@dataclass(frozen=True)
class RawFile:
    path: Path
    compression: str
    # The first bytes, uncompressed.
    head: bytes

    @classmethod
    def open(cls, path: Path) -> "RawFile":
        compression = "gzip" if _read(path, "none", 2) == b"\x1f\x8b" else "none"
        head = _read(path, compression, HEAD_BYTES)
        if len(head) < HEAD_BYTES and not head.removeprefix(codecs.BOM_UTF8).strip():
            raise InputError(f"{path.name} is empty. Check the step that made it.")
        return cls(path, compression, head)

    @classmethod
    def temporary(cls, engine: Engine, lines: Iterable[str]) -> "RawFile":
        """A UTF-8 file of these lines, until the end of the job."""
        folder = tempfile.TemporaryDirectory(prefix="basketry-")
        engine.on_exit(folder.cleanup)
        path = Path(folder.name, "text")
        try:
            with path.open("w", encoding="utf-8", newline="") as copy:
                copy.writelines(lines)
        except OSError as error:
            raise InputError(
                f"Cannot write a working copy in {path.parent.parent}: {error.strerror}. "
                "Set TMPDIR to a folder with room."
            ) from error
        return cls(path, "none", b"")

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def extension(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def pattern(self) -> str:
        """The path as DuckDB must be given it, lest `s[1].csv` read `s1.csv`."""
        return glob.escape(str(self.path))

    def utf8_head(self) -> str | None:
        """The start of the text, if it is UTF-8 so far."""
        try:
            text = codecs.getincrementaldecoder("utf-8-sig")().decode(self.head)
        except UnicodeDecodeError:
            return None
        return None if "\0" in text else text

    def decode(self) -> tuple[str, str]:
        """All of the text, and the name of its encoding."""
        from charset_normalizer import from_bytes

        data = _read(self.path, self.compression, -1)
        # Product codes do not look like language, so no text is too messy to count.
        matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=math.inf)
        for encoding, name in ENCODINGS.items():
            for match in matches:
                if encoding in match.could_be_from_charset and "\0" not in str(match):
                    return str(match).removeprefix("\ufeff"), name
        raise InputError(
            f"{self.name} is not text in UTF-8, cp1252 or UTF-16 with a byte-order mark. "
            "Save it as UTF-8."
        )


def stream(engine: Engine, query: Sql) -> Table | None:
    """The rows of a query on a file as it lies, or None if DuckDB cannot parse the file."""
    try:
        if engine.in_callers_transaction():
            # A failure would abort that transaction, so another connection goes first.
            with engine.connection.cursor() as other:
                rehearsal = Engine(other)
                try:
                    rehearsal.run(f"select count(columns(*)) from ({query})")
                finally:
                    rehearsal.close()
        return engine.scratch("cells", query)
    except DatabaseError as error:
        if isinstance(error.__cause__, UNREADABLE):
            return None
        raise


def _read(path: Path, compression: str, size: int) -> bytes:
    try:
        with gzip.open(path) if compression == "gzip" else path.open("rb") as file:
            return file.read(size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path.name} is a gzip file that is cut short or damaged. Copy or download it again."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
