"""The server's persistent key-value settings."""

import secrets
from collections.abc import Callable, Collection
from typing import Annotated, Any

import msgspec

from companion.rules.player_names import compute_name_key, find_name
from companion.store.database import Database
from companion.store.records import encode_json

_TOKEN_BYTES = 18

# The HTTP API accepts true and false as 1 and 0, and stores coordinates as they were sent.
type _Coordinate = bool | int | float
AREA_DESCRIPTION = "[left, top, right, bottom] in [0, 1]"
type AreaRecord = Annotated[
    tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate],
    msgspec.Meta(description=AREA_DESCRIPTION),
]


class CameraConfigRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mirrored: bool = False
    bunch: AreaRecord | None = None
    players: Annotated[
        dict[str, AreaRecord],
        msgspec.Meta(description=f"an object that maps names to {AREA_DESCRIPTION}"),
    ] = msgspec.field(default_factory=dict)


def generate_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


class SettingsRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get_or_create_token(self, name: str) -> str:
        """Return the access token stored as `name`. It persists, so links survive a restart."""
        with self._database.transaction():
            if (token := self._get_value(name)) is None:
                self._set_value(name, token := generate_token())
            return token

    def get_address(self) -> str | None:
        """Return the address that the host chose for invitation links."""
        return self._get_value("address")

    def set_address(self, address: str) -> None:
        self._set_value("address", address)

    def get_last_game(self) -> dict[str, Any]:
        """Return the request body that created the latest table, or an empty dictionary."""
        return msgspec.json.decode(self._get_value("last_game") or "{}", type=dict[str, Any])

    def set_last_game(self, request_body: object) -> None:
        self._set_value("last_game", encode_json(request_body))

    def get_camera_config(self, camera_name: str) -> CameraConfigRecord:
        text = self._get_value(f"aim of {camera_name}") or "{}"
        return msgspec.json.decode(text, type=CameraConfigRecord)

    def set_camera_config(self, camera_name: str, record: CameraConfigRecord) -> None:
        self._set_value(f"aim of {camera_name}", encode_json(record))

    def rename_player(self, old_name: str, new_name: str) -> None:
        """Replace `old_name` in the last game and in the camera configurations."""
        old_key = compute_name_key(old_name)
        self._map_player_names(lambda name: new_name if compute_name_key(name) == old_key else name)

    def retain_players(self, names: Collection[str]) -> None:
        """Remove all players but `names` from the last game and the camera configurations."""
        self._map_player_names(lambda name: name if find_name(name, names) else None)

    def _map_player_names(self, convert: Callable[[str], str | None]) -> None:
        """Replace each stored player name by the result of `convert`, or remove it for None."""
        query = "SELECT name, value FROM settings WHERE name = 'last_game' OR name GLOB 'aim of *'"
        for setting_name, text in self._database.execute(query):
            document = msgspec.json.decode(text)
            for field in ("players", "handicaps"):
                match document.get(field):
                    case list(names):
                        document[field] = list(filter(None, map(convert, names)))
                    case dict(values):
                        document[field] = {
                            new_name: value
                            for name, value in values.items()
                            if (new_name := convert(name))
                        }
            self._set_value(setting_name, encode_json(document))

    def _get_value(self, name: str) -> str | None:
        rows = self._database.execute("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0]["value"]) if rows else None

    def _set_value(self, name: str, value: str) -> None:
        self._database.execute("REPLACE INTO settings VALUES (?, ?)", name, value)
