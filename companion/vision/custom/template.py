"""Letter classification by template matching against a tile set's own examples.

Detected tile boxes are slightly inaccurate, and focus and illumination differ between photos.
Each glyph is therefore aligned to its nearest templates with an affine warp, and is scored by
the residual: the fraction of its energy that no warp, blur or illumination gradient explains.
"""

from unicodedata import normalize

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from companion.vision.arrays import FloatArray, ImageArray, IndexArray
from companion.vision.custom.glyphs import (
    CROP_PX,
    compute_stroke_maps,
    crop_center,
    crop_tiles,
    extract_glyphs,
    isolate_glyphs,
    restore_accent,
)
from companion.vision.tiles import TileBoxes

_WINDOW_PX = 34
"""The side of the central window that is compared."""
_MAX_SHIFT_PX = 4
"""The range of the coarse translation search, in each direction."""
_SHIFT_STEP_PX = 2
"""The step of that search."""
_MAX_CANDIDATES = 10
"""Templates that are aligned to each glyph."""
_SEARCH_SIGMA_PX = 1.5
"""The Gaussian blur for selecting candidates."""
_ALIGNMENT_SIGMA_PX = 1.0
"""The Gaussian blur for estimating warps."""
_SCORING_SIGMA_PX = 0.6
"""The Gaussian blur for computing residuals."""

_ALIGNMENT_ITERATIONS = 5
_ALIGNMENT_RIDGE = 0.02
"""Regularizes warps that a letter does not constrain: stretching an I, or rotating an O."""
_MIN_GAIN = 0.2
"""The floor of the fitted stroke contrast, by which each warp update is divided."""
_MAX_UPDATE_PX = 1
"""The largest change to a warp parameter in one iteration."""
_GLYPH_RADIUS_PX = 10
"""A warp's linear terms are expressed as displacements at this radius, about a letter's edge."""
_MAX_DEFORMATION_PX = 2.5
"""The limit of each linear term."""
_DEFORMATION_PENALTY = 0.0005
"""Added to the residual for each squared pixel of the linear terms."""

_RESIDUAL_FLOOR = 0.004
"""The residual that noise leaves in a true match."""
_REJECTION_RESIDUAL = 0.07
"""The residual at which a match is as probable as a glyph that is not in the tile set."""
_ODDS_EXPONENT = 8
"""The odds of a class fall with this power of its residual."""

_MAX_ACCENT_CANDIDATE_RESIDUAL = 0.25
"""An accented candidate below this residual is scored again with the accent region restored."""
_MAX_ACCENT_RESIDUAL_RATIO = 0.6
"""It wins if its residual is then below this fraction of the best candidate's."""
_ACCENT_WINNER_RATIO = 0.95
"""The winner is assigned this fraction of the best candidate's original residual."""

_WINDOW_Y, _WINDOW_X = (
    np.indices((_WINDOW_PX, _WINDOW_PX), np.float32).reshape(2, -1) - (_WINDOW_PX - 1) / 2
)
_AFFINE_TERMS = np.stack(
    [_WINDOW_X / _GLYPH_RADIUS_PX, _WINDOW_Y / _GLYPH_RADIUS_PX, np.ones_like(_WINDOW_X)]
)
"""(3, pixels). A (2, 3) warp times this matrix is the displacement of each window pixel."""


class TemplateClassifier:
    """A LetterClassifier whose templates are the upright `crops`, labeled by `letters`.

    Each crop gives four templates, with the class `4 * index in alphabet + quarter turns`.
    """

    def __init__(self, crops: ImageArray, letters: str, alphabet: str) -> None:
        glyphs = extract_glyphs(crops)
        rotated_glyphs = np.stack([np.rot90(glyphs, -turns, (1, 2)) for turns in range(4)], 1)
        templates = rotated_glyphs.reshape(-1, CROP_PX, CROP_PX)
        self._alphabet = alphabet
        self._template_classes = np.array(
            [4 * alphabet.index(letter) + turns for letter in letters for turns in range(4)]
        )
        self._is_accented = np.array([len(normalize("NFD", letter)) > 1 for letter in alphabet])
        search_templates = _blur_images(templates, _SEARCH_SIGMA_PX)
        self._search_vectors = _normalize_rows(_flatten_windows(search_templates))
        self._search_bases = _orthonormalize_terms(_compute_warp_terms(search_templates))
        self._warp_solvers = _build_warp_solvers(_blur_images(templates, _ALIGNMENT_SIGMA_PX))
        self._appearance_bases = _orthonormalize_terms(
            _compute_appearance_terms(_blur_images(templates, _SCORING_SIGMA_PX))
        )

    def __call__(self, gray: ImageArray, tiles: TileBoxes) -> FloatArray:
        """Return the (N, letters, 4) probability of each letter and rotation for `tiles`."""
        stroke_maps = compute_stroke_maps(crop_tiles(gray, tiles))
        glyphs = isolate_glyphs(stroke_maps)
        residuals = np.ones((len(tiles), 4 * len(self._alphabet)))
        for tile_index, (glyph, stroke_map) in enumerate(zip(glyphs, stroke_maps, strict=True)):
            classes, candidate_residuals = self._match_glyph(glyph, stroke_map)
            residuals[tile_index, classes] = candidate_residuals
        ratios = (_REJECTION_RESIDUAL + _RESIDUAL_FLOOR) / (residuals + _RESIDUAL_FLOOR)
        odds = ratios**_ODDS_EXPONENT
        probabilities: FloatArray = odds / (odds.sum(1, keepdims=True) + 1)
        return probabilities.reshape(len(tiles), -1, 4)

    def _match_glyph(
        self, glyph: FloatArray, stroke_map: FloatArray
    ) -> tuple[IndexArray, FloatArray]:
        """Return the candidate classes for `glyph`, and the residual of each."""
        template_indices, shifts = self._select_candidates(glyph)
        classes = self._template_classes[template_indices]
        residuals = self._compute_residuals(glyph, template_indices, shifts)
        best_index = residuals.argmin()
        # An accent that touches the tile's edge is erased with it, so that Й matches И exactly.
        is_close = residuals < _MAX_ACCENT_CANDIDATE_RESIDUAL
        for index in np.flatnonzero(self._is_accented[classes // 4] & is_close):
            pair = np.array([index, best_index])
            accented_residual, best_residual = self._compute_residuals(
                restore_accent(glyph, stroke_map, classes[index]),
                template_indices[pair],
                shifts[pair],
            )
            max_residual = min(_MAX_ACCENT_RESIDUAL_RATIO * best_residual, _REJECTION_RESIDUAL)
            if accented_residual < max_residual:
                residuals[index] = _ACCENT_WINNER_RATIO * residuals[best_index]
        return classes, residuals

    def _select_candidates(self, glyph: FloatArray) -> tuple[IndexArray, FloatArray]:
        """Return the templates nearest to `glyph`, one per class, and each one's (x, y) shift."""
        blurred = cv2.GaussianBlur(glyph, (0, 0), _SEARCH_SIGMA_PX)
        search_area = crop_center(blurred, _WINDOW_PX + 2 * _MAX_SHIFT_PX)
        windows = sliding_window_view(search_area, (_WINDOW_PX, _WINDOW_PX))
        windows = windows[::_SHIFT_STEP_PX, ::_SHIFT_STEP_PX]
        vectors = _normalize_rows(windows.reshape(-1, _WINDOW_PX**2))
        best_windows = (self._search_vectors @ vectors.T).argmax(1)
        ranking = np.argsort(-_compute_projected_energy(vectors[best_windows], self._search_bases))
        best_rank_per_class = np.unique(self._template_classes[ranking], return_index=True)[1]
        template_indices = ranking[np.sort(best_rank_per_class)[:_MAX_CANDIDATES]]
        y, x = np.unravel_index(best_windows[template_indices], windows.shape[:2])
        return template_indices, np.column_stack([x, y]) * _SHIFT_STEP_PX - _MAX_SHIFT_PX

    def _compute_residuals(
        self, glyph: FloatArray, template_indices: IndexArray, shifts: FloatArray
    ) -> FloatArray:
        """Align `glyph` to each template, starting from `shifts`, and return the residuals."""
        warps = self._estimate_warps(glyph, template_indices, shifts)
        blurred = cv2.GaussianBlur(glyph, (0, 0), _SCORING_SIGMA_PX)
        vectors = _normalize_rows(_sample_warped_windows(blurred, warps))
        energies = _compute_projected_energy(vectors, self._appearance_bases[template_indices])
        penalties = _DEFORMATION_PENALTY * (warps[:, :, :2] ** 2).sum((1, 2))
        residuals: FloatArray = 1 - energies + penalties
        return residuals

    def _estimate_warps(
        self, glyph: FloatArray, template_indices: IndexArray, shifts: FloatArray
    ) -> FloatArray:
        """Return a (2, 3) affine warp of `glyph` for each template, by Gauss-Newton iteration."""
        warps = np.zeros((len(template_indices), 2, 3), np.float32)
        warps[:, :, 2] = shifts
        blurred = cv2.GaussianBlur(glyph, (0, 0), _ALIGNMENT_SIGMA_PX)
        solvers = self._warp_solvers[template_indices]
        for _ in range(_ALIGNMENT_ITERATIONS):
            coefficients = (solvers @ _sample_warped_windows(blurred, warps)[..., None])[..., 0]
            updates = coefficients[:, 1:] / coefficients[:, :1].clip(_MIN_GAIN)
            warps -= updates.reshape(-1, 2, 3).clip(-_MAX_UPDATE_PX, _MAX_UPDATE_PX)
            warps[:, :, :2] = warps[:, :, :2].clip(-_MAX_DEFORMATION_PX, _MAX_DEFORMATION_PX)
        return warps


def _blur_images(images: FloatArray, sigma: float) -> FloatArray:
    return np.array([cv2.GaussianBlur(image, (0, 0), sigma) for image in images])


def _flatten_windows(images: FloatArray) -> FloatArray:
    """Return the central window of each of `images`, as (N, pixels)."""
    return crop_center(images, _WINDOW_PX).reshape(len(images), -1)


def _normalize_rows(rows: FloatArray) -> FloatArray:
    unit_rows: FloatArray = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return unit_rows


def _sample_warped_windows(image: FloatArray, warps: FloatArray) -> FloatArray:
    """Return the central window of `image` under each of `warps`, as (warps, pixels)."""
    coordinates = warps @ _AFFINE_TERMS + np.stack([_WINDOW_X, _WINDOW_Y]) + (CROP_PX - 1) / 2
    x, y = coordinates.transpose(1, 0, 2)
    return cv2.remap(image, x.copy(), y.copy(), cv2.INTER_LINEAR)


def _compute_warp_terms(templates: FloatArray) -> list[FloatArray]:
    """Return the windows of `templates`, then their derivatives by the six warp parameters."""
    derivatives = (
        _flatten_windows(gradient) * term
        for gradient in np.gradient(templates, axis=(2, 1))
        for term in _AFFINE_TERMS
    )
    return [_flatten_windows(templates), *derivatives]


def _build_warp_solvers(templates: FloatArray) -> FloatArray:
    """Return (N, 7, pixels) least-squares matrices that map a window to a gain and a warp."""
    terms = np.stack(_compute_warp_terms(templates), 1)
    ridge = np.eye(7, dtype=np.float32) * _ALIGNMENT_RIDGE
    solvers: FloatArray = np.linalg.solve(terms @ terms.mT + ridge, terms)
    return solvers


def _compute_appearance_terms(templates: FloatArray) -> list[FloatArray]:
    """Return terms that span `templates` under changes of focus, stroke weight and lighting."""
    x_gradient, y_gradient = np.gradient(templates, axis=(2, 1))
    second_derivatives = *np.gradient(x_gradient, axis=(2, 1)), np.gradient(y_gradient, axis=1)
    variants = [*second_derivatives, templates**2, _blur_images(templates, _SEARCH_SIGMA_PX)]
    illumination_terms = (_flatten_windows(templates) * term for term in _AFFINE_TERMS)
    return [*map(_flatten_windows, variants), *illumination_terms]


def _orthonormalize_terms(terms: list[FloatArray]) -> FloatArray:
    """Return an orthonormal basis of `terms` for each template, as (N, pixels, terms)."""
    return np.linalg.qr(np.stack(terms, 2)).Q


def _compute_projected_energy(vectors: FloatArray, bases: FloatArray) -> FloatArray:
    """Return the squared norm of each of `vectors` projected onto its own one of `bases`."""
    energies: FloatArray = ((vectors[:, None] @ bases) ** 2).sum((1, 2))
    return energies
