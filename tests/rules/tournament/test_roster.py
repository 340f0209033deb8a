import pytest

from companion.errors import InvalidInputError
from companion.rules.tournament.roster import normalize_new_names, parse_roster, parse_roster_file

NAMES = ["Ann Lee", "Zoë Müller", "Seán O'Neil"]


@pytest.mark.parametrize(
    "template",
    [
        "{0}\n{1}\n{2}",
        "\n  {0} \r\n\r\n{1}\r{2}\n",
        "{0}, {1},{2},",
        "```csv\nName\n{0}\n{1}\n{2}\n```",
        "{0}\t{1}\t{2}",
        "1. {0}\n2) {1}\n3.{2}",
        "# Friday\n- {0}\n• {1}\n* {2}",
        "sep=;\n1;{0};ann@example.org\n2;{1};\n3;{2};2027-01-08",
        "Players:\n{0}\n{1}\n{2}\nTotal: 3",
        'Club night,,\n,,\nClass,Player name,Notes\n5,{0},"late,\nmaybe"\n5,{1},\n,,\n6,{2},x',
        "Players\n\nPlayer;Name (required);Team name\n1;{0};A\n2;{1};B\n3;{2};A\nTotal;3;",
        "Name\tAge\n{0}\t9\nName\tAge\n{1}\t9\n{2}\t10",
        "Last name,First name\nLee,Ann\nMüller,Zoë\nO'Neil,Seán",
        "Name;Surname\nAnn;Lee\nZoë;Müller\nSeán;O'Neil",
        "Nom;Prénom\nLee;Ann\nMüller;Zoë\nO'Neil;Seán",
        "Full name,First name\n{0},Ann\n{1},Zoë\n{2},Seán",
        "Timestamp,What is your name?\n1/8/2027 10:00,{0}\n,{1}\n,{2}",
    ],
)
def test_names_are_extracted(template):
    assert parse_roster(template.format(*NAMES)).names == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_file_is_decoded(encoding):
    text = "Name;Class\r\n" + "".join(f"{name};5\r\n" for name in NAMES)
    assert parse_roster_file(text.encode(encoding)).names == NAMES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Lee, Ann"\n"Kay, Bo"', ["Lee, Ann", "Kay, Bo"]),
        ("Name\nLee, Ann\nKay, Bo", ["Lee, Ann", "Kay, Bo"]),
        ("Name\n'=Ann\n007\n50 Cent\nTotally Tom", ["=Ann", "007", "50 Cent", "Totally Tom"]),
        ("Ann", ["Ann"]),
        ("1. Ann", ["Ann"]),
        ("1,Ann,ann@example.org", ["Ann"]),
    ],
)
def test_unusual_names_are_kept(text, expected):
    assert parse_roster(text).names == expected


def test_utf_8_file_with_several_scripts_is_decoded():
    names = ["Tom Smith", "Ann", "Иван", "Priya", "Zoë"]
    assert parse_roster_file("\r\n".join(names).encode()).names == names


def test_duplicates_and_skipped_lines_are_reported():
    roster = parse_roster("Friday,\nName,Class\nAnn,5\n,6\nBo,5\nANN ,6\nCy,6", ["cy"])
    assert roster.names == ["Ann", "Bo"]
    assert roster.duplicates == [((6, "ANN"), 3), ((7, "Cy"), None)]
    assert roster.skipped_lines == [(1, "Friday"), (2, "Name, Class"), (4, "6")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Name\n", "no names"),
        (b"Ann,Lee\nBo,Kay", 'Line 1, "Ann, Lee", has more than one column'),
        (b"Ann\nBo, Cy\nDi", 'Line 2, "Bo, Cy", has more than one column'),
        (b'Ann\n"Bo\nCy\n', "Line 2: a quotation mark is never closed"),
        (b"Ann\n" + b"B" * 41, "Line 2, .* 1 to 40 characters"),
        ("Ann\n\u200b\nBo".encode(), "Line 2, .* visible character"),
        ("Name\nAnn Lee\nRenée Müller".encode("mac_roman"), "Line 3: .* old encoding"),
        (b"PK\x03\x04 workbook", "not plain text"),
        (b"\n".join(b"P%d" % index for index in range(257)), "up to 256 players; that makes 257"),
        (b"A" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file_is_rejected_with_its_cause(data, message):
    with pytest.raises(InvalidInputError, match=message):
        parse_roster_file(data)


def test_new_names_must_be_distinct():
    assert normalize_new_names([" Ann  Lee ", "Bo"]) == ["Ann Lee", "Bo"]
    with pytest.raises(InvalidInputError, match="ann and CY would be on the roster twice"):
        normalize_new_names(["Ann", "ann", "CY"], ["Cy"])
