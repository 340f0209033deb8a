"""Malformed requests to every route, in process. Each must succeed or get a clear refusal.

The inputs are fixed, and the seed only selects pairs of fields. tests/faults/test_fuzz.py has
random sequences of requests to a few routes.
"""

import json
import re
from random import Random

import pytest

from companion.web.context import get_context
from tests.web.route_table import list_requests
from tests.web.tournament_client import TournamentClient

pytestmark = pytest.mark.slow

ODD_TEXTS = ["", " ", "\0", "A\nB", "\u202e", "\u200b", "ßİŉ", "😀", "'; --", "%s{0}", "A" * 5000]
ODD_NUMBERS = [-1, 0, 2**31, 2**63, -(10**30), 10**400, 1.5, float("nan"), float("inf")]
ODD_SCALARS = [None, True, "\ud800", *ODD_TEXTS, *ODD_NUMBERS]
ODD_VALUES = [*ODD_SCALARS, [], {}, [[]], [None], {"\ud800": 1}, {"A": {}}]
BAD_BODIES = [
    *(b"", b"{", b"null", b"[]", b"1", b'"A"', b"{}", b'{"\\ud800": 1}', b"\xff\xfe\0", b"\0" * 99),
    *(b"[" * 50_000, b"9" * 5000, b"\xff\xd8\xff\xe0", b"SQLite format 3\0" + bytes(4080)),
]
QUERY_NAMES = (
    *("before", "corners", "dictionary", "edition", "exhibit", "game", "hand", "id", "name"),
    *("player", "players", "reader", "run", "token", "tournament", "version", "word"),
)
ODD_QUERY_VALUES = ["", "\0", "-1", "9" * 5000, "²", "../x", "ßİ\u202e😀"]
PAIR_COUNT = 20
MESSAGE_PATTERN = re.compile(r"[^\0-\x1f\x7f-\x9f\ud800-\udfff]{1,1000}")
"""One line of bounded length. It may repeat a name, which can have invisible joiners."""

MATCH = {
    "players": ["A", "B", "C"],
    "game": "bananagrams",
    "edition": "english",
    "reader": "built-in",
    "dictionary": "bundled",
    "allowed": ["ZZQ"],
    "banned": ["CAT"],
    "wins_needed": 2,
    "best_of": None,
    "corners": None,
    "handicaps": {"A": 1},
    "wild_tiles": True,
}
PLAN = {"name": "N", "format": "rounds-then-knockout", "rounds": 2, "table_size": 3}
PLAN |= {"finalists": 2, "knockout_table_size": 2, "round_minutes": 5}
EVENT = {"id": None, "device": "d", "hand": 1, "version": None, "delay_ms": 0, "player": "A"}
CORRECTION = {"type": "tile", "grid": 0, "cell": [0, 0], "letter": "S", "wild": False, "doubt": 0}
BODIES_BY_ENDPOINT = {
    "games.create_table": MATCH,
    "games.record_event": EVENT | {"type": "rotten", "tiles": 3, "word": None, "name": None},
    "calls.submit_grid": {"grid": "CAT"},
    "calls.attach_check": {"check": "x"},
    "calls.correct_reading": CORRECTION,
    "checks.create_check": {"grid": "CAT"},
    "checks.correct_check": CORRECTION,
    "camera.start_camera": {"name": "Desk"},
    "camera.set_camera_config": {
        "mirrored": False,
        "bunch": [0, 0, 1, 1],
        "players": {"A": [0, 0, 1, 1]},
    },
    "camera.set_practice_mode": {"on": True},
    "camera.request_reading": {"player": "A"},
    "joining.set_address": {"address": "127.0.0.1"},
    "players.rename_player": {"name": "Z"},
    "players.merge_players": {"into": 2},
    "words.add_edition": {"name": "ours", "tiles": "A60 T60"},
    "tile_sets.save_tile_set": {"name": "x", "examples": [{"letter": "A", "png": "", "turns": 0}]},
    "tournaments.lifecycle.create_tournament": MATCH | PLAN,
    "tournaments.lifecycle.set_house_word": {"word": "ZZQ", "allowed": True},
    "tournaments.lifecycle.set_round_count": {"rounds": 4},
    "tournaments.rounds.seat_next_round": {"round": 1},
    "tournaments.rounds.enter_result": {"wins": {"A": 1}},
    "tournaments.rounds.swap_entrants": {"players": ["A", "B"]},
    "tournaments.roster.add_entrants": {"players": ["Late"]},
    "tournaments.roster.update_entrant": {"player": "A"},
    "tournaments.roster.rename_entrant": {"player": "A", "name": "Z"},
    "tournaments.roster.set_sitting_out": {"player": "A", "round": 2, "sitting_out": True},
}
"""A well-formed body for each route that takes JSON fields."""


def mutate_value(value):
    """Yield copies of the JSON `value`, each with one part removed or replaced."""
    yield from ODD_VALUES
    if isinstance(value, list):
        yield from ([mutant, *value[1:]] for mutant in mutate_value(value[0]))
    elif isinstance(value, dict):
        for key, item in value.items():
            others = {name: value[name] for name in value if name != key}
            yield others
            yield from (others | {key: mutant} for mutant in mutate_value(item))
        yield from ({text: item} for text in ODD_TEXTS)


def list_bodies(endpoint):
    if (body := BODIES_BY_ENDPOINT.get(endpoint)) is None:
        return BAD_BODIES
    rng = Random(endpoint)
    pairs = [
        body | {key: rng.choice(ODD_VALUES) for key in rng.choices(list(body), k=2)}
        for _ in range(PAIR_COUNT)
    ]
    return BAD_BODIES + [json.dumps(item).encode() for item in (*mutate_value(body), *pairs)]


def create_resources(host):
    """Return the URL arguments and query for a new tournament, check, and table with a grid."""
    table_path = host.create_table()
    host.post_events(table_path, "split,bananas A")
    state = host.post(f"{table_path}/typed", {"grid": "CAT"}).json
    arguments = {
        "table_id": state["id"],
        "tournament_id": TournamentClient(host, "ABC").get_state()["id"],
        "check_id": host.post("/api/checks/typed", {"grid": "CAT"}).json["id"],
    }
    return arguments, {"exhibit": state["calls"][0]["inspection"]["id"]}


def find_fault(host, method, path, body=None, **query):
    """Return a description of the request, unless it succeeds or gets a clear refusal."""
    with host.send_request(method, path, body, **query) as response:
        if response.status_code == 200:
            return None
        message = (response.json or {}).get("error", "")
        if 400 <= response.status_code < 500 and MESSAGE_PATTERN.fullmatch(message):
            return None
        return (
            f"{method} {path[:80]} {body!a:.200} {query!a:.80}: {response.status} {message!a:.99}"
        )


def test_body_table_names_only_existing_routes(app):
    assert BODIES_BY_ENDPOINT.keys() <= app.view_functions.keys()


def test_malformed_body_or_query_is_refused(app, host):
    faults = []
    for index in range(len(list_requests(app))):
        # An earlier route may have changed or deleted the resources.
        arguments, query = create_resources(host)
        method, rule, path = list_requests(app, **arguments)[index]
        if rule.endpoint.startswith("camera."):
            query |= host.post(f"/api/games/{arguments['table_id']}/camera", {}).json
        if method == "POST":
            faults += [
                find_fault(host, method, path, body, **query) for body in list_bodies(rule.endpoint)
            ]
        # Without frames, this route waits for its timeout.
        names = ["run"] if rule.endpoint == "camera.get_preview" else QUERY_NAMES
        body = BODIES_BY_ENDPOINT.get(rule.endpoint, {})
        faults += [
            find_fault(host, method, path, body, **query | {name: value})
            for name in names
            for value in ODD_QUERY_VALUES
        ]
        get_context(app).camera.stop_all_sessions()
    assert not any(faults), "\n".join(filter(None, faults))


def test_malformed_path_is_refused(app, host):
    arguments, _ = create_resources(host)
    faults = []
    for method, rule, path in list_requests(app, **arguments):
        segments = path.split("/")
        variable_indexes = [index for index, part in enumerate(rule.rule.split("/")) if "<" in part]
        for index in variable_indexes:
            for text in (
                "0",
                "-1",
                str(2**31 - 1),
                str(2**63),
                "9" * 5000,
                "%00",
                "%ED%A0%80",
                "²",
            ):
                odd_path = "/".join([*segments[:index], text, *segments[index + 1 :]])
                body = BODIES_BY_ENDPOINT.get(rule.endpoint, {})
                faults.append(find_fault(host, method, odd_path, body))
    assert not any(faults), "\n".join(filter(None, faults))
