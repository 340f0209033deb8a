"""Encoding detection for text files that users supply."""

lazy import charset_normalizer

from companion.errors import InvalidInputError

# Without this restriction, charset_normalizer selects the wrong code page for short word lists.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# The magic numbers of PDF, RTF, ZIP and gzip.
_NON_TEXT_SIGNATURES = (b"%PDF", b"{\\rtf", b"PK\x03\x04", b"\x1f\x8b")


def decode_text(data: bytes) -> str:
    """Decode `data` with its detected encoding. Raise InvalidInputError if it is not plain text."""
    # A typed grid is mostly dots, which the default threshold rejects as noise.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    # For names in several scripts, the library can rank Windows-1252 above valid UTF-8.
    match = max(matches, key=lambda m: m.encoding == "utf_8" and "\0" not in str(m), default=None)
    if match is None or data.startswith(_NON_TEXT_SIGNATURES) or "\0" in str(match):
        raise InvalidInputError("This is not plain text. Save it as a UTF-8 text file.")
    return str(match)
