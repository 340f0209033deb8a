"""Composes a definition for each word from WordNet and from the project's own definitions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from calibration.word_lists.inflection import (
    COMPARATIVE,
    PAST,
    generate_inflections,
    get_irregular_relation,
)
from calibration.word_lists.sources import read_project_lines
from calibration.word_lists.wordnet import Lexeme, Sense

MAX_GLOSS_LENGTH = 140
# A suffix, its replacement in the adjective, and the relation to that adjective.
_DERIVATIONS = (
    ("iness", "y", "the state of being"),
    ("ness", "", "the state of being"),
    ("ically", "ic", "adverb from"),
    ("ily", "y", "adverb from"),
    ("bly", "ble", "adverb from"),
    ("ly", "", "adverb from"),
)
_AMERICAN_SPELLINGS = (("is(?=e|ing|ation|able)", "iz"), ("(?<=..)our", "or"), ("yse", "yze"))


class _Candidate(NamedTuple):
    text: str
    corpus_count: int
    is_unlikely: bool = False
    """True for an inflection that is ignored if the word has another meaning."""


def read_project_lexemes(file_name: str) -> list[Lexeme]:
    """Parse the `word|part of speech|gloss` lines of `file_name`."""
    return [
        Lexeme(lemma, part_of_speech, (Sense(gloss, is_offensive=False),), 0, ())
        for lemma, part_of_speech, gloss in (
            line.split("|") for line in read_project_lines(file_name)
        )
    ]


def build_definitions(
    words: Collection[str],
    wordnet_lexemes: Iterable[Lexeme],
    project_lexemes: Collection[Lexeme],
    offensive_words: Collection[str],
) -> dict[str, str]:
    """Return the definition of each of the lowercase `words` that has one.

    A gloss that contains any of `offensive_words` is used only if there is no other.
    """
    lemma_candidates, form_candidates = defaultdict(list), defaultdict(list)
    adjective_glosses = {}
    for lexeme in (*wordnet_lexemes, *project_lexemes):
        # WordNet's lowercase two-letter nouns are mostly abbreviations.
        is_abbreviation = len(lexeme.lemma) == 2 and lexeme.part_of_speech == "noun"
        if lexeme.lemma not in words or (is_abbreviation and lexeme not in project_lexemes):
            continue
        is_offensive = all(sense.is_offensive for sense in lexeme.senses)
        if is_offensive and lexeme.lemma not in offensive_words:
            continue
        gloss = _select_gloss(lexeme, offensive_words)
        lemma_candidates[lexeme.lemma].append(_Candidate(gloss, lexeme.corpus_count))
        for form, candidate in _generate_form_candidates(lexeme, gloss):
            form_candidates[form].append(candidate)
        if lexeme.part_of_speech == "adj":
            adjective_glosses[lexeme.lemma] = gloss
    definitions = {
        word: _combine_candidates(lemma_candidates[word], form_candidates[word])
        for word in words
        if word in lemma_candidates or word in form_candidates
    }
    definitions |= {lexeme.lemma: lexeme.senses[0].gloss for lexeme in project_lexemes}
    for word in words:
        if word not in definitions and (text := _derive_definition(word, adjective_glosses)):
            definitions[word] = text
    return definitions | dict(_define_british_spellings(words, definitions))


def _select_gloss(lexeme: Lexeme, offensive_words: Collection[str]) -> str:
    """Return the shortened gloss of the most frequent inoffensive sense of `lexeme`."""
    sense = min(
        lexeme.senses,
        key=lambda sense: (
            sense.is_offensive,
            any(word in offensive_words for word in re.findall("[a-z]+", sense.gloss)),
        ),
    )
    gloss = sense.gloss
    while len(gloss) > MAX_GLOSS_LENGTH and "; " in gloss:
        gloss = gloss.rpartition("; ")[0]
    return gloss


def _generate_form_candidates(lexeme: Lexeme, gloss: str) -> Iterator[tuple[str, _Candidate]]:
    relations = {
        form: get_irregular_relation(form, lexeme.part_of_speech) for form in lexeme.irregular_forms
    }
    for form, relation in relations.items():
        yield form, _Candidate(f"{relation} {lexeme.lemma}, {gloss}", lexeme.corpus_count)
    for form, relation in generate_inflections(lexeme.lemma, lexeme.part_of_speech):
        if form not in relations:
            # SEED is not the past tense of SEE, and NUMBER is rarely the comparative of NUMB.
            is_unlikely = relation == COMPARATIVE or (
                relation == PAST and PAST in relations.values()
            )
            text = f"{relation} {lexeme.lemma}, {gloss}"
            yield form, _Candidate(text, lexeme.corpus_count, is_unlikely)


def _combine_candidates(as_lemma: list[_Candidate], as_form: list[_Candidate]) -> str:
    """Join the two most frequent meanings of a word. At most one is an inflection."""
    if as_lemma:
        as_form = [candidate for candidate in as_form if not candidate.is_unlikely]
    as_form = sorted(as_form, key=lambda form: (form.is_unlikely, -form.corpus_count))[:1]
    ranked = sorted(as_lemma + as_form, key=lambda candidate: -candidate.corpus_count)
    return "; also, ".join(candidate.text for candidate in ranked[:2])


def _derive_definition(word: str, adjective_glosses: dict[str, str]) -> str | None:
    for suffix, replacement, relation in _DERIVATIONS:
        adjective = word.removesuffix(suffix) + replacement
        if word.endswith(suffix) and adjective in adjective_glosses:
            return f"{relation} {adjective}, {adjective_glosses[adjective]}"
    return None


def _define_british_spellings(
    words: Collection[str], definitions: dict[str, str]
) -> Iterator[tuple[str, str]]:
    for word in words:
        if word not in definitions and len(word) > 6:
            spellings = (re.sub(pattern, text, word) for pattern, text in _AMERICAN_SPELLINGS)
            if spelling := next(filter(definitions.__contains__, spellings), None):
                yield word, definitions[spelling]
