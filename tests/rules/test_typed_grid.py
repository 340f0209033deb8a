import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH, FINNISH
from companion.rules.typed_grid import MAX_GRID_SIDE, MAX_TYPED_GRID_BYTES, parse_typed_grid


@pytest.mark.parametrize(
    "text",
    [
        "CATS\n...O\n...N",
        "cats\r\n...o\r\n...n\r\n",
        "Cats\r...o\r...n",
        "\n\n  CATS  \n  ...O\n  ...N\n\n",
        "\tCATS\t\n\t...O\n\t...N",
        "......\n.CATS.\n....O\n....N.",
        "# Friday\nCATS\n...O\n...N",
        "CATS\n   O\n   N",
        "C A T S\n. . . O\n. . . N",
        "C A T S\n      O\n      N",
        " CATS\n...O\n...N",
        "CATS\n…O\n…N",
        "C\tA\tT\tS\n\t\t\tO\n\t\t\tN",
        '"C","A","T","S"\n,,,"O"\n,,,"N"',
        "C;A;T;S\n.;.;.;O\n;;;N",
        "CATS\n###O\n###N",
        "# Friday\nC A T S\n# # # O\n# # # N",
        "#friday\nCATS\n...O\n...N",
        "C  A  T  S\n         O\n         N",
        "C   A   T   S\n.   .   .   O\n.   .   .   N",
        "CATS\r\r\n...O\r\r\n...N\r\r\n",
        "Cats\n...O\n...N",
        "```text\nCATS\n...O\n...N\n```",
    ],
)
def test_grid_formats_parse_to_the_same_grid(text):
    reading = parse_typed_grid(text, ENGLISH)
    assert [grid_reading.grid.to_rows() for grid_reading in reading.grids] == [
        ["CATS", "...O", "...N"]
    ]
    assert not reading.loose


@pytest.mark.parametrize(
    "rows", [["CATS", "..O", "..E"], ["CATS", "ARE.", "..N."], ["AT", "TO"], ["..C", "CAT"]]
)
def test_row_that_resembles_a_title_is_kept(rows):
    parsed_rows = parse_typed_grid("\n".join(rows), ENGLISH).grids[0].grid.to_rows()
    assert parsed_rows == [row.ljust(len(rows[0]), ".") for row in rows]


@pytest.mark.parametrize("text", ["YÖ", "yö", "yo\N{COMBINING DIAERESIS}"])
def test_accented_letter_is_one_tile(text):
    assert parse_typed_grid(text, FINNISH).grids[0].grid.to_rows() == ["YÖ"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("CAT\n--O", 'Line 2: "-" is not a tile'),
        ("YÖ", '"Ö" is not a tile of the english edition'),
        ("CAT\x1b[2J", r'"\?" is not a tile'),
        ("CAT\n . O\n..E.", "Line 2.*may or may not be an empty cell"),
        ("CATS\n##I\n##Z", 'Line 2: "##I" may be a comment or a row'),
        ("CAT\n..I\n##Z", 'Line 3: "##Z" may be a comment or a row'),
        ("Anna\nCAT\n..O\n..E", 'Line 1: "Anna" may be a name or a title'),
        ("Bob\ncat\n..o\n..e", 'Line 1: "Bob" may be a name or a title'),
        ("ANNA\nCAT\n..O\n..E", 'Line 1: "ANNA" may be a name or a title'),
        ("CAT\n..O\n..E\n\nAnna", 'Line 5: "Anna" may be a name or a title'),
        ("My grid\nC A T\n    O\n    E", 'Line 1: "My grid" may be a name or a title'),
        ("C A T\n     O\n     E", 'Line 2: "O" does not line up'),
        ("# ours\n\nCAT\n   O\n   E", 'Line 4: "O" does not line up'),
        ("CAT\n\n..O\n\n..E", 'Line 1: "CAT" is followed by a blank line'),
        ("CAT,DOG", "more than one tile"),
        ("A" * (MAX_GRID_SIDE + 1), "limit of 200 rows or columns"),
        pytest.param(
            "." * (MAX_TYPED_GRID_BYTES + 1), "limit of 100,000 characters", id="too long"
        ),
    ],
)
def test_invalid_typed_grid_is_rejected(text, message):
    with pytest.raises(InvalidInputError, match=message):
        parse_typed_grid(text, ENGLISH)


@given(
    across=st.text(ENGLISH.alphabet, min_size=2, max_size=10),
    down=st.text(ENGLISH.alphabet, max_size=10),
    separator=st.sampled_from(["", " ", ",", ";", "\t"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    change_case=st.sampled_from([str.upper, str.lower]),
)
def test_generated_grid_parses_to_its_rows(across, down, separator, newline, change_case):
    rows = [across, *(letter.rjust(len(across), ".") for letter in down)]
    reading = parse_typed_grid(change_case(newline.join(map(separator.join, rows))), ENGLISH)
    assert [grid_reading.grid.to_rows() for grid_reading in reading.grids] == [rows]
    assert reading.loose == ()


@example("CAT", True)
@given(st.text() | st.text('aB. \t,#"\r\n'), st.just(False))
def test_arbitrary_text_raises_only_invalid_input_error(text, must_parse):
    try:
        reading = parse_typed_grid(text, ENGLISH)
    except InvalidInputError:
        assert not must_parse
    else:
        letters = {tile.letter for tile in reading.loose}
        for grid_reading in reading.grids:
            letters.update(grid_reading.grid.letters.values())
        assert letters <= set(ENGLISH.alphabet)
