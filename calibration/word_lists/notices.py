"""Composes the notice that names each source of the word data and reproduces its license."""

from calibration.word_lists.sources import NPM_VERSIONS, PYPI_VERSIONS, PackageCache

_INTRODUCTION = """\
The word lists, levels and definitions in this directory are built by
`python -m calibration.word_lists` from the sources below. They are changed: entries are selected,
converted to capitals and stripped of accents, and definitions are shortened and combined.
"""
_WORDFREQ_NOTICE = """\
wordfreq is by Robyn Speer. Its data is under Creative Commons Attribution-ShareAlike 4.0
(https://creativecommons.org/licenses/by-sa/4.0/). It is used to confirm that each form of the
project's selection of modern words is in use. None of its frequencies are included.
"""
_NPM_SOURCES = (
    ("word-list", "license", "English words, from the Letterpress list (CC0)"),
    ("an-array-of-spanish-words", "license", "Spanish words, from the Letterpress list"),
    ("an-array-of-french-words", "license", "French words, from the Letterpress list"),
    ("cuss", "license", "offensive words"),
    ("naughty-words", "LICENSE", "offensive words, by Shutterstock and contributors"),
)
_DEBIAN_SOURCES = (
    ("scowl", "English words and their levels"),
    ("wordnet-base", "English definitions"),
    ("wdutch", "Dutch words from OpenTaal, used under the BSD license"),
    ("wspanish", "Spanish words with K or W; only the public-domain word list is used"),
)


def compose_notice(cache: PackageCache) -> str:
    sections = {
        f"npm {name} {NPM_VERSIONS[name]}: {purpose}": cache.fetch_npm(name) / file_name
        for name, file_name, purpose in _NPM_SOURCES
    } | {
        f"Debian {name}: {purpose}": cache.fetch_debian(name) / "doc" / name / "copyright"
        for name, purpose in _DEBIAN_SOURCES
    }
    title = f"PyPI pyspellchecker {PYPI_VERSIONS['pyspellchecker']}: word frequencies"
    [sections[title]] = cache.fetch_pypi("pyspellchecker").glob("*.dist-info/licenses/LICENSE")
    texts = {title: path.read_text("utf-8") for title, path in sections.items()}
    texts[f"PyPI wordfreq {PYPI_VERSIONS['wordfreq']}: modern English words"] = _WORDFREQ_NOTICE
    return _INTRODUCTION + "".join(
        f"\n==== {title} ====\n\n{text}" for title, text in texts.items()
    )
