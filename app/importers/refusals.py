"""What to tell someone whose file is of a kind that cannot be imported."""

import codecs

from app.importers.source import Source, wrong_encoding
from app.importers.tables.delimited import WRAPPED_JSON

WORD = (
    "This is a Word document, which cannot be read. Copy its table into a spreadsheet, and import that as .xlsx or .csv"
)
_PDF = (
    "This is a PDF, which cannot be read. Import the table's LaTeX source (arXiv offers it as TeX Source), "
    "or copy the table into a spreadsheet"
)
_IMAGE = "This is an image, which cannot be read. Type its table into a spreadsheet, and import that"
_PACKED = "This kind of archive cannot be read. Unpack it and import the folder, or pack it as a zip"
_BY_FIRST_BYTES = {
    b"%PDF-": _PDF,
    b"{\\rtf": WORD,
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
    b"PAR1\x15": "This is a Parquet file, which cannot be read. Save it as CSV or JSON Lines",
    b"PK\x05\x06": "The zip is empty. Zip the folder that holds the results",
    b"7z\xbc\xaf": _PACKED,
    b"Rar!\x1a": _PACKED,
    b"\xfd7zXZ": _PACKED,
    b"\x28\xb5\x2f\xfd": _PACKED,
}
# Excel and Word both used this container until 2007.
_OFFICE = b"\xd0\xcf\x11\xe0"
_TAR = b"ustar"
_TAR_OFFSET = 257


def unreadable_kind(source: Source) -> str | None:
    """Why no format can read the file, where its first bytes show that."""
    head = source.head
    if message := next((message for start, message in _BY_FIRST_BYTES.items() if head.startswith(start)), None):
        return message
    if head.startswith(_OFFICE) and source.name.lower().endswith(".doc"):
        return WORD
    if head.startswith(_TAR, _TAR_OFFSET) and b"\0" in head[:_TAR_OFFSET]:
        return _PACKED
    if not head.removeprefix(codecs.BOM_UTF8).strip():
        return "The file is empty. Check that the program that wrote it has finished"
    return None


def needed_encoding(source: Source) -> str | None:
    """The UTF-16 that the file is in, as Windows PowerShell writes it, if it is being read as something else."""
    start = source.head[:40]
    if source.encoding.startswith(("utf-16", "utf-32")):
        return None
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without the mark, every other byte of Latin text is zero.
    orders = {"utf-16-le": (start[::2], start[1::2]), "utf-16-be": (start[1::2], start[::2])}
    return next((name for name, (low, high) in orders.items() if len(high) > 4 and all(low) and not any(high)), None)


def why_unrecognised(source: Source) -> str | None:
    """A likely reason that no format recognised a text."""
    if WRAPPED_JSON.match(source.head_text):
        return "The file seems to be JSON under a comment or in a code fence. Remove the lines around the JSON"
    if b"\0" not in source.head and "\ufffd" in source.head.decode(source.encoding, "replace")[:-1]:
        return wrong_encoding(source.encoding)
    return None
