"""The game service: records a table's events. A change commits before it is published."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import replace

from companion.errors import ConflictError
from companion.rules.corrections import Correction, apply_correction
from companion.rules.event_descriptions import describe_event, describe_stale_event
from companion.rules.events import Event, EventType
from companion.rules.match import Match
from companion.rules.player_names import validate_player_name
from companion.rules.reading import Reading
from companion.rules.results import list_results
from companion.rules.settings import MatchSettings
from companion.rules.staleness import is_stale
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import Verdict, compute_verdict
from companion.services.event_bus import SCOREBOARD_TOPIC, EventBus
from companion.services.players import PlayerService, resolve_player_name
from companion.services.scoreboard import Scoreboard, build_scoreboard
from companion.store.database import Database
from companion.store.history import HistoryRepository
from companion.store.submissions import StoredImage, SubmissionRepository
from companion.store.tables import Table, TableRepository
from companion.store.word_lists import WordListRepository
lazy from companion.live.bunch_count import BunchCount

type GridLoader = Callable[[MatchSettings], tuple[Reading | SubmittedReading, StoredImage | None]]


class GameService:
    """Other code may read through the public repositories, but changes tables only by methods."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.tables = TableRepository(database)
        self.submissions = SubmissionRepository(database)
        self.history = HistoryRepository(database)
        self.word_lists = WordListRepository(database)
        self.event_bus = EventBus()
        self.players = PlayerService(database, self.event_bus)

    def compute_verdict(
        self, submission: SubmittedReading, settings: MatchSettings, held_count: int | None = None
    ) -> Verdict:
        dictionary = self.word_lists.load_dictionary(settings)
        return compute_verdict(
            submission.reading,
            dictionary,
            caller=submission.caller,
            game=settings.game,
            held_count=held_count,
            owner_question=submission.owner_question,
        )

    def get_scoreboard(self) -> Scoreboard:
        with self._database.transaction():
            return build_scoreboard(self.tables.list_active(), self.history)

    def is_undo_host_only(self, table: Table) -> bool:
        """Return whether the undoable event precedes both the current hand and the last ruling."""
        entry = table.timeline.undoable_entry
        return bool(entry and entry.sequence_number < self.tables.get_guest_undo_limit(table.id))

    def create_table(self, match: Match) -> Table:
        """Store a table for `match`. Raise InvalidInputError if it has no usable dictionary."""
        self.word_lists.load_dictionary(match.settings)
        with self._database.lock:
            # The list may have been deleted while it was being parsed.
            self.word_lists.get(match.settings.dictionary)
            table = self.tables.create(match)
        self.event_bus.publish(SCOREBOARD_TOPIC)
        return table

    def record_event(
        self, table_id: str, event: Event, *, is_host: bool = True, affects_scoreboard: bool = True
    ) -> None:
        """Apply `event` to the table, unless an event with its ID is already logged.

        Without `is_host`, an undo is limited to the current hand and the last ruling.
        """
        with self._modify_table(table_id, affects_scoreboard=affects_scoreboard) as table:
            event = resolve_player_name(table, event)
            if not self._should_apply_event(table, event):
                return
            match event:
                case Event(type=EventType.UNDO):
                    self._undo_last_event(table, event, is_host=is_host)
                case Event(type=EventType.RENAME, name=str(name)) if (
                    event.player in table.match.players
                ):
                    seat = table.get_seat(event.player)
                    event = replace(
                        event, previous_name=seat.name, previous_player_id=seat.player.id
                    )
                    self._append_event(table, event)
                    self.players.rename_seat(seat, name)
                case Event(type=EventType.JOIN, player=str(name)):
                    validate_player_name(name)
                    self._append_event(table, event)
                case _:
                    self._append_event(table, event)

    def record_photo_count(self, table_id: str, event: Event, count: BunchCount) -> bool:
        """Record the SET_BUNCH `event` if `count` is exact and positive, and return whether so."""
        if not (count.is_exact and count.tile_count):
            return False
        self.record_event(table_id, replace(event, tile_count=count.tile_count))
        return True

    def submit_grid(self, table_id: str, event: Event, load_grid: GridLoader) -> None:
        """Attach the result of `load_grid` to the open call of `event.player`.

        `load_grid` runs outside any transaction, and not at all for a retry or with no open call.
        """
        with self._database.transaction():
            table = self.tables.get(table_id)
            match, event = table.match, resolve_player_name(table, event)
            if not self._should_apply_event(table, event):
                return
        # The open call may change during `load_grid`, so its player and hand are fixed first.
        player = match.get_active_hand().get_call(event.player).player
        event = replace(event, player=player, hand_number=event.hand_number or match.hand_count)
        self.submit_reading(table_id, event, *load_grid(match.settings))

    def submit_reading(
        self,
        table_id: str,
        event: Event,
        reading: Reading | SubmittedReading,
        image: StoredImage | None = None,
    ) -> int | None:
        """Attach `reading` to the open call of `event.player`. Return the ID of `image`, if any."""
        submission = SubmittedReading(reading) if isinstance(reading, Reading) else reading
        with self._modify_table(table_id) as table:
            if not self._should_apply_event(table, event):
                return None
            image_id = self.submissions.add_image(table_id, image) if image else None
            self._append_submission(table, event, submission, image_id)
            return image_id

    def correct_reading(
        self, table_id: str, event: Event, get_correction: Callable[[], Correction]
    ) -> None:
        """Correct the submission `event.submission_id`, which must be the open call's latest.

        `get_correction` runs after that check, so a conflict takes precedence over its errors.
        """
        with self._modify_table(table_id) as table:
            event = resolve_player_name(table, event)
            if not self._should_apply_event(table, event):
                return
            submission_id = table.match.get_active_hand().get_call(event.player).submission_id
            if submission_id is None or submission_id != event.submission_id:
                raise ConflictError("The grid has just changed on another screen. Look again.")
            stored = self.submissions.get(submission_id)
            settings = table.match.settings
            corrected = apply_correction(
                stored.submission,
                get_correction(),
                settings.edition,
                allows_wild_tiles=settings.allows_wild_tiles,
            )
            self._append_submission(table, event, corrected, stored.image_id)

    def archive_table(self, table_id: str) -> None:
        """Remove the table from the scoreboard until its next event."""
        with self._modify_table(table_id):
            self.tables.archive(table_id)

    def renew_token(self, table_id: str) -> None:
        """Revoke the table's link, and give it a new one."""
        with self._modify_table(table_id):
            self.tables.renew_token(table_id)

    @contextmanager
    def _modify_table(self, table_id: str, *, affects_scoreboard: bool = True) -> Iterator[Table]:
        """Yield the table inside a transaction, and publish the change after the commit."""
        # Parsing a long word list takes seconds, so it is cached before the lock is acquired.
        self.word_lists.load_dictionary(self.tables.get(table_id).match.settings)
        with self._database.transaction():
            yield self.tables.get(table_id)
        self.event_bus.publish(table_id, *([SCOREBOARD_TOPIC] if affects_scoreboard else []))

    def _should_apply_event(self, table: Table, event: Event) -> bool:
        """Return False if `event` is a retry. Raise ConflictError if it is stale."""
        if self.tables.has_event(table.id, event.id):
            return False
        if event.seen_version not in (None, table.version):
            self._check_version(table, event)
        if event.hand_number not in (None, table.match.hand_count):
            raise ConflictError("That tap was not counted: the table has moved on to another hand.")
        return True

    def _check_version(self, table: Table, event: Event) -> None:
        """Raise ConflictError if what `event` refers to has changed since its `seen_version`."""
        version = event.seen_version or 0
        if version > table.version:
            raise ConflictError(f"version must be at most {table.version}; got {version}.")
        unseen_entries = self.tables.list_events_after(table, version)
        seen_timeline = self.tables.get_past_timeline(table, version)
        if is_stale(event, seen_timeline, table.timeline, unseen_entries):
            raise ConflictError(describe_stale_event(unseen_entries, table.match.settings.game))

    def _undo_last_event(self, table: Table, undo_event: Event, *, is_host: bool) -> None:
        if (entry := table.timeline.undoable_entry) is None:
            raise ConflictError("There is nothing to undo.")
        if not is_host and self.is_undo_host_only(table):
            description = describe_event(entry.event, table.match.settings.game)
            raise ConflictError(f"Only the host can undo further back ({description}).")
        self.history.delete_event_results(entry.sequence_number)
        self.tables.revert_event(table.id, entry.sequence_number, undo_event)
        if entry.event.type is EventType.RENAME:
            self.players.revert_seat_rename(table.get_seat(entry.event.player), entry.event)

    def _append_submission(
        self, table: Table, event: Event, submission: SubmittedReading, image_id: int | None
    ) -> None:
        show_event = replace(
            event,
            type=EventType.SHOW,
            submission_id=self.submissions.add(table.id, submission, image_id),
            tile_count=submission.caller_tile_count,
        )
        self._append_event(table, show_event)

    def _append_event(self, table: Table, event: Event) -> None:
        """Log `event`, and add a history entry for each ruling that it causes."""
        sequence_number, match = self.tables.append_event(table, event)
        if not table.match.has_active_hand:
            return
        results = list_results(event, hand := table.match.get_active_hand(), match)
        for index, (result, submission_id) in enumerate(results):
            if submission_id and result.player:
                submission = self.submissions.get(submission_id).submission
                held_count = hand.get_exact_held_count(result.player)
                result = replace(result, held_count=held_count)
                if not submission.is_owner_ambiguous(match.settings.game):
                    result = result.with_verdict(self.compute_verdict(submission, match.settings))
            ends_hand = not match.has_active_hand and index == len(results) - 1
            self.history.add_result(
                table, sequence_number, result, submission_id, match, ends_hand=ends_hand
            )
