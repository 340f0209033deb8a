"""Randomly mutated input, through the CLI and a real server. FUZZ sets the example count.

A mutated input may be accepted or rejected. Each test also has explicit examples with an expected
result, so that it fails if every input is rejected.
"""

import os
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from companion.rules.events import EventType
from companion.rules.game import GAMES

pytestmark = pytest.mark.slow

# All examples of a test share its function-scoped server and temporary directory.
fuzz_settings = settings(
    max_examples=int(os.environ.get("FUZZ", "150")), suppress_health_check=list(HealthCheck)
)

# Characters that change under case mapping or normalization, line breaks, and regex metacharacters.
EDGE_CASE_CHARACTERS = (
    "ßẞİıŉǰΐﬁǅªʰ²½Ⅷ①٣ÄäÅﷺ\u0301\u0345\u1100\u1161"
    "\ufeff\u200b\u202e\xa0\x85\u2028\x1c\0\r\n\t .,;:|#\"'\\]^-"
)
TEXT_FRAGMENTS = (
    st.text(EDGE_CASE_CHARACTERS, max_size=4)
    | st.text(max_size=4)
    | st.sampled_from(["A", "b", "0", "99"])
)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.sampled_from([2**31, 2**63, -(10**30), "A", "B", "\ud800", "A" * 300])
    | st.floats()
    | TEXT_FRAGMENTS,
    lambda children: (
        st.lists(children, max_size=3) | st.dictionaries(TEXT_FRAGMENTS, children, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def mutate_text(draw, *seed_texts):
    """Draw one of `seed_texts`, with up to three spans replaced by random fragments."""
    text = draw(st.sampled_from(seed_texts))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(TEXT_FRAGMENTS) + text[start + draw(st.integers(0, 2)) :]
    return text


@st.composite
def encode_text(draw, texts):
    """Draw from `texts` in a random encoding, sometimes without the last byte."""
    data = draw(texts).encode(draw(ENCODINGS), "replace")
    return data[: len(data) - draw(st.sampled_from([0, 0, 0, 1]))]


@st.composite
def mutate_body(draw, required, **optional):
    """Draw a well-formed JSON object. In about half, one field is set to an arbitrary value."""
    body = draw(st.fixed_dictionaries(required, optional=optional))
    if draw(st.booleans()):
        body[draw(st.sampled_from([*required, *optional]))] = draw(JSON_VALUES)
    return body


GRIDS = mutate_text("CAT\n..O\n..E", "c a t\n. . o", "C,A,T\r\n,,O", "# ours\nAT  TO\nX")
WORD_LISTS = mutate_text(
    "cat\ndog\nParis\npöytä", "Our words\n\nCAT\ta pet\nQI\tforce", '"cat","a pet"\n"at"'
)
EDITIONS = mutate_text(
    "A60 B9 C9 T60 Ä9", "name: ours\nlanguage: english\nletter,count\nA,70\nT,70"
)
PLAYERS = st.sampled_from("AB")
WORDS = mutate_text("cat", "tiz")
EVENTS = mutate_body(
    {"type": st.sampled_from(list(EventType))},
    player=PLAYERS,
    tiles=st.integers(0, 1000),
    word=WORDS,
    name=mutate_text("A", "B"),
    version=st.integers(0, 50),
    device=PLAYERS,
    id=st.integers(),
    delay_ms=st.integers(0, 2**31),
)
CORRECTIONS = mutate_body(
    {
        "type": st.sampled_from(["tile", "settle", "turn", "choose", "leave_out"]),
        "cell": st.lists(st.integers(-1, 4), min_size=2, max_size=2),
        "letter": st.sampled_from(["", "A", "s"]),
    },
    grid=st.integers(0, 1),
    doubt=st.integers(0, 1),
)
MATCH_SETTINGS = mutate_body(
    {"players": st.lists(mutate_text("A", "B", "C"), min_size=1, max_size=3, unique=True)},
    game=st.sampled_from(list(GAMES)),
    corners=st.just("forward"),
    edition=st.just("english"),
    dictionary=st.just("bundled"),
    wins_needed=st.integers(1, 3),
    allowed=st.lists(WORDS, max_size=2),
    handicaps=st.dictionaries(PLAYERS, st.integers(-30, 200)),
)
EVENT_BODIES = encode_text(
    mutate_text('{"type": "peel", "id": 1}', "[" * 5000, '{"id": ' + "9" * 5000 + "}")
)

VALID_FILES = {
    "grid.txt": b"CAT",
    "words.txt": "cat\npää".encode(),
    "edition.txt": b"A9 C9 T9 O9 E9",
}
EXIT_STATUS_BY_VERDICT = {"VALID": 0, "INVALID": 1, "UNSURE": 3, "NO GRID": 3}


def try_request(server, method, path, body=None):
    """Return the response's JSON, or None if it is a 4xx status with a printable message."""
    response = server.send_request(method, path, body)
    if response.status == 200:
        return response.json
    assert 400 <= response.status < 500, "".join(server.output_lines)
    assert response.json["error"].isprintable()
    return None


@fuzz_settings
@given(
    mutated_files=st.fixed_dictionaries(
        {
            "grid.txt": encode_text(GRIDS),
            "words.txt": encode_text(WORD_LISTS),
            "edition.txt": encode_text(EDITIONS),
        }
    ),
    expected_status=st.none(),
)
@example(mutated_files=VALID_FILES, expected_status=0)
@pytest.mark.parametrize("file_name", VALID_FILES)
def test_check_command_prints_verdict_or_error(
    run_companion, tmp_path, monkeypatch, file_name, mutated_files, expected_status
):
    monkeypatch.chdir(tmp_path)
    for name, data in (VALID_FILES | {file_name: mutated_files[file_name]}).items():
        (tmp_path / name).write_bytes(data)

    result = run_companion(
        "check", "grid.txt", "--dictionary", "words.txt", "--edition", "edition.txt"
    )

    if expected_status is not None:
        assert result.exit_code == expected_status
    if result.exit_code == 2:
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        assert result.stdout == ""
    else:
        verdict = result.stdout.splitlines()[-1].partition(":")[0]
        assert result.exit_code == EXIT_STATUS_BY_VERDICT[verdict]


@fuzz_settings
@given(
    grid=GRIDS,
    game=st.sampled_from(list(GAMES)),
    corrections=st.lists(CORRECTIONS, max_size=4),
    expected_words=st.none(),
)
@example(
    grid="CAT\n..O\n..E",
    game="bananagrams",
    corrections=[{"type": "tile", "cell": [0, 0], "letter": "s"}],
    expected_words=["SAT", "TOE"],
)
def test_check_keeps_last_accepted_correction(server, grid, game, corrections, expected_words):
    query = urlencode({"game": game, "players": min(GAMES[game].deal_sizes)})
    if check := try_request(server, "POST", f"/api/checks/typed?{query}", {"grid": grid}):
        path = f"/api/checks/{check['id']}"
        for correction in corrections:
            check = try_request(server, "POST", f"{path}/corrections?{query}", correction) or check
        assert server.get_json(f"{path}?{query}") == check
    if expected_words is not None:
        assert [word["word"] for word in check["words"]] == expected_words


@fuzz_settings
@given(tiles=EDITIONS, word_list=encode_text(WORD_LISTS), word=WORDS, expected=st.none())
@example(tiles="A60 T60 Ä9", word_list="ät\ntät".encode(), word="tät", expected=(["ÄT"], True))
def test_accepted_edition_and_word_list_are_usable(server, tiles, word_list, word, expected):
    edition = try_request(server, "POST", "/api/editions", {"name": "ours", "tiles": tiles})
    query = {"edition": edition["name"] if edition else "english"}
    two_letter_words = None
    if uploaded := try_request(server, "POST", f"/api/word-lists?{urlencode(query)}", word_list):
        query["dictionary"] = uploaded["id"]
        two_letter_words = server.get_json(f"/api/two-letter-words?{urlencode(query)}")["words"]
    lookup = try_request(server, "GET", f"/api/word?{urlencode(query | {'word': word})}")
    if expected is not None:
        assert (two_letter_words, lookup["valid"]) == expected


@fuzz_settings
@given(match_settings=MATCH_SETTINGS, events=st.lists(EVENTS, max_size=8), expected_bunch=st.none())
@example(
    match_settings={"players": ["A", "B", "C"]},
    events=[{"type": "peel"}, {"type": "dump"}],
    expected_bunch=76,
)
def test_table_keeps_last_accepted_event(server, match_settings, events, expected_bunch):
    state = try_request(server, "POST", "/api/games", match_settings)
    table_path = f"/api/games/{state['id']}" if state else server.create_table("AB")
    state = server.post_event(table_path, "split")
    for event in events:
        state = try_request(server, "POST", f"{table_path}/events", event) or state
        assert 0 <= state["bunch"] <= state["tiles"]
    if expected_bunch is not None:
        assert state["bunch"] == expected_bunch
    assert server.get_json(table_path) == state
    assert server.send_request("GET", "/api/history.csv").status == 200
    assert server.send_request("DELETE", table_path).status == 200


@fuzz_settings
@given(body=EVENT_BODIES, expected_bunch=st.none())
@example(body=b'{"type": "set_bunch", "tiles": 60}', expected_bunch=60)
def test_rejected_event_body_leaves_state_unchanged(server, table_path, body, expected_bunch):
    previous_state = server.get_json(table_path)
    state = try_request(server, "POST", f"{table_path}/events", body) or previous_state
    assert server.get_json(table_path) == state
    if expected_bunch is not None:
        assert state["bunch"] == expected_bunch
