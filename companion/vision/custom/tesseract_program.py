"""The wrapper for the Tesseract executable: language packs, batch recognition and errors."""

import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import pytesseract

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.text import truncate_text
from companion.vision.arrays import ImageArray

_LANGUAGE_CODE_PATTERN = re.compile(r"[a-z]{3}(_[a-z]+)*")
_CODES_BY_LANGUAGE = frozendict(
    bulgarian="bul",
    danish="dan",
    dutch="nld",
    english="eng",
    finnish="fin",
    french="fra",
    german="deu",
    greek="ell",
    italian="ita",
    norwegian="nor",
    polish="pol",
    portuguese="por",
    russian="rus",
    spanish="spa",
    swedish="swe",
    ukrainian="ukr",
)
_CODES_BY_SCRIPT = frozendict(LATIN="eng", CYRILLIC="rus", GREEK="ell")
# Each page is one line. Disabling the word lists reduces the bias toward dictionary spellings.
_OPTIONS = "--psm 7 -c tessedit_do_invert=0 -c load_system_dawg=0 -c load_freq_dawg=0"
_TIMEOUT_SECONDS = 100


class RecognizedLine(NamedTuple):
    text: str
    """The line's words, concatenated without spaces."""
    confidence: float
    """The lowest confidence of any of its words, in [0, 1]."""


def get_default_language(edition: Edition) -> str:
    """Return the Tesseract language code for the language of `edition`, or else its script."""
    script = unicodedata.name(edition.alphabet[0], "").partition(" ")[0]
    if language := _CODES_BY_LANGUAGE.get(edition.language) or _CODES_BY_SCRIPT.get(script):
        return language
    raise InvalidInputError("Name Tesseract's language for these letters, as in tesseract:rus.")


def require_language(language: str) -> None:
    """Raise InvalidInputError unless Tesseract and its pack for `language` are installed."""
    if not _LANGUAGE_CODE_PATTERN.fullmatch(language):
        raise InvalidInputError(
            f'"{truncate_text(language)}" is not a Tesseract language, such as eng or rus.'
        )
    try:
        installed_languages = pytesseract.get_languages()
    except pytesseract.TesseractNotFoundError as error:
        raise InvalidInputError(
            f"Tesseract is not installed. Run: {_get_install_command(language)}"
        ) from error
    if language not in installed_languages:
        raise InvalidInputError(
            f"Tesseract lacks the language {language}. Run: {_get_install_command(language)}"
        )


def _get_install_command(language: str) -> str:
    if sys.platform == "win32":
        return (
            "winget install --interactive UB-Mannheim.TesseractOCR, ticking "
            f"{language} among the languages; then add its folder to PATH"
        )
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    if shutil.which("dnf"):
        return f"sudo dnf install tesseract tesseract-langpack-{language}"
    if shutil.which("pacman"):
        return f"sudo pacman -S tesseract tesseract-data-{language}"
    return f"sudo apt install tesseract-ocr tesseract-ocr-{language.replace('_', '-')}"


def recognize_lines(images: Sequence[ImageArray], language: str) -> list[RecognizedLine]:
    """Recognize one line of text in each of `images`.

    Starting the process costs as much as 30 lines, so all go in one multi-page TIFF.
    """
    # On pages this small, Tesseract is slower with more than one thread.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    try:
        with tempfile.TemporaryDirectory() as directory:
            tiff_path = Path(directory, "tiles.tif")
            tiff_path.write_bytes(cv2.imencodemulti(".tif", images)[1].tobytes())
            words = pytesseract.image_to_data(
                str(tiff_path), language, _OPTIONS, output_type="dict", timeout=_TIMEOUT_SECONDS
            )
    except (RuntimeError, OSError) as error:
        raise InvalidInputError(f"Tesseract failed: {truncate_text(str(error), 200)}") from error
    lines = [RecognizedLine("", 1)] * len(images)
    columns = (words.get(column, []) for column in ("page_num", "text", "conf"))
    for page_number, text, confidence_percent in zip(*columns, strict=True):
        if text.strip():
            line = lines[page_number - 1]
            confidence = min(line.confidence, confidence_percent / 100)
            lines[page_number - 1] = RecognizedLine(line.text + text, confidence)
    return lines
