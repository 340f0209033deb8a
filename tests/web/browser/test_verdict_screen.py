"""The order, sizes, sound and announcements of the verdict screen on a phone."""

import io

import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MIN_TARGET_PX = 44
COUNT_NOTES_SCRIPT = """
window.noteCount = 0;
OscillatorNode.prototype.start = () => noteCount++;
OscillatorNode.prototype.stop = () => {};
"""


@pytest.fixture
def phone(server, table_path, table_url, open_page):
    server.post_event(table_path, "bananas", player="Ann")
    viewport = {"width": 360, "height": 640}
    return open_page(table_url, is_phone=True, init_script=COUNT_NOTES_SCRIPT, viewport=viewport)


@pytest.fixture
def invalid_phone(phone, sample_directory):
    phone.upload_photo(sample_directory / "rotten-banana.jpg")
    phone.expect_verdict("invalid")
    return phone


def test_verdict_bad_word_and_new_photo_are_above_the_ruling_bar(invalid_phone):
    page, bad_word = invalid_phone.page, invalid_phone.get_button("PEFL: not good")
    ruling_top = page.locator(".ruling").bounding_box()["y"]
    for locator in (page.locator(".verdict"), bad_word, invalid_phone.get_button("New photo")):
        box = locator.bounding_box()
        assert 0 <= box["y"] <= ruling_top - box["height"]
    expect(bad_word.locator("image")).to_have_count(4)
    expect(page.locator("#announcer")).to_have_text("Ann: Not good. PEFL is not in the dictionary.")


def test_long_list_of_good_words_is_collapsed(phone):
    phone.type_grid("CAT ARE TEN")
    expect(phone.page.locator(".good-words summary")).to_have_text("6 good words")
    expect(phone.page.locator(".words .good:visible")).to_have_count(0)
    phone.expand_good_words()
    expect(phone.page.locator(".words .good:visible")).to_have_count(6)


@pytest.mark.parametrize("selector", [".photo g.bad", ".board .tile.bad"])
def test_tap_on_a_small_tile_zooms_before_it_edits(invalid_phone, selector):
    tile = invalid_phone.page.locator(selector).nth(2)
    assert tile.bounding_box()["width"] < MIN_TARGET_PX
    tile.tap()
    expect(invalid_phone.dialog).to_be_hidden()
    expect(tile).to_be_in_viewport(ratio=0.99)
    assert tile.bounding_box()["width"] >= MIN_TARGET_PX
    assert invalid_phone.fits_screen_width()
    tile.tap()
    invalid_phone.dialog.get_by_role("button", name="E", exact=True).click()
    invalid_phone.expect_verdict("valid")


def test_advice_replaces_the_questions_about_a_blurred_photo(
    server, table_path, phone, sample_directory
):
    with Image.open(sample_directory / "two-players.jpg") as image:
        image.filter(ImageFilter.GaussianBlur(5)).save(jpeg := io.BytesIO(), "JPEG")
    server.post_json(f"{table_path}/photo", jpeg.getvalue())
    expect(phone.page.locator(".verdict")).to_contain_text("Hold still")
    expect(phone.page.locator(".question:visible")).to_have_count(0)
    expect(phone.get_button("New photo")).to_contain_class("primary")


def test_rulings_have_an_effect_and_a_sound_that_can_be_muted(invalid_phone):
    page = invalid_phone.page
    invalid_phone.click_buttons("Rotten banana 21 tiles go back")
    expect(page.locator(".ruling-effect")).to_contain_text("Ann is out.")
    expect(page.locator("#announcer")).to_contain_text("Rotten banana: Ann.")
    assert page.evaluate("noteCount") > 0
    page.get_by_label("Sound").uncheck()
    page.reload()
    invalid_phone.click_buttons("Bananas!", "Bob", "Win")
    expect(page.locator(".ruling-effect.win")).to_be_attached()
    assert page.evaluate("noteCount") == 0
