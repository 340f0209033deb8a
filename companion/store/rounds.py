"""The rounds of tournaments, and the tables that are played in them."""

import time
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from companion.rules.hand import RulingKind
from companion.rules.tournament.state import Entrant, EntrantRuling, Round, RoundTable
from companion.store.database import Database
from companion.store.records import encode_json
from companion.store.tables import Table

_WINS_DECODER = msgspec.json.Decoder(dict[int, int] | None)


class TablePosition(NamedTuple):
    """The position of a table in its tournament."""

    tournament_id: str
    round_number: int
    number: int
    is_closed: bool
    has_entered_wins: bool
    has_absences: bool
    """Whether an entrant at the table has withdrawn, or sits out any round."""

    @property
    def may_be_finished(self) -> bool:
        """Whether the table may be finished although its match is not."""
        return self.is_closed or self.has_entered_wins or self.has_absences


class RoundRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, tournament_id: str, round_number: int) -> None:
        self._database.insert_row("rounds", tournament_id=tournament_id, number=round_number)

    def close(self, tournament_id: str, round_number: int) -> None:
        self._database.execute(
            "UPDATE rounds SET closed_at = ifnull(closed_at, ?)"
            " WHERE tournament_id = ? AND number = ?",
            *(time.time(), tournament_id, round_number),
        )

    def add_table(self, table: Table, tournament_id: str, round_number: int, number: int) -> None:
        """Put `table`, whose players must be entrants, at the station `number` in a round."""
        self._database.insert_row(
            "round_tables",
            table_id=table.id,
            tournament_id=tournament_id,
            round_number=round_number,
            number=number,
        )
        self._database.execute(
            "UPDATE seats SET entrant_id = (SELECT id FROM entrants"
            " WHERE tournament_id = ? AND player_id = seats.player_id) WHERE table_id = ?",
            *(tournament_id, table.id),
        )

    def discard_table(self, table_id: str) -> None:
        """Delete a table that is being replaced. Its tournament stays, even with no other table."""
        self._database.execute("DELETE FROM tables WHERE id = ?", table_id)

    def find_position(self, table_id: str) -> TablePosition | None:
        """Return the position of `table_id`, or None if it belongs to no tournament."""
        rows = self._database.execute(
            "SELECT round_tables.tournament_id, round_number, round_tables.number,"
            " closed_at IS NOT NULL, entered_wins IS NOT NULL, EXISTS (SELECT 1 FROM seats"
            "  JOIN entrants ON entrants.id = entrant_id WHERE table_id = round_tables.table_id"
            "  AND (withdrawal_round IS NOT NULL OR skipped_rounds != '[]'))"
            " FROM round_tables JOIN rounds"
            " ON rounds.tournament_id = round_tables.tournament_id AND rounds.number = round_number"
            " WHERE table_id = ?",
            table_id,
        )
        if not rows:
            return None
        tournament_id, round_number, number, *flags = rows[0]
        return TablePosition(tournament_id, round_number, number, *map(bool, flags))

    def get_entered_wins(self, table_id: str) -> dict[str, int]:
        """Return the entered hands won by player name, for those who have any."""
        rows = self._database.execute(
            "SELECT players.name, wins.value FROM round_tables, json_each(entered_wins) AS wins"
            " JOIN entrants ON entrants.id = CAST(wins.key AS INTEGER)"
            " JOIN players ON players.id = player_id WHERE table_id = ? AND wins.value",
            table_id,
        )
        return {row[0]: row[1] for row in rows}

    def set_entered_wins(self, table_id: str, wins: Mapping[int, int] | None) -> None:
        statement = "UPDATE round_tables SET entered_wins = ? WHERE table_id = ?"
        self._database.execute(statement, None if wins is None else encode_json(wins), table_id)

    def advance_guest_undo_limit(self, table_id: str) -> None:
        """Prevent the station's token from undoing any event that the table has now."""
        self._database.execute(
            "UPDATE round_tables SET guest_undo_limit ="
            " (SELECT ifnull(max(seq), 0) + 1 FROM events WHERE table_id = ?1) WHERE table_id = ?1",
            table_id,
        )

    def list_all(self, tournament_id: str, entrants: Mapping[int, Entrant]) -> tuple[Round, ...]:
        """Return the rounds in order. They are read from the results, with no event replayed."""
        query = "SELECT number, closed_at FROM rounds WHERE tournament_id = ? ORDER BY number"
        closing_times = {row[0]: row[1] for row in self._database.execute(query, tournament_id)}
        entrant_ids = self._list_entrant_ids(tournament_id)
        rulings, champion_ids = self._list_rulings(tournament_id)
        tables = defaultdict(list)
        for table_id, round_number, number, entered_wins, started_at in self._database.execute(
            "SELECT table_id, round_number, number, ifnull(entered_wins, 'null'),"
            " (SELECT json_extract(event, '$.at') FROM events WHERE checkpoint IS NOT NULL"
            "  AND stands AND table_id = round_tables.table_id ORDER BY seq LIMIT 1)"
            " FROM round_tables WHERE tournament_id = ? ORDER BY number",
            tournament_id,
        ):
            seated_ids = tuple(entrant_ids[table_id])
            tables[round_number].append(
                RoundTable(
                    table_id,
                    number,
                    seated_ids,
                    tuple(item for item in seated_ids if entrants[item].is_available(round_number)),
                    rulings[table_id],
                    champion_ids.get(table_id),
                    _WINS_DECODER.decode(entered_wins),
                    started_at,
                    is_closed=closing_times[round_number] is not None,
                )
            )
        return tuple(
            Round(number, tuple(tables[number]), closed_at)
            for number, closed_at in closing_times.items()
        )

    def _list_entrant_ids(self, tournament_id: str) -> defaultdict[str, list[int]]:
        """Return the entrant IDs by table ID, in seating order."""
        entrant_ids = defaultdict(list)
        for table_id, entrant_id in self._database.execute(
            "SELECT table_id, entrant_id FROM round_tables JOIN seats USING (table_id)"
            " WHERE tournament_id = ? AND entrant_id IS NOT NULL ORDER BY seats.rowid",
            tournament_id,
        ):
            entrant_ids[table_id].append(entrant_id)
        return entrant_ids

    def _list_rulings(
        self, tournament_id: str
    ) -> tuple[defaultdict[str, list[EntrantRuling]], dict[str, int]]:
        """Return the rulings, and the champion's entrant ID, each by table ID."""
        rulings, champion_ids = defaultdict(list), {}
        for table_id, entrant_id, kind, seconds, word, champion_id in self._database.execute(
            "SELECT results.table_id, seats.entrant_id, ruling, seconds, longest_word,"
            " (SELECT entrant_id FROM seats WHERE table_id = results.table_id AND id = champion)"
            " FROM round_tables JOIN results USING (table_id)"
            " JOIN seats ON seats.table_id = results.table_id AND seats.id = player"
            " WHERE tournament_id = ? AND seats.entrant_id IS NOT NULL ORDER BY results.id",
            tournament_id,
        ):
            rulings[table_id].append(EntrantRuling(entrant_id, RulingKind(kind), seconds, word))
            if champion_id is not None:
                champion_ids[table_id] = champion_id
        return rulings, champion_ids
