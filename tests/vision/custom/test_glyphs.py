import numpy as np
import pytest

from companion.vision.custom.glyphs import CROP_PX, extract_glyphs

STEM = np.s_[18:32, 22:26]
ACCENT = np.s_[11:14, 21:27]
POINT_VALUE = np.s_[36:39, 36:39]
TILE_EDGE = np.s_[:, 7:9]


def draw_mask(*regions):
    mask = np.zeros((CROP_PX, CROP_PX), bool)
    for region in regions:
        mask[region] = True
    return mask


@pytest.mark.parametrize(("ink_level", "face_level"), [(30, 220), (220, 30), (180, 220)])
def test_letter_and_accent_are_kept_at_any_polarity_and_contrast(ink_level, face_level):
    strokes = draw_mask(STEM, ACCENT, POINT_VALUE, TILE_EDGE)
    [glyph] = extract_glyphs(np.where(strokes, ink_level, face_level).astype(np.uint8)[None])
    assert np.array_equal(glyph > 0.5, draw_mask(STEM, ACCENT))


def test_shadow_edge_is_not_a_stroke():
    # Polarity is decided by the majority of crops, so only the first has a shadow.
    crops = np.where([draw_mask(STEM)] * 3, 30, 220).astype(np.uint8)
    crops[0, 24:] //= 2
    glyph = extract_glyphs(crops)[0]
    assert np.array_equal(glyph > 0.5, draw_mask(STEM))
