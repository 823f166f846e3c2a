"""Items as text for people to read."""

import re
from collections.abc import Iterable

# Control characters, and the two others that XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with its control characters spelled out, as `\\n`."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def joined(items: Iterable[object]) -> str:
    """Items with commas between them. One that holds a comma is quoted."""
    return ", ".join(f'"{text}"' if "," in text else text for text in map(str, items))
