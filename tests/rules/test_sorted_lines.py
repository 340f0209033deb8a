from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from companion.rules import sorted_lines
from companion.rules.sorted_lines import SortedLines

WORDS = st.text("ABÑ", min_size=1, max_size=4)
BLOCK_LENGTHS = st.integers(0, 12)


@given(st.lists(st.lists(WORDS)), st.lists(st.text("ABÑ\n", max_size=4)), BLOCK_LENGTHS)
def test_lines_equal_the_union_of_batches(batches, queries, block_length):
    expected = set().union(*batches)
    with patch.object(sorted_lines, "_BLOCK_LENGTH", block_length):
        lines = SortedLines.from_batches(batches)
        assert (list(lines), len(lines)) == (sorted(expected), len(expected))
        for query in (*expected, *queries):
            assert (query in lines) == (query in expected)


@given(st.dictionaries(WORDS, st.text("AB ", max_size=3)), st.lists(WORDS), BLOCK_LENGTHS)
def test_value_is_found_by_its_whole_key(values, queries, block_length):
    with patch.object(sorted_lines, "_BLOCK_LENGTH", block_length):
        lines = SortedLines.from_batches([list(map("\t".join, values.items()))])
        for query in (*values, *queries):
            assert lines.get_value(query) == values.get(query)
