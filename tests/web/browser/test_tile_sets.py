"""Enrolling and selecting a letter classifier, with the real models on rendered photos."""

import pytest
from playwright.sync_api import expect

from companion.rules.edition import ENGLISH
from tests.rendered import needs_tesseract, render_enrollment_rows, render_grids, save_scene

pytestmark = pytest.mark.slow


def get_letter_select(driver, tile_number):
    return driver.dialog.get_by_label(f"Letter of tile {tile_number}", exact=True)


def call_with_photo(driver, photo_path):
    driver.click_buttons("Set the table", "Split", "Bananas!", "Ana")
    driver.upload_photo(photo_path, "Choose a photo")


def test_enrolled_tile_set_reads_a_call(laptop, tmp_path):
    alphabet_path = save_scene(
        render_enrollment_rows(ENGLISH.alphabet, turns={"R": 1}), tmp_path / "alphabet.jpg"
    )
    laptop.enter_players("Ana", "Ben")
    laptop.expand_advanced_settings()
    laptop.click_buttons("Teach")
    laptop.dialog.get_by_label("Choose the photo").set_input_files(alphabet_path)
    expect(get_letter_select(laptop, 18)).to_have_value("R")

    # Swap the labels A and U, so that reading CATS as CUTS proves that this tile set was used.
    get_letter_select(laptop, 1).select_option("U")
    laptop.expect_text("No tile is named A.")
    expect(laptop.get_button("Save the set")).to_be_disabled()
    laptop.click_buttons("Close", "Teach")
    get_letter_select(laptop, 21).select_option("A")
    laptop.click_buttons("Turn tile 19", "Turn tile 19")
    laptop.dialog.get_by_label("Name of this set").fill("<b>Ours</b>")
    laptop.click_buttons("Save the set")
    expect(laptop.page.get_by_role("combobox", name="Reader")).to_have_value("<b>Ours</b>")

    call_with_photo(laptop, save_scene(render_grids("CATS ..E. ..N."), tmp_path / "hand.jpg"))
    laptop.expect_verdict("valid")
    laptop.expect_text("CUTS")
    laptop.expect_text("Reader: <b>Ours</b>")
    laptop.click_buttons("Win")
    laptop.expect_text("Ana wins the hand")


def test_deleted_tile_set_is_not_listed(laptop, server, run_companion, tmp_path):
    alphabet_path = save_scene(render_enrollment_rows(ENGLISH.alphabet), tmp_path / "alphabet.jpg")
    run_companion(
        "calibrate", alphabet_path, "--name", "Ours", "--yes", "--data", server.data_directory
    )
    laptop.page.reload()
    laptop.expand_advanced_settings()
    laptop.select_option("Reader", "Ours (english)")
    laptop.click_buttons("Teach", "Forget Ours", "Forget it")
    reader_select = laptop.page.get_by_role("combobox", name="Reader")
    expect(reader_select.get_by_role("option")).to_have_text(["Built in", "Tesseract"])
    expect(reader_select).to_have_value("built-in")


@needs_tesseract
def test_tesseract_reads_a_call(laptop, tmp_path):
    laptop.enter_players("Ana", "Ben")
    laptop.expand_advanced_settings()
    laptop.select_option("Reader", "Tesseract")
    laptop.page.get_by_label("Tesseract's language").fill("xyz")
    laptop.click_buttons("Set the table")
    laptop.expect_text("Tesseract lacks the language xyz")
    laptop.page.get_by_label("Tesseract's language").fill("eng")
    call_with_photo(laptop, save_scene(render_grids("CATS ..E. ..N."), tmp_path / "hand.jpg"))
    laptop.expect_verdict("valid")
    expect(laptop.get_button("CATS: good")).to_be_visible()
    laptop.expect_text("Reader: tesseract:eng")
