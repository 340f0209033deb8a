"""Drives one tournament through the in-process HTTP client."""

from tests.web.api_client import ApiClient


class TournamentClient:
    def __init__(self, host, players, **fields):
        self.host = host
        response = host.post("/api/tournaments", {"players": list(players), **fields})
        assert response.status_code == 200, response.json
        self.path = f"/api/tournaments/{response.json['id']}"

    def get_state(self):
        return self.host.get(self.path).json

    def post(self, endpoint, **body):
        """Post `body` as the host, assert success, and return the response's JSON."""
        response = self.host.post(f"{self.path}/{endpoint}", body)
        assert response.status_code == 200, response.json
        return response.json

    def get_table(self, number):
        return self.get_state()["tables"][number - 1]

    def get_table_path(self, number):
        return f"/api/games/{self.get_table(number)['game']}"

    def create_station_client(self, number):
        stations = self.host.get(f"{self.path}/links").json["stations"]
        return ApiClient(self.host.app, stations[number - 1]["token"])

    def create_projector_client(self):
        links = self.host.get(f"{self.path}/links").json
        return ApiClient(self.host.app, links["projector"]["token"])

    def play_round(self):
        """Let the first player at each table win a hand."""
        for table in self.get_state()["tables"]:
            self.host.post_events(f"/api/games/{table['game']}", "split")
            self.host.post_event(f"/api/games/{table['game']}", "award", player=table["players"][0])
