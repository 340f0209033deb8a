"""Whose grid is judged, in simulated games at rendered tables of two to four players.

Each table is rendered and read three times. Its games replay those readings through the camera
worker and the game service, with random marked areas, callers, answers and rulings. Some calls
see a single grid, which may be another player's, and may precede any view of the other grids.
"""

import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import override

import numpy as np

from calibration.evaluate.grids import generate_valid_grid, misspell_grid
from calibration.evaluate.live.clips import fit_720p_camera
from calibration.render import layouts
from calibration.render.pieces import Piece
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, render_scene
from companion.live.analyzer import LiveAnalyzer, StableReading, WaitReason
from companion.live.camera_config import Area, CameraConfig
from companion.live.sources import Frame
from companion.rules.corrections import Correction, CorrectionType
from companion.rules.edition import ENGLISH
from companion.rules.events import Event, EventType
from companion.rules.game import BANANAGRAMS
from companion.rules.grid import Grid
from companion.rules.match import Match
from companion.rules.reading import GridReading, Reading
from companion.rules.settings import MatchSettings
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import Outcome
from companion.services.camera_status import CameraStatusPublisher
from companion.services.camera_worker import CameraWorker
from companion.services.game import GameService
from companion.store.database import Database
from companion.vision.arrays import FloatArray
from companion.vision.photo import Photo
from companion.vision.pipeline import read_photo

GAMES_PER_TABLE = 8
CALLS_PER_GAME = 6
WRONG_GRID = "selected another player's grid"
_PLAYERS = "Ann", "Bob", "Cy", "Di"
_SINGLE_GRID_PROBABILITY = 0.3
_TILE_PX = 26
_MAX_GRID_SIDE = 7
_BLANK_FRAME = Frame(0, np.zeros((18, 32, 3), np.uint8))


@dataclass(frozen=True)
class _View:
    """A reading, with the true center and owner of each tile."""

    reading: Reading
    centers: FloatArray
    owners: Sequence[str]
    disconnected_player: str | None
    """The player whose tiles are in two groups."""

    def get_owner(self, grid: GridReading) -> str:
        first_center = np.mean(next(iter(grid.outlines.values())), axis=0)
        return self.owners[int(np.linalg.norm(self.centers - first_center, axis=1).argmin())]

    def isolate_grid(self, grid: GridReading) -> _View:
        """Return a copy in which `grid` is all that was read, as if the rest were out of view."""
        return replace(self, reading=Reading((grid,)))


class _ReplayAnalyzer(LiveAnalyzer):
    reading = Reading()

    @override
    def process_frame(self, frame: Frame, *, should_track: bool = True) -> None:
        """Do nothing: `reading` replaces the analysis."""

    @override
    def read_grids(self, *, should_wait: bool = True) -> StableReading:
        return StableReading(self.reading, _BLANK_FRAME.image)

    @override
    def count_bunch(self, *, should_wait: bool = True) -> WaitReason:
        return WaitReason.MOVING


def evaluate_table(seed: int) -> Counter[str]:
    """Play GAMES_PER_TABLE games at one table, and return the count of each result."""
    rng = SceneRandom(f"seats {seed}")
    players = _PLAYERS[: 2 + seed % 3]
    views, results = _render_views(rng, players), Counter[str]()
    with tempfile.TemporaryDirectory() as directory, closing(Database(Path(directory))) as database:
        for _ in range(GAMES_PER_TABLE):
            results.update(_SimulatedGame(rng, GameService(database), players, views).play_calls())
    return results


def _render_views(rng: SceneRandom, players: Sequence[str]) -> list[_View]:
    """Return three views: every grid, new grids with a detached word, and one grid absent."""
    config = replace(
        SceneConfig.sample_held_out(rng),
        tile_px=_TILE_PX,
        elevation=rng.uniform(55, 90),
        bearing=rng.choice((0, np.pi)) + rng.gauss(0, 0.1),
    )
    seat_centers = rng.sample([(-1, -0.8), (1, -0.8), (-1, 0.8), (1, 0.8)], len(players))
    seats = dict(zip(players, np.array(seat_centers) * rng.uniform(7, 8.5), strict=True))

    def place_grid(player: str, grid: Grid, center: FloatArray) -> list[tuple[str, Piece]]:
        angle = rng.choice((0, np.pi)) + rng.gauss(0, 0.1)
        poses = layouts.sample_grid_poses(rng, list(grid.letters), np.zeros(2), angle, 0.3)
        offset = center - np.mean([pose.center for pose in poses], axis=0)
        return [
            (player, config.tile_set.make_tile(letter, replace(pose, center=pose.center + offset)))
            for letter, pose in zip(grid.letters.values(), poses, strict=True)
        ]

    def place_grids(owners: Iterable[str]) -> list[tuple[str, Piece]]:
        return [
            tile
            for player in owners
            for tile in place_grid(player, _sample_grid(rng), seats[player] + rng.sample_point(1))
        ]

    disconnected_player = rng.choice(players)
    second_hand = place_grids(players)
    own_centers = [piece.pose.center for name, piece in second_hand if name == disconnected_player]
    seat_x, seat_y = seats[disconnected_player]
    word_x = np.sign(seat_x) * (np.abs(own_centers)[:, 0].max() + rng.uniform(3, 6))
    second_hand += place_grid(
        disconnected_player, Grid.from_rows(["DOG"]), np.array([word_x, seat_y])
    )
    hands = place_grids(players), second_hand, place_grids(rng.sample(players, len(players) - 1))
    config, camera = fit_720p_camera(rng, config, [piece for hand in hands for _, piece in hand])
    views = []
    for hand in hands:
        scene = render_scene(rng, config, [piece for _, piece in hand], camera)
        views.append(
            _View(
                read_photo(Photo.from_array(scene.image), ENGLISH),
                scene.tiles.centers / (camera.width, camera.height),
                [player for player, _ in hand],
                disconnected_player if hand is second_hand else None,
            )
        )
    return views


def _sample_grid(rng: SceneRandom) -> Grid:
    while True:
        grid = generate_valid_grid(rng, rng.randrange(8, 15))
        if np.max(list(grid.letters)) < _MAX_GRID_SIDE:
            return misspell_grid(rng, grid) if rng.sample_bool(0.4) else grid


class _SimulatedGame:
    def __init__(
        self, rng: SceneRandom, games: GameService, players: Sequence[str], views: list[_View]
    ) -> None:
        self._rng, self._games, self._players, self._views = rng, games, players, views
        self._settings = MatchSettings(BANANAGRAMS)
        self._table_id = games.create_table(Match.create(self._settings, players)).id
        areas = {player: self._sample_area(player) for player in players if rng.sample_bool(0.3)}
        self._analyzer = _ReplayAnalyzer(ENGLISH, config=CameraConfig(players=frozendict(areas)))
        self._worker = CameraWorker(
            games,
            CameraStatusPublisher(games.event_bus),
            self._analyzer,
            table_id=self._table_id,
            camera_name="Replay",
            save_config=lambda _: None,
        )

    def play_calls(self) -> list[str]:
        """Return the result of each call. The camera sees nothing before the first."""
        self._record_event(EventType.SPLIT)
        return [self._play_call() for _ in range(CALLS_PER_GAME)]

    def _sample_view(self) -> _View:
        rng, complete_view = self._rng, self._views[0]
        if complete_view.reading.grids and rng.sample_bool(_SINGLE_GRID_PROBABILITY):
            return complete_view.isolate_grid(rng.choice(complete_view.reading.grids))
        return rng.choice(self._views)

    def _play_call(self) -> str:
        rng = self._rng
        player, view = rng.choice(self._players), self._sample_view()
        self._record_event(EventType.BANANAS, player)
        self._show_view(view)
        if (submission_id := self._get_submission_id()) is None:
            self._record_event(EventType.RESUME)
            return "no grid was read"
        submission = self._games.submissions.get(submission_id).submission
        owners = [view.get_owner(grid) for grid in submission.reading.grids]
        result = self._classify_result(submission, owners, player, view)
        wrong_indices = [index for index, owner in enumerate(owners) if owner != player]
        if wrong_indices and rng.sample_bool(0.25):
            self._correct_reading(CorrectionType.CHOOSE_GRID, rng.choice(wrong_indices))
            self._record_event(EventType.UNDO)
        is_answered = player in owners and rng.sample_bool(0.8)
        if is_answered and submission.caller != owners.index(player):
            self._correct_reading(CorrectionType.CHOOSE_GRID, owners.index(player))
        if len(owners) == 1 and player not in owners and rng.sample_bool(0.8):
            self._correct_reading(CorrectionType.REMOVE_GRID, 0)
        if is_answered and rng.sample_bool(0.5):
            self._record_event(EventType.WIN)
            self._record_event(EventType.SPLIT)
        else:
            self._record_event(EventType.RESUME)
        return result

    def _classify_result(
        self, submission: SubmittedReading, owners: list[str], player: str, view: _View
    ) -> str:
        outcome = self._games.compute_verdict(submission, self._settings).outcome
        if outcome is Outcome.UNSURE and submission.is_owner_ambiguous(BANANAGRAMS):
            if len(owners) > 1:
                return "asked which of several grids is the caller's"
            owner = "the caller's" if owners == [player] else "another player's"
            return f"asked about a single grid, which was {owner}"
        if owners[submission.caller or 0] != player:
            return WRONG_GRID
        if outcome is Outcome.VALID and player == view.disconnected_player:
            return "valid, although the caller's tiles are in two groups"
        return f"selected the caller's grid, {'alone' if len(owners) == 1 else 'among several'}"

    def _sample_area(self, player: str) -> Area:
        view = self._views[0]
        centers = view.centers[np.array(view.owners) == player]
        margin = self._rng.uniform(0.02, 0.07)
        return Area(*np.clip([*centers.min(0) - margin, *centers.max(0) + margin], 0, 1).tolist())

    def _show_view(self, view: _View) -> None:
        self._analyzer.reading = view.reading
        self._worker.process_frame(_BLANK_FRAME)

    def _get_submission_id(self) -> int | None:
        hand = self._games.tables.get(self._table_id).match.get_active_hand()
        return hand.get_call(None).submission_id

    def _correct_reading(self, correction_type: CorrectionType, grid_index: int) -> None:
        event = Event(EventType.SHOW, submission_id=self._get_submission_id())
        correction = Correction(correction_type, grid_index)
        self._games.correct_reading(self._table_id, event, lambda: correction)

    def _record_event(self, event_type: EventType, player: str | None = None) -> None:
        self._games.record_event(self._table_id, Event(event_type, player=player))
