"""Reads a text file in whichever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from pathlib import Path

FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
"""What is left around an example that was copied from the manual."""


def read_typed_text(path: Path) -> str:
    """The file's text, without a byte order mark and with plain line feeds."""
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
