"""The spelling rules of regular English inflection."""

import re
from collections.abc import Iterator

_DOUBLED_CONSONANT_PATTERN = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
PLURAL = "plural of"
PRESENT = "present tense of"
PAST = "past tense or participle of"
PARTICIPLE = "present participle of"
COMPARATIVE = "comparative of"
SUPERLATIVE = "superlative of"


def generate_inflections(lemma: str, part_of_speech: str) -> Iterator[tuple[str, str]]:
    """Yield the (form, relation) pairs of `lemma`. Some forms may not be words."""
    if part_of_speech == "noun":
        yield from ((form, PLURAL) for form in _append_s(lemma))
        if lemma.endswith("man"):
            yield f"{lemma[:-3]}men", PLURAL
    elif part_of_speech == "verb":
        yield from ((form, PRESENT) for form in _append_s(lemma))
        yield from ((form, PAST) for form in _append_suffix(lemma, "ed"))
        yield from ((form, PARTICIPLE) for form in _append_suffix(lemma, "ing"))
    elif part_of_speech == "adj":
        yield from ((form, COMPARATIVE) for form in _append_suffix(lemma, "er"))
        yield from ((form, SUPERLATIVE) for form in _append_suffix(lemma, "est"))


def generate_all_forms(lemma: str) -> set[str]:
    """Return `lemma` and its inflections as every part of speech."""
    return {lemma} | {
        form
        for part_of_speech in ("noun", "verb", "adj")
        for form, _ in generate_inflections(lemma, part_of_speech)
    }


def get_irregular_relation(form: str, part_of_speech: str) -> str:
    if part_of_speech == "noun":
        return PLURAL
    if part_of_speech == "verb":
        if form in ("am", "are") or (form.endswith("s") and form != "was"):
            return PRESENT
        return PARTICIPLE if form.endswith("ing") else PAST
    return SUPERLATIVE if form.endswith("st") else COMPARATIVE


def _append_s(lemma: str) -> list[str]:
    if re.search("[^aeiou]y$", lemma):
        return [f"{lemma[:-1]}ies"]
    if lemma.endswith(("ch", "o")):
        return [f"{lemma}es", f"{lemma}s"]
    return [f"{lemma}es" if lemma.endswith(("s", "x", "z", "sh")) else f"{lemma}s"]


def _append_suffix(lemma: str, suffix: str) -> list[str]:
    """Return the possible spellings of `lemma` with `suffix`, which starts with a vowel."""
    if suffix == "ing" and lemma.endswith(("ee", "oe", "ye")):
        return [lemma + suffix]
    if lemma.endswith("e"):
        return [lemma[:-1] + suffix]
    if suffix != "ing" and re.search("[^aeiou]y$", lemma):
        return [f"{lemma[:-1]}i{suffix}"]
    doubled = lemma + lemma[-1] + suffix
    if _DOUBLED_CONSONANT_PATTERN.fullmatch(lemma):
        return [doubled]
    # In a longer word, doubling depends on the stress.
    can_double = re.search("[^aeiou][aeiou][^aeiouwxy]$", lemma)
    return [lemma + suffix, doubled] if can_double else [lemma + suffix]
