"""Word lists of any size: the bundled words with synthetic suffixes, like an inflected language."""

from itertools import islice, product
from pathlib import Path

from calibration.benchmark.inputs.cache import get_cached_directory
from companion.rules.dictionary import load_bundled_dictionary

SMALL_WORD_COUNT = 10_000
LARGE_WORD_COUNT = 3_000_000
LISTED_WORD = "AARDVARKQAA"
UNLISTED_WORD = "AARDVARKQ"


def get_word_list_path(word_count: int) -> Path:
    """Return the path of a list of `word_count` words, generating it on first use."""

    def write_word_list(output_directory: Path) -> None:
        suffixes = ["q" + "".join(pair) for pair in product("aeiou", repeat=2)]
        words = (
            word.lower() + suffix for suffix in suffixes for word in load_bundled_dictionary().words
        )
        text = "\n".join(sorted(islice(words, word_count)))
        (output_directory / "words.txt").write_text(text, "utf-8")

    return get_cached_directory(f"{word_count}-words", write_word_list) / "words.txt"
