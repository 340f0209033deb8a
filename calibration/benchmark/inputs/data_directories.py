"""Data directories that hold one table with completed hands and one active hand."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration.benchmark.inputs.cache import get_cached_directory
from calibration.benchmark.inputs.photos import SMALL_JPEG
from companion.rules.edition import ENGLISH
from companion.rules.events import Event, EventType
from companion.rules.game import BANANAGRAMS
from companion.rules.match import Match
from companion.rules.settings import MatchSettings
from companion.rules.typed_grid import parse_typed_grid
from companion.services.game import GameService
from companion.store.database import Database

PLAYERS = ("A", "B", "C", "D")


@contextmanager
def create_data_directory(hand_count: int = 0) -> Iterator[Path]:
    """Yield a temporary data directory with `hand_count` completed hands, or an empty one for 0."""
    template_directory = get_cached_directory(
        f"{hand_count}-hands",
        lambda directory: _record_hands(directory, hand_count) if hand_count else None,
    )
    # The system's temporary directory may be in RAM, which would hide the cost of disk writes.
    with TemporaryDirectory(dir=template_directory.parent) as temporary_directory:
        yield shutil.copytree(template_directory, Path(temporary_directory) / "data")


def _record_hands(data_directory: Path, hand_count: int) -> None:
    reading = parse_typed_grid("\n".join(SMALL_JPEG.rows), ENGLISH)
    with closing(Database(data_directory)) as database, database.transaction():
        games = GameService(database)
        table_id = games.create_table(Match.create(MatchSettings(BANANAGRAMS), PLAYERS)).id
        for hand_index in range(hand_count):
            player = PLAYERS[hand_index % len(PLAYERS)]
            games.record_event(table_id, Event(EventType.SPLIT))
            games.record_event(table_id, Event(EventType.BANANAS, player=player))
            games.submit_reading(table_id, Event(EventType.SHOW), reading)
            games.record_event(table_id, Event(EventType.WIN))
        games.record_event(table_id, Event(EventType.SPLIT))
