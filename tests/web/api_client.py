"""An in-process HTTP client for the Flask app."""

from urllib.parse import parse_qs, urlsplit


class ApiClient:
    """Sends requests to `app`, authenticated with `token`."""

    def __init__(self, app, token):
        self.app = app
        self.token = token

    def send_request(self, method, path, body=None, headers=None, **query):
        """Send `body` unchanged if it is bytes, and otherwise as JSON."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        payload = {"data": body} if isinstance(body, bytes) else {"json": body}
        client = self.app.test_client()
        return client.open(path, method=method, headers=headers, query_string=query, **payload)

    def get(self, path, **query):
        return self.send_request("GET", path, **query)

    def post(self, path, body, **query):
        return self.send_request("POST", path, body, **query)

    def delete(self, path, **query):
        return self.send_request("DELETE", path, **query)

    def create_table(self, players="ABC", **settings):
        """Create a table for `players` with the match `settings`, and return its URL path."""
        response = self.post("/api/games", {"players": list(players), **settings})
        assert response.status_code == 200, response.json
        return f"/api/games/{response.json['id']}"

    def post_events(self, table_path, events):
        """Post the comma-separated `events`, such as "split,bananas A". Return the final state."""
        for event in events.split(","):
            body = dict(zip(["type", "player"], event.split(), strict=False))
            response = self.post(f"{table_path}/events", body)
            assert response.status_code == 200, response.json
        return response.json

    def post_event(self, table_path, event_type, **fields):
        return self.post(f"{table_path}/events", {"type": event_type, **fields})

    def get_standings(self, *fields):
        """Return the values of `fields` in each player's Bananagrams standing, by name."""
        return {
            standing["player"]: tuple(standing[field] for field in fields)
            for game in self.get("/api/standings").json["games"]
            for standing in game["players"]
            if game["name"] == "bananagrams"
        }

    def invite_guest(self, path):
        """Return a client with the invitation token of `path`: a table's path, or "/api"."""
        url = self.get(f"{path}/invitation").json["link"]
        return ApiClient(self.app, parse_qs(urlsplit(url).query)["token"][0])


def get_inspection(response):
    """Return the inspection of the first call in the table state that `response` holds."""
    return response.json["calls"][0]["inspection"]


def assert_error(response, expected_status, expected_text):
    assert response.status_code == expected_status, response.json
    assert expected_text in response.json["error"], response.json
