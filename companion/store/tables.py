"""Tables. Each is stored as an event log, from which its match is replayed."""

import secrets
import time
from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import msgspec

from companion.rules.events import RULING_TYPES, Event, EventType
from companion.rules.match import Match
from companion.rules.settings import MatchSettings
from companion.rules.timeline import LoggedEvent, Timeline
from companion.rules.tournament.plan import MAX_ENTRANTS
from companion.store.database import Database
from companion.store.players import PlayerRepository, Seat
from companion.store.records import decode_match, encode_json, encode_match
from companion.store.settings import generate_token
from companion.store.stations import StationRepository

MAX_ACTIVE_TABLES = 20
# Four versions of each table of the largest round.
_MAX_CACHED_TIMELINES = 4 * (MAX_ENTRANTS // 2)
_EVENT_DECODER = msgspec.json.Decoder(Event)
_SELECT_EVENTS = "SELECT seq, event, echo, stands FROM events WHERE table_id = ?"
# Selects the events that were in force at a version, which is bound twice.
_IN_FORCE = "seq <= ? AND (stands OR undone_by > ?)"


@dataclass(frozen=True)
class Table:
    id: str
    name: str
    token: str
    """In a tournament, the token of the table's station."""
    version: int
    """The sequence number of the latest event, by which a client orders two states."""
    seats: tuple[Seat, ...]
    timeline: Timeline
    """Refers to each player by the current name of their seat."""

    @property
    def match(self) -> Match:
        return self.timeline.match

    @property
    def undoable_event(self) -> Event | None:
        """The event that an undo would revert."""
        entry = self.timeline.undoable_entry
        return entry.event if entry else None

    def get_seat(self, name: str | None) -> Seat:
        return next(seat for seat in self.seats if seat.name == name)


class TableRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._players = PlayerRepository(database)
        self._replay_cached = lru_cache(maxsize=_MAX_CACHED_TIMELINES)(self._replay_events)

    def create(self, match: Match, name: str | None = None) -> Table:
        """Store a table for `match`. `name` defaults to the lowest number of no active table."""
        with self._database.transaction():
            self._database.insert_row(
                "tables",
                id=(table_id := secrets.token_hex(5)),
                name=name or self._find_unused_name(),
                token=generate_token(),
                opening="",
                active_at=time.time(),
            )
            for player in match.players:
                self._players.add_seat(table_id, player)
            opening = encode_match(match.map_players(self._get_seat_ids(table_id)))
            self._database.execute("UPDATE tables SET opening = ? WHERE id = ?", opening, table_id)
        return self.get(table_id)

    def get(self, table_id: str) -> Table:
        """Return the table `table_id`, or raise NotFoundError.

        Do not call this after `append_event` in the same transaction: the replay is cached by
        version, and a rollback would leave a stale entry.
        """
        with self._database.lock:
            name, token, version = self._database.fetch_row(
                "table",
                "SELECT name, ifnull(stations.token, tables.token),"
                " (SELECT ifnull(max(seq), 0) FROM events WHERE table_id = tables.id)"
                " FROM tables LEFT JOIN round_tables ON table_id = tables.id"
                " LEFT JOIN stations USING (tournament_id, number) WHERE tables.id = ?",
                table_id,
            )
            seats = tuple(self._players.list_seats(table_id))
            timeline = self._replay_cached(table_id, version, _map_seat_names(seats))
        return Table(table_id, name, token, version, seats, timeline)

    def get_past_timeline(self, table: Table, version: int) -> Timeline:
        """Return the timeline of `table` at the earlier `version`, with today's player names."""
        return self._replay_cached(table.id, version, _map_seat_names(table.seats))

    def list_events_after(self, table: Table, version: int) -> list[LoggedEvent]:
        """Return the log after `version`, including undos and the events that they reverted."""
        names = _map_seat_names(table.seats)
        query = f"{_SELECT_EVENTS} AND seq > ? ORDER BY seq"
        entries = []
        for row in self._database.execute(query, table.id, version):
            event = _EVENT_DECODER.decode(row["event"])
            # Undoing a join deletes its seat, and leaves its events with no player.
            event = replace(event, player=names.get(event.player or ""))
            entries.append(LoggedEvent(row["seq"], event, bool(row["echo"]), not row["stands"]))
        return entries

    def get_guest_undo_limit(self, table_id: str) -> int:
        """Return the sequence number of the latest split or the latest ruling, whichever is older.

        Undone events count too, so undoing one event at a time does not move the limit back.
        In a tournament, the limit is never before the organizer's latest decision.
        """
        ruling_types = ", ".join(f"'{event_type}'" for event_type in RULING_TYPES)
        select_latest = (
            "SELECT seq FROM events WHERE table_id = ?1 AND {} ORDER BY seq DESC LIMIT 1"
        )
        latest_split = select_latest.format("checkpoint IS NOT NULL")
        latest_ruling = select_latest.format(f"json_extract(event, '$.type') IN ({ruling_types})")
        query = (
            f"SELECT max(ifnull(min(({latest_split}), ({latest_ruling})), 0),"
            " ifnull((SELECT guest_undo_limit FROM round_tables WHERE table_id = ?1), 0))"
        )
        return int(self._database.execute(query, table_id)[0][0])

    def find_id_by_token(self, token: str) -> str | None:
        """Return the table that `token` opens. For a station's token, that is its latest table."""
        rows = self._database.execute(
            "SELECT id FROM tables WHERE token = ?", token
        ) or self._database.execute(
            "SELECT table_id FROM stations JOIN round_tables USING (tournament_id, number)"
            " WHERE token = ? ORDER BY round_number DESC LIMIT 1",
            token,
        )
        return str(rows[0][0]) if rows else None

    def list_active(self) -> list[Table]:
        """Return up to MAX_ACTIVE_TABLES tables, latest activity first.

        Archived tables and those of tournaments are excluded.
        """
        query = (
            "SELECT id FROM tables WHERE active_at IS NOT NULL"
            " AND id NOT IN (SELECT table_id FROM round_tables) ORDER BY active_at DESC LIMIT ?"
        )
        with self._database.transaction():
            return [self.get(row["id"]) for row in self._database.execute(query, MAX_ACTIVE_TABLES)]

    def list_names(self) -> dict[str, str]:
        """Return the name of every table by ID, oldest first."""
        rows = self._database.execute("SELECT id, name FROM tables ORDER BY rowid")
        return {row["id"]: row["name"] for row in rows}

    def list_settings(self) -> list[tuple[str, MatchSettings]]:
        """Return the name and the initial settings of every table."""
        rows = self._database.execute("SELECT name, opening FROM tables ORDER BY rowid")
        return [(name, decode_match(opening).settings) for name, opening in rows]

    def has_event(self, table_id: str, event_id: str | None) -> bool:
        """Return whether the log has an event with `event_id`, including one that was undone."""
        query = "SELECT 1 FROM events WHERE table_id = ? AND id = ?"
        return bool(self._database.execute(query, table_id, event_id))

    def append_event(self, table: Table, event: Event) -> tuple[int, Match]:
        """Log `event` if the rules allow it. Return its sequence number and the new match."""
        event = table.timeline.resolve_caller(event)
        sequence_number = self._get_next_sequence_number()
        new_match = table.timeline.add_event(sequence_number, event).match
        # The rules accept an unknown player only in a join.
        if event.player and all(seat.name != event.player for seat in table.seats):
            self._players.add_seat(table.id, event.player, sequence_number)
        seat_ids = self._get_seat_ids(table.id)
        is_split = event.type is EventType.SPLIT
        self._insert_event(
            table.id,
            replace(event, player=event.player and seat_ids[event.player]),
            is_duplicate=table.match.is_duplicate(event),
            checkpoint=encode_match(table.match.map_players(seat_ids)) if is_split else None,
        )
        return sequence_number, new_match

    def revert_event(self, table_id: str, sequence_number: int, undo_event: Event) -> None:
        """Log `undo_event`, and revert the event at `sequence_number` with later duplicates."""
        self._database.execute(
            "UPDATE events SET stands = 0, undone_by = ?"
            " WHERE table_id = ? AND seq >= ? AND stands",
            self._get_next_sequence_number(),
            table_id,
            sequence_number,
        )
        self._players.delete_event_seat(table_id, sequence_number)
        self._insert_event(table_id, replace(undo_event, player=None))

    def renew_token(self, table_id: str) -> None:
        StationRepository(self._database).renew_token(self.get(table_id).token)
        statement = "UPDATE tables SET token = ? WHERE id = ?"
        self._database.execute(statement, generate_token(), table_id)

    def archive(self, table_id: str) -> None:
        """Exclude `table_id` from `list_active` until its next event."""
        self._database.execute("UPDATE tables SET active_at = NULL WHERE id = ?", table_id)

    def delete(self, table_id: str) -> None:
        """Delete the table, with its events, seats, photos, readings and results.

        A tournament is deleted with its last table.
        """
        self._database.execute("DELETE FROM tables WHERE id = ?", table_id)
        self._database.execute(
            "DELETE FROM tournaments WHERE NOT EXISTS"
            " (SELECT 1 FROM round_tables WHERE tournament_id = tournaments.id)"
        )

    def _find_unused_name(self) -> str:
        used_names = {table.name for table in self.list_active()}
        candidate_names = (f"Table {number}" for number in count(1))
        return next(name for name in candidate_names if name not in used_names)

    def _get_seat_ids(self, table_id: str) -> dict[str, str]:
        return {seat.name: seat.id for seat in self._players.list_seats(table_id)}

    def _get_next_sequence_number(self) -> int:
        query = "SELECT ifnull(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'events'"
        return int(self._database.execute(query)[0][0])

    def _insert_event(
        self,
        table_id: str,
        event: Event,
        *,
        is_duplicate: bool = False,
        checkpoint: str | None = None,
    ) -> None:
        statement = "UPDATE tables SET active_at = ? WHERE id = ?"
        self._database.execute(statement, time.time(), table_id)
        self._database.insert_row(
            "events",
            table_id=table_id,
            id=event.id,
            event=encode_json(event),
            stands=event.type is not EventType.UNDO,
            echo=is_duplicate,
            checkpoint=checkpoint,
        )

    def _replay_events(self, table_id: str, version: int, names: Mapping[str, str]) -> Timeline:
        """Replay up to `version` from the checkpoint before it. `names` is keyed by seat ID."""
        checkpoints = self._database.execute(
            f"SELECT seq, checkpoint FROM events WHERE table_id = ? AND {_IN_FORCE}"
            " AND checkpoint IS NOT NULL ORDER BY seq DESC LIMIT 1",
            *(table_id, version, version),
        ) or self._database.execute("SELECT 0, opening FROM tables WHERE id = ?", table_id)
        first_sequence_number, match_json = checkpoints[0]
        match = decode_match(match_json).map_players(names)
        timeline = Timeline(match, match)
        for row in self._database.execute(
            f"{_SELECT_EVENTS} AND seq >= ? AND {_IN_FORCE} ORDER BY seq",
            *(table_id, first_sequence_number, version, version),
        ):
            event = _EVENT_DECODER.decode(row["event"])
            event = replace(event, player=event.player and names.get(event.player, event.player))
            timeline = timeline.add_event(row["seq"], event)
        return timeline


def _map_seat_names(seats: tuple[Seat, ...]) -> frozendict[str, str]:
    return frozendict({seat.id: seat.name for seat in seats})
