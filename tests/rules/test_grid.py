import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from companion.rules.dictionary import Dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid, get_neighbors
from companion.rules.typed_grid import parse_typed_grid
from companion.rules.verdict import compute_verdict

CELLS = st.tuples(st.integers(0, 4), st.integers(0, 4))
GRIDS = st.dictionaries(CELLS, st.sampled_from("ABC"), min_size=2).map(Grid)


def list_word_texts(grid):
    return sorted(word.text for word in grid.find_words())


def parse_as_typed_grid(grid):
    return parse_typed_grid("\n".join(grid.to_rows()), ENGLISH)


def test_words_are_listed_across_then_down_with_their_locations():
    words = Grid.from_rows(["CAT", "..O", "..E"]).find_words()
    assert [(word.text, word.location) for word in words] == [
        ("CAT", "across from row 1, column 1"),
        ("TOE", "down from row 1, column 3"),
    ]


@given(GRIDS)
def test_words_equal_the_letter_runs_of_rows_and_columns(grid):
    rows = grid.to_rows()
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    assert list_word_texts(grid) == sorted(re.findall(r"\w{2,}", " ".join(rows + columns)))


@given(GRIDS)
def test_text_form_round_trips_up_to_translation(grid):
    top, left = map(min, zip(*grid.letters, strict=True))
    assert Grid.from_rows(grid.to_rows()).letters == {
        (row - top, column - left): letter for (row, column), letter in grid.letters.items()
    }


@given(GRIDS)
def test_components_partition_the_grid_and_are_connected_and_maximal(grid):
    components = grid.find_components()
    assert sorted(cell for component in components for cell in component.letters) == sorted(
        grid.letters
    )
    for component in components:
        adjacent_cells = {
            neighbor for cell in component.letters for neighbor in get_neighbors(cell)
        }
        assert adjacent_cells & set(grid.letters) <= set(component.letters)
        reachable = {min(component.letters)}
        for _ in component.letters:
            reachable |= {*get_neighbors(cell) for cell in reachable} & set(grid.letters)
        assert reachable == set(component.letters)


@given(GRIDS)
def test_verdict_on_a_typed_grid_contains_every_tile(grid):
    verdict_json = compute_verdict(parse_as_typed_grid(grid), None).to_json()
    rows = verdict_json["grid"] + [
        row for other_grid in verdict_json["other_grids"] for row in other_grid
    ]
    assert Counter("".join(rows).replace(".", "") + verdict_json["loose"]) == Counter(
        grid.letters.values()
    )


@given(GRIDS, st.data())
def test_typed_grid_is_valid_only_if_connected_and_all_words_are_known(grid, data):
    words = set(list_word_texts(grid))
    banned = data.draw(st.sets(st.sampled_from(sorted(words)), max_size=1)) if words else set()
    outcome = compute_verdict(parse_as_typed_grid(grid), Dictionary("test", words - banned)).outcome
    is_valid = len(grid.find_components()) == 1 and not banned
    assert outcome == ("no_grid" if not words else "valid" if is_valid else "invalid")


@given(GRIDS)
def test_verdict_grid_does_not_depend_on_the_dictionary(grid):
    dictionaries = [None, Dictionary("none", set()), Dictionary("all", set(list_word_texts(grid)))]
    reading = parse_as_typed_grid(grid)
    largest_component = grid.find_components()[0]
    expected_rows = largest_component.to_rows() if len(largest_component) > 1 else []
    for dictionary in dictionaries:
        assert compute_verdict(reading, dictionary).to_json()["grid"] == expected_rows
