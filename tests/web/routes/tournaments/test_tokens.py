"""What the tokens of a station and of the projector can and cannot do."""

import pytest

from calibration.serving import read_states
from tests.web.api_client import assert_error
from tests.web.route_table import list_requests
from tests.web.tournament_client import TournamentClient


def list_authorized_requests(client, **arguments):
    """Return the method and path of each route that answers `client` with no 401 or 403."""
    authorized = set()
    for method, _, path in list_requests(client.app, **arguments):
        with client.send_request(method, path, {}) as response:
            if response.status_code not in (401, 403):
                authorized.add((method, path))
    return authorized


def get_arguments(club, number):
    state = club.get_state()
    table_id = state["tables"][number - 1]["game"]
    return {"tournament_id": state["id"], "table_id": table_id, "station_number": number}


def test_projector_token_only_reads_its_view(club):
    paths = ["/", "/api/me", f"{club.path}/projector", f"{club.path}/projector/stream"]
    authorized = list_authorized_requests(club.create_projector_client(), **get_arguments(club, 1))
    assert authorized == {("GET", path) for path in paths}


def test_station_token_adds_only_its_station_to_a_table_token(host, club, table_path):
    ordinary = list_authorized_requests(
        host.invite_guest(table_path), table_id=table_path.rpartition("/")[2]
    )
    game_path, station_path = club.get_table_path(1), f"{club.path}/stations/1"
    authorized = list_authorized_requests(club.create_station_client(1), **get_arguments(club, 1))
    assert authorized == {
        *((method, path.replace(table_path, game_path)) for method, path in ordinary),
        ("GET", station_path),
        ("GET", f"{station_path}/stream"),
        ("POST", f"{station_path}/call"),
        ("DELETE", f"{station_path}/call"),
    }


@pytest.mark.parametrize("kind", ["other station", "other tournament", "other projector", "guest"])
def test_other_tokens_reach_nothing_of_a_station(host, club, kind):
    other_club = TournamentClient(host, "XY")
    client = {
        "other station": club.create_station_client(2),
        "other tournament": other_club.create_station_client(1),
        "other projector": other_club.create_projector_client(),
        "guest": host.invite_guest("/api"),
    }[kind]
    paths = [path for _, path in list_authorized_requests(client, **get_arguments(club, 1))]
    assert "/api/me" in paths
    assert [path for path in paths if path.startswith(("/api/games", "/api/tournaments"))] == []


def test_states_hold_no_token(host, club):
    links = host.get(f"{club.path}/links").json
    tokens = [host.token, *(item["token"] for item in (links["projector"], *links["stations"]))]
    paths = f"{club.path}/projector", f"{club.path}/stations/1", club.get_table_path(1)
    text = "".join(host.get(path).text for path in paths)
    assert [token for token in tokens if token in text] == []


@pytest.mark.parametrize(
    ("event", "expected_error"),
    [
        ({"type": "join", "player": "Z"}, "change the players"),
        ({"type": "leave", "player": "A"}, "change the players"),
        ({"type": "rename", "player": "A", "name": "Z"}, "change the players"),
        ({"type": "allow", "word": "ZZQ"}, "agreed words"),
        ({"type": "ban", "word": "CAT"}, "agreed words"),
        ({"type": "rematch"}, "no rematch"),
    ],
)
def test_station_cannot_change_players_or_words(host, event, expected_error):
    club = TournamentClient(host, "ABC")
    response = club.create_station_client(1).post(f"{club.get_table_path(1)}/events", event)
    assert_error(response, 409, expected_error)


def test_station_cannot_touch_a_finished_round(host, blank_jpeg):
    club = TournamentClient(host, "AB")
    phone, table_path = club.create_station_client(1), club.get_table_path(1)
    phone.post_events(table_path, "split,bananas A")
    assert [phone.post_event(table_path, "win", id=1).status_code for _ in range(2)] == [200, 200]
    assert_error(phone.post_event(table_path, "undo"), 409, "Round 1 is finished")
    club.post("rounds/1/end")
    reopened_state = host.post_events(table_path, "undo")

    for endpoint, body in {
        "typed": {"grid": "CAT"},
        "photo": blank_jpeg,
        "bunch": blank_jpeg,
    }.items():
        assert_error(phone.post(f"{table_path}/{endpoint}", body), 409, "Round 1 is finished")

    assert phone.post(f"{table_path}/checks/typed", {"grid": "CAT"}).json["verdict"] == "valid"
    assert host.get(table_path).json == reopened_state


def test_station_token_moves_to_the_next_round(club):
    phone, old_path = club.create_station_client(1), club.get_table_path(1)
    club.play_round()
    with phone.get(f"{old_path}/stream") as response:
        states = read_states(response.iter_encoded())
        next(states)
        game = club.post("rounds")["tables"][0]["game"]
        assert next(states)["tournament"]["station"]["game"] == game
    assert phone.post_event(old_path, "undo").status_code == 403
    assert phone.post_events(f"/api/games/{game}", "split")["phase"] == "playing"


def test_call_is_shown_until_it_is_closed(host, club):
    club.create_station_client(2).post(call_path := f"{club.path}/stations/2/call", {})
    assert club.get_state()["calling"] == [2]
    assert host.get(club.get_table_path(2)).json["tournament"]["station"]["calling"]
    host.delete(call_path)
    assert club.get_state()["calling"] == []


@pytest.mark.parametrize("endpoint", ["projector", "stations/1"])
def test_renewing_a_token_revokes_it_and_ends_its_stream(club, endpoint):
    is_projector = endpoint == "projector"
    client = club.create_projector_client() if is_projector else club.create_station_client(1)
    with client.get(f"{club.path}/{endpoint}/stream") as response:
        states = read_states(response.iter_encoded())
        next(states)
        club.post(f"{endpoint}/token")
        assert list(states) == []
    assert client.get("/api/me").status_code == 401
