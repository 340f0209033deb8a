"""Reads the senses and irregular inflections in WordNet's database files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")

_PARTS_OF_SPEECH_BY_TYPE = dict(zip("12345", (*PARTS_OF_SPEECH, "adj"), strict=True))
_OFFENSIVE_USAGE_DOMAINS = frozenset({"obscenity", "ethnic_slur", "disparagement"})
_OFFENSIVE_GLOSS_PATTERN = re.compile(
    r"ethnic slur|(offensive|obscene|vulgar|derogatory|disparaging) (term|name|word|slang)"
)


@dataclass(frozen=True)
class Sense:
    gloss: str
    is_offensive: bool


@dataclass(frozen=True)
class Lexeme:
    """One lowercase word as one part of speech."""

    lemma: str
    part_of_speech: str
    senses: tuple[Sense, ...]
    """Most frequent first."""
    corpus_count: int
    irregular_forms: tuple[str, ...]


def read_lexemes(directory: Path) -> Iterator[Lexeme]:
    """Yield each lexeme of the database in `directory`, except names and abbreviations."""
    corpus_counts = Counter[tuple[str, str]]()
    for sense_key, _, count in _read_records(directory / "cntlist.rev"):
        lemma, _, code = sense_key.partition("%")
        corpus_counts[lemma, _PARTS_OF_SPEECH_BY_TYPE[code[0]]] += int(count)
    offensive_offsets = {
        record[0]
        for record in _read_records(directory / "data.noun")
        if _OFFENSIVE_USAGE_DOMAINS & _get_synonyms(record)
    }
    for part_of_speech in PARTS_OF_SPEECH:
        synsets = {row[0]: row for row in _read_records(directory / f"data.{part_of_speech}")}
        irregular_forms = defaultdict(list)
        for form, *lemmas in _read_records(directory / f"{part_of_speech}.exc"):
            for lemma in lemmas:
                irregular_forms[lemma].append(form)
        for lemma, _, sense_count, *fields in _read_records(directory / f"index.{part_of_speech}"):
            senses = tuple(
                _parse_sense(synsets[offset], offensive_offsets)
                for offset in fields[-int(sense_count) :]
                if lemma.isalpha() and lemma in _get_synonyms(synsets[offset])
            )
            if senses:
                forms = tuple(form for form in irregular_forms[lemma] if form != lemma)
                count_in_corpus = corpus_counts[lemma, part_of_speech]
                yield Lexeme(lemma, part_of_speech, senses, count_in_corpus, forms)


def _read_records(path: Path) -> Iterator[list[str]]:
    """Yield the fields of each line of `path` after the license, whose lines are indented."""
    lines = path.read_text("utf-8").splitlines()
    return (line.split() for line in lines if not line.startswith(" "))


def _get_synonyms(synset: list[str]) -> set[str]:
    """Return the words of `synset`, without position markers such as "(p)"."""
    return {word.partition("(")[0] for word in synset[4 : 4 + 2 * int(synset[3], 16) : 2]}


def _parse_sense(synset: list[str], offensive_offsets: set[str]) -> Sense:
    gloss_index = synset.index("|")
    text = " ".join(synset[gloss_index + 1 :])
    # Quoted examples follow the gloss.
    gloss = re.split(r'[;:,]? *(?:e\.g\.,? )?"', text)[0].strip("; ").replace("`", "'")
    has_offensive_domain = any(
        synset[index] == ";u" and synset[index + 1] in offensive_offsets
        for index in range(gloss_index)
    )
    return Sense(gloss, has_offensive_domain or bool(_OFFENSIVE_GLOSS_PATTERN.search(gloss)))
