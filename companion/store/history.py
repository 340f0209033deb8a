"""The results of all rulings that were not undone, and the standings aggregated from them."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

import msgspec

from companion.rules.hand import RulingKind
from companion.rules.match import Match
from companion.rules.results import Result
from companion.rules.settings import MatchSettings
from companion.rules.standings import Player, ResultGroup, Standing, compute_standings
from companion.store.database import Database, SqlValue
from companion.store.players import PlayerRepository
from companion.store.records import decode_match, encode_json, encode_match
from companion.store.tables import Table

PAGE_SIZE = 30
_SELECT_ENTRIES = (
    "SELECT results.*, tables.name AS table_name, seats.name AS player_name FROM results"
    " JOIN tables ON tables.id = results.table_id"
    " LEFT JOIN seats ON seats.table_id = results.table_id AND seats.id = player"
)


@dataclass(frozen=True)
class HistoryEntry:
    id: int
    table_id: str
    table_name: str
    result: Result
    submission_id: int | None
    settings: MatchSettings
    """The settings at the time of the ruling, which give the house words in force."""


class HistoryRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._players = PlayerRepository(database)

    def add_result(
        self,
        table: Table,
        sequence_number: int,
        result: Result,
        submission_id: int | None,
        match: Match,
        *,
        ends_hand: bool,
    ) -> None:
        """Store a `result` of the event at `sequence_number`, given `match` after that event."""
        seat_ids = {seat.name: seat.id for seat in table.seats}
        match = match.map_players(seat_ids)
        result = replace(result, player=result.player and seat_ids[result.player])
        winning_words = result.good_words if result.ruling is RulingKind.WIN else ()
        self._database.insert_row(
            "results",
            table_id=table.id,
            seq=sequence_number,
            game=result.game,
            player=result.player,
            ruling=result.ruling,
            participants=encode_json(match.players) if ends_hand else None,
            champion=match.champion if ends_hand else None,
            at=result.at,
            seconds=result.seconds,
            word_count=len(result.good_words + result.bad_words + result.doubted_words) or None,
            longest_word=max(winning_words, key=len, default=None),
            result=encode_json(result),
            exhibit=submission_id,
            match=encode_match(match),
        )

    def delete_event_results(self, sequence_number: int) -> None:
        self._database.execute("DELETE FROM results WHERE seq = ?", sequence_number)

    def get_entry(self, table_id: str, entry_id: int) -> HistoryEntry:
        query = f"{_SELECT_ENTRIES} WHERE results.table_id = ? AND results.id = ?"
        return _decode_entry(self._database.fetch_row("hand", query, table_id, entry_id))

    def get_page(self, table_id: str | None, before_id: int | None = None) -> list[HistoryEntry]:
        """Return up to PAGE_SIZE entries older than the entry `before_id`, newest first.

        If `table_id` is None, include every table. If `before_id` is None or 0, start at the
        newest entry.
        """
        conditions = ["TRUE"]
        parameters: list[SqlValue] = []
        if table_id:
            conditions.append("results.table_id = ?")
            parameters.append(table_id)
        # The IDs of migrated abandoned hands are out of order, so events give the order.
        if cursor := self._database.execute("SELECT seq, id FROM results WHERE id = ?", before_id):
            conditions.append("(results.seq, results.id) < (?, ?)")
            parameters += cursor[0]
        elif before_id:
            conditions.append("results.id < ?")
            parameters.append(before_id)
        rows = self._database.execute(
            f"{_SELECT_ENTRIES} WHERE {' AND '.join(conditions)}"
            f" ORDER BY results.seq DESC, results.id DESC LIMIT {PAGE_SIZE}",
            *parameters,
        )
        return [_decode_entry(row) for row in rows]

    def iterate_entries(self) -> Iterator[HistoryEntry]:
        """Yield all entries, newest first, releasing the database lock between pages."""
        before_id = None
        while page := self.get_page(None, before_id):
            yield from page
            before_id = page[-1].id

    def count_wins(self, table_id: str) -> dict[str, int]:
        """Return the number of hands won at `table_id` in all its matches, by seat ID."""
        win_kinds = ", ".join(f"'{kind}'" for kind in RulingKind if kind.is_win)
        rows = self._database.execute(
            "SELECT player, count(*) FROM results"
            f" WHERE table_id = ? AND ruling IN ({win_kinds}) GROUP BY game, player",
            table_id,
        )
        return {row[0]: row[1] for row in rows}

    def get_standing(self, game_name: str, player: Player) -> Standing:
        condition = "game = ? AND table_id IN (SELECT table_id FROM seats WHERE player_id = ?)"
        standings = self._query_standings(condition, game_name, player.id)
        own_standings = (standing for standing in standings if standing.player == player)
        return next(own_standings, Standing(game_name, player))

    def list_standings(self) -> list[Standing]:
        """Return every player's standing in each game that they played, in rank order."""
        return self._query_standings("TRUE")

    def _query_standings(self, condition: str, *parameters: SqlValue) -> list[Standing]:
        """Aggregate the results that satisfy the SQL `condition`."""
        players: defaultdict[str, dict[str | None, Player]] = defaultdict(dict)
        with self._database.transaction():
            for seat in self._players.list_seats():
                players[seat.table_id][seat.id] = seat.player
            group_rows = self._database.execute(
                "SELECT table_id, game, player, ruling, participants, champion,"
                " group_concat(CAST(at AS INTEGER)), min(seconds), min(word_count)"
                f" FROM results WHERE {condition} GROUP BY 1, 2, 3, 4, 5, 6",
                *parameters,
            )
            word_rows = self._database.execute(
                "SELECT table_id, game, player, longest_word FROM results WHERE id IN ("
                " SELECT (SELECT id FROM results WHERE table_id = won.table_id AND game = won.game"
                "  AND player = won.player AND longest_word IS NOT NULL"
                "  ORDER BY length(longest_word) DESC, id LIMIT 1)"
                f" FROM (SELECT DISTINCT table_id, game, player FROM results WHERE {condition})"
                " AS won) ORDER BY id",
                *parameters,
            )
        return compute_standings(
            (_decode_group(row, players[row["table_id"]]) for row in group_rows),
            (
                (game, players[table_id][seat_id], word)
                for table_id, game, seat_id, word in word_rows
            ),
        )


def _decode_group(row: sqlite3.Row, players: dict[str | None, Player]) -> ResultGroup:
    """Convert a row of aggregates. `players` is keyed by seat ID."""
    _, game, seat_id, ruling, participants, champion, timestamps, min_seconds, min_word_count = row
    return ResultGroup(
        game,
        RulingKind(ruling),
        players.get(seat_id),
        frozenset(players[item] for item in msgspec.json.decode(participants or "[]")),
        players.get(champion),
        msgspec.json.decode(f"[{timestamps}]"),
        min_seconds,
        min_word_count,
    )


def _decode_entry(row: sqlite3.Row) -> HistoryEntry:
    result = replace(msgspec.json.decode(row["result"], type=Result), player=row["player_name"])
    settings = decode_match(row["match"]).settings
    return HistoryEntry(
        row["id"], row["table_id"], row["table_name"], result, row["exhibit"], settings
    )
