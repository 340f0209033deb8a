"""Mutated files, with a fixed seed: each parser returns a result or raises InvalidInputError.

MUTATIONS sets the number of mutations of each file.
"""

import os
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from PIL import Image

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH, parse_edition
from companion.rules.text_decoding import decode_text
from companion.rules.typed_grid import parse_typed_grid
from companion.rules.word_list import parse_word_list
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from tests.photo_formats import FORMATS

MUTATION_COUNT = int(os.environ.get("MUTATIONS", "50"))
TOKENS = [
    *(bytes([value]) for value in b"\0\xff\x7f\x80\r\n\t \"',;|#[]{}:\\/^-*?.01"),
    *(text.encode() for text in ("ß", "İ", "ﬁ", "²", "Ⅷ", "ͺ", "ﾞ", "\u0301", "\u2028", "\ufeff")),
    *(b"\\ud800", b"\\n", b"\xff\xff\xff\xff", b"\0\0\0\0", b"sep=", b"word"),
]
TEXT_PARSERS = {
    "word list": lambda data: list(parse_word_list(data, ENGLISH).words),
    "typed grid": lambda data: parse_typed_grid(decode_text(data), ENGLISH),
    "edition": lambda data: parse_edition(decode_text(data), "ours").normalize_spelling("é"),
}
TEXT_FILES = [
    ("word list", "Our words\n\ncat\ndog\nRome\nx-ray\ncafé\n# comment\n"),
    ("word list", 'id,word,definition\n1,cat,"a pet,\nsmall"\n2,dog,a pet\n'),
    ("word list", "cat\t12\ndog\t7\nqi\t1\n"),
    ("word list", "1. apple  2. pear\n- QI life force\nB: BA BE BI\n"),
    ("word list", '{"words": [{"word": "cat", "meaning": "a pet"}, "dog",]}'),
    ("typed grid", "CAT\n..O\n..E\n...\nQI.\n"),
    ("typed grid", "# ours\nC A T\n    O\n    E\n"),
    ("typed grid", 'C,A,T\n,,"O"\n,,E\n'),
    ("edition", "name: ours\nlanguage: english\nA13 B3 Ä2 # comment\n"),
    ("edition", "Letter,Count,Points\nA,13,1\nB,3,3\nTotal,16\n"),
]


def generate_mutations(data):
    """Yield copies of `data` with one to three ranges replaced, half of them in its header."""
    rng = Random(0)
    for _ in range(MUTATION_COUNT):
        mutated = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, min(len(mutated), rng.choice((400, len(data)))))
            token = rng.choice((rng.choice(TOKENS), rng.choice(TOKENS), rng.randbytes(1)))
            token *= rng.choice((0, 1, 1, 1, 1, 2, 50))
            mutated[start : start + rng.choice((0, len(token), len(token), 5))] = token
        yield bytes(mutated)


@pytest.mark.parametrize("encoding", ["utf-8", pytest.param("utf-16", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("parser_name", "text"), TEXT_FILES)
def test_mutated_text_file_raises_only_invalid_input_error(parser_name, text, encoding):
    parse_file = TEXT_PARSERS[parser_name]
    assert parse_file(text.encode(encoding))
    for data in generate_mutations(text.encode(encoding)):
        with suppress(InvalidInputError):
            parse_file(data)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("format_name", FORMATS)
def test_mutated_photo_decodes_to_its_size_or_is_rejected(format_name):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (32, 48, 3), np.uint8))
    for data in generate_mutations(FORMATS[format_name](image)):
        with suppress(InvalidInputError):
            photo = Photo.open(data)
            # A mutated size of many megapixels is valid, but slow to decode.
            if photo.size[0] * photo.size[1] < 10**6:
                level, _ = ImagePyramid(photo).get_level(1)
                assert (level.dtype, level.shape) == (np.uint8, (*photo.size[::-1], 3))
