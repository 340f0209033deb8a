import shutil
import sys
from unittest.mock import Mock

import pytesseract
import pytest

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH, FINNISH, parse_edition
from companion.vision.custom.tesseract_program import get_default_language, require_language
from tests.rendered import needs_tesseract


@pytest.mark.parametrize(
    ("platform", "package_manager", "expected_command"),
    [
        ("linux", "apt", "sudo apt install tesseract-ocr tesseract-ocr-rus"),
        ("linux", "dnf", "sudo dnf install tesseract tesseract-langpack-rus"),
        ("linux", "pacman", "sudo pacman -S tesseract tesseract-data-rus"),
        ("darwin", "brew", "brew install tesseract tesseract-lang"),
        ("win32", "winget", "winget install --interactive UB-Mannheim.TesseractOCR, ticking rus"),
    ],
)
def test_missing_executable_error_gives_install_command(
    platform, package_manager, expected_command, monkeypatch
):
    get_languages = Mock(side_effect=pytesseract.TesseractNotFoundError)
    monkeypatch.setattr(pytesseract, "get_languages", get_languages)
    monkeypatch.setattr(shutil, "which", lambda name: name == package_manager)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(InvalidInputError, match=f"not installed. Run: {expected_command}"):
        require_language("rus")


@needs_tesseract
@pytest.mark.parametrize(
    ("language", "expected_message"),
    [("xyz", "lacks the language xyz. Run: "), ("../eng -c x", "is not a Tesseract language")],
)
def test_missing_or_malformed_language_is_rejected(language, expected_message):
    with pytest.raises(InvalidInputError, match=expected_message):
        require_language(language)


@pytest.mark.parametrize(
    ("edition", "expected_language"),
    [(ENGLISH, "eng"), (FINNISH, "fin"), (parse_edition("Ω1 Ψ1", "custom"), "ell")],
)
def test_default_language_follows_edition_or_script(edition, expected_language):
    assert get_default_language(edition) == expected_language


def test_unknown_script_has_no_default_language():
    with pytest.raises(InvalidInputError, match="Name Tesseract's language"):
        get_default_language(parse_edition("א1 ב1", "custom"))
