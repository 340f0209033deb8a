"""A compact set of strings, stored as the sorted lines of one text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from collections.abc import Set as AbstractSet
from functools import cached_property
from itertools import chain, compress, pairwise
from operator import ne
from typing import Self

_BLOCK_LENGTH = 2048
"""Characters between the lines in the index. A lookup scans one such block."""


class SortedLines(AbstractSet[str]):
    """The sorted, distinct, newline-terminated lines of `text`.

    Building a `set` of the bundled list takes longer than reading a photo, and far more memory.
    """

    def __init__(self, text: str) -> None:
        self._text = text

    @classmethod
    def from_batches(cls, batches: Iterable[list[str]]) -> Self:
        """Return the union of `batches` of non-empty lines, which are in any order.

        This is a bucket sort, so only one batch or one bucket exists as separate strings at a time.
        """
        buckets: defaultdict[str, list[str]] = defaultdict(list)
        for lines in map(sorted, batches):
            start = 0
            while start < len(lines):
                key = _get_bucket_key(lines[start])
                end = bisect_right(lines, key, start, key=_get_bucket_key)
                buckets[key].append(_join_distinct(lines[start:end]))
                start = end
        return cls("".join(_merge_texts(buckets.pop(key)) for key in sorted(buckets)))

    def __contains__(self, line: object) -> bool:
        return isinstance(line, str) and "\n" not in line and self._find_prefix(f"{line}\n") >= 0

    def __iter__(self) -> Iterator[str]:
        offsets, _ = self._index
        blocks = (self._text[start:end] for start, end in pairwise(offsets))
        return chain.from_iterable(map(str.splitlines, blocks))

    def __len__(self) -> int:
        return self._line_count

    def get_value(self, key: str) -> str | None:
        """Return the rest of the line that starts with `key` and a tab, if there is one."""
        if "\n" in key or (offset := self._find_prefix(f"{key}\t")) < 0:
            return None
        return self._text[offset + len(key) + 1 : self._text.index("\n", offset)]

    @classmethod
    def _from_iterable[T](cls, iterable: Iterable[T]) -> frozenset[T]:
        """Build the result of a set operator, for AbstractSet."""
        return frozenset(iterable)

    @cached_property
    def _line_count(self) -> int:
        return self._text.count("\n")

    @cached_property
    def _index(self) -> tuple[list[int], list[str]]:
        """The offset of each block and of the end of the text, and each block's first line."""
        offsets, first_lines = [0], []
        while (start := offsets[-1]) < len(self._text):
            first_lines.append(self._text[start : self._text.index("\n", start)])
            offsets.append(self._text.find("\n", start + _BLOCK_LENGTH) + 1 or len(self._text))
        return offsets, first_lines

    def _find_prefix(self, prefix: str) -> int:
        """Return the offset of the line that starts with `prefix`, or -1 if there is none."""
        offsets, first_lines = self._index
        block_index = bisect_right(first_lines, prefix)
        # The line is in the preceding block, or is the first of this one.
        start, end = offsets[max(block_index - 1, 0)], offsets[block_index] + len(prefix)
        if self._text.startswith(prefix, start):
            return start
        newline_offset = self._text.find(f"\n{prefix}", start, end)
        return newline_offset + 1 if newline_offset >= 0 else -1


def _get_bucket_key(line: str) -> str:
    return line[:2]


def _join_distinct(sorted_lines: list[str]) -> str:
    is_first_occurrence = map(ne, sorted_lines, chain([""], sorted_lines), strict=False)
    return "\n".join(compress(sorted_lines, is_first_occurrence)) + "\n"


def _merge_texts(texts: list[str]) -> str:
    """Merge `texts`, each of which has sorted, distinct lines."""
    return texts[0] if len(texts) == 1 else _join_distinct(sorted("".join(texts).splitlines()))
