"""Renames players at a table or in the standings, and merges their records."""

from copy import replace

from companion.errors import ConflictError
from companion.rules.events import Event
from companion.rules.player_names import find_name, validate_player_name
from companion.rules.standings import Player
from companion.services.event_bus import SCOREBOARD_TOPIC, EventBus
from companion.store.database import Database
from companion.store.history import HistoryRepository
from companion.store.players import PlayerRepository, Seat
from companion.store.settings import SettingsRepository
from companion.store.tables import Table


def resolve_player_name(table: Table, event: Event) -> Event:
    """Return `event` with its player spelled as at `table`, if they have had a seat there."""
    if event.player is None:
        return event
    names = [*table.match.players, *(seat.name for seat in table.seats)]
    return replace(event, player=find_name(event.player, names) or event.player)


class PlayerService:
    def __init__(self, database: Database, event_bus: EventBus) -> None:
        self._database = database
        self._event_bus = event_bus
        self._players = PlayerRepository(database)
        self._history = HistoryRepository(database)
        self._settings = SettingsRepository(database)

    def rename_seat(self, seat: Seat, name: str) -> None:
        """Rename `seat` and its player. Call this inside the transaction of a `rename` event.

        If `name` belongs to another player, only this seat's results move to that player.
        """
        validate_player_name(name)
        if other_name := self._find_conflicting_name(seat, name):
            raise ConflictError(f"{other_name} has already played at this table.")
        self._set_seat_name(seat, name, self._players.find_by_name(name) or seat.player)

    def revert_seat_rename(self, seat: Seat, event: Event) -> None:
        """Give `seat` the name and the player that it had before the `rename` event."""
        name = event.previous_name
        # A later rename in the standings may have given the name to another seat.
        if name is None or self._find_conflicting_name(seat, name):
            return
        if seat.player.id == event.previous_player_id:
            self._set_seat_name(seat, name, self._players.find_by_name(name) or seat.player)
        else:
            self._set_seat_name(seat, name, self._players.get_or_create(name))

    def rename_player(self, player_id: int, name: str) -> None:
        """Rename the player in the standings, and at every table."""
        validate_player_name(name)
        with self._database.transaction():
            player, namesake = self._players.get(player_id), self._players.find_by_name(name)
            if namesake not in (None, player):
                raise ConflictError(f"There is already a player named {name}. Merge the two.")
            self._players.rename(player, name)
            table_ids = self._reassign_seats(player.id, Player(player.id, name))
        self._event_bus.publish(SCOREBOARD_TOPIC, *table_ids)

    def merge_players(self, source_id: int, target_id: int) -> None:
        """Give every seat and result of the player `source_id` to the player `target_id`."""
        with self._database.transaction():
            source, target = self._players.get(source_id), self._players.get(target_id)
            if source == target:
                raise ConflictError(f"Choose another player to merge {source.name} into.")
            if any(
                standing.player == source and target in standing.shared_hand_counts
                for standing in self._history.list_standings()
            ):
                raise ConflictError(
                    f"{source.name} and {target.name} have played against each other, "
                    "so they are not one player."
                )
            table_ids = self._reassign_seats(source.id, target)
        self._event_bus.publish(SCOREBOARD_TOPIC, *table_ids)

    def _reassign_seats(self, source_id: int, target: Player) -> list[str]:
        """Link the seats of the player `source_id` to `target`, and return their tables' IDs."""
        seats = [seat for seat in self._players.list_seats() if seat.player.id == source_id]
        for seat in seats:
            # Two seats at one table need distinct names, even if they are one player's.
            name = seat.name if self._find_conflicting_name(seat, target.name) else target.name
            self._players.update_seat(seat, name, target)
            self._settings.rename_player(seat.name, name)
        self._players.delete_unseated()
        return [seat.table_id for seat in seats]

    def _set_seat_name(self, seat: Seat, name: str, player: Player) -> None:
        if player == seat.player:
            self._players.rename(player, name)
        self._players.update_seat(seat, name, player)
        self._players.delete_unseated()
        self._settings.rename_player(seat.name, name)

    def _find_conflicting_name(self, seat: Seat, name: str) -> str | None:
        seats = self._players.list_seats(seat.table_id)
        return find_name(name, [other.name for other in seats if other.id != seat.id])
