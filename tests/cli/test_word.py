import json

import pytest

from tests.cli.imports import list_imported_modules


def test_any_invalid_word_sets_exit_status_1(run_companion):
    assert run_companion("word", "qi").exit_code == 0
    result = run_companion("word", "qi", "aahing", "zoeal", "London", "recieve")
    assert result.stdout.splitlines() == [
        "QI is valid: the life force, in Chinese thought",
        "AAHING is valid: present participle of aah, express admiration and pleasure by uttering "
        "'ooh' or 'aah'",
        "ZOEAL is valid. There is no definition for it.",
        "LONDON is not in the dictionary. Near misses: LINDEN.",
        "RECIEVE is not in the dictionary. Near misses: RECEIVE, RELIEVE.",
    ]
    assert result.exit_code == 1


def test_json_has_one_line_for_each_word(run_companion):
    result = run_companion("word", "--json", "--dictionary", "everyday", "bestie", "skool")
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {
            "word": "BESTIE",
            "valid": True,
            "definition": "a best friend",
            "suggestions": [],
            "rare": False,
            "in_bundled": False,
        },
        {
            "word": "SKOOL",
            "valid": False,
            "definition": None,
            "suggestions": ["SCHOOL", "SPOOL", "STOOL"],
            "rare": False,
            "in_bundled": True,
        },
    ]


def test_check_defines_rare_words_and_suggests_for_rejected_ones(run_companion, tmp_path):
    (tmp_path / "grid.txt").write_text("Z...\nABLR")
    lines = run_companion("check", tmp_path / "grid.txt").stdout.splitlines()
    assert "  Rare        ZA: pizza (slang)" in lines
    assert any(line.startswith("  Near misses ABLR: ABLE") for line in lines)


def test_spanish_edition_brings_its_dictionary(run_companion, tmp_path):
    (tmp_path / "grid.txt").write_text("niño\n...s\n...o", "utf-8")
    assert run_companion("check", "--edition", "spanish", tmp_path / "grid.txt").exit_code == 0
    assert run_companion("word", "--edition", "spanish", "cat").exit_code == 1


def test_custom_word_list_prints_summary_and_sanitized_definitions(run_companion, tmp_path):
    word_list_path = tmp_path / "ours.txt"
    word_list_path.write_text("# ours\nYEET to throw\x1b[2J\n", "utf-16")
    result = run_companion("word", "--dictionary", word_list_path, "yeet", "cat")
    assert result.stdout == "YEET is valid: to throw?[2J\nCAT is not in the dictionary.\n"
    assert "Took 1 word and skipped 1 line." in result.stderr


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        (["--edition", "finnish"], "needs a word list"),
        (["--edition", "finnish", "--dictionary", "bundled"], "needs a word list"),
        (["--edition", "klingon"], "english, finnish, spanish, french, dutch or a file"),
        (["--edition", "french", "--dictionary", "everyday"], "needs --edition english"),
        (["--dictionary", "spanish"], "needs --edition spanish"),
        (["--dictionary", "missing.txt"], "missing.txt: No such file"),
    ],
)
def test_invalid_option_prints_one_error_line(run_companion, options, expected_message):
    result = run_companion("word", *options, "qi")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert expected_message in result.stderr


@pytest.mark.parametrize(
    "arguments", [["--help"], ["word", "qi"], ["check", "-"], ["serve", "--help"]]
)
def test_text_commands_import_no_image_or_web_library(arguments):
    modules = list_imported_modules(*arguments, stdin="CAT")
    assert "click" in modules
    assert not modules & {"cv2", "numpy", "PIL", "flask"}
