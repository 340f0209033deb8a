"""A full match on a laptop and two phones, with the real models on the sample photos."""

import re

import pytest
from playwright.sync_api import expect

from calibration.browsing import PHONE_HOST

pytestmark = pytest.mark.slow


def test_match_stays_synchronized_across_pages_and_server_restart(
    server, laptop, open_page, sample_directory
):
    laptop.create_table("Ana", "Ben", "Cy", match="First to 2 wins")
    laptop.expect_text("Take 21 tiles each.")
    ana, ben = (open_page(laptop.get_invitation_url(), is_phone=True) for _ in range(2))
    assert ana.page.evaluate("[location.hostname, isSecureContext]") == [PHONE_HOST, False]

    def expect_bunch_count_on_all_pages(tile_count):
        for driver in (laptop, ana, ben):
            driver.expect_bunch_count(tile_count)

    ana.click_buttons("Split")
    expect_bunch_count_on_all_pages(81)
    ana.click_buttons("Peel", "Peel")
    expect_bunch_count_on_all_pages(75)
    laptop.page.keyboard.press("d")
    expect_bunch_count_on_all_pages(73)
    ben.click_buttons("Dump")
    expect_bunch_count_on_all_pages(71)
    ben.click_buttons("Undo dump")
    expect_bunch_count_on_all_pages(73)

    # Set the bunch count below the cost of a peel or a dump.
    ben.click_buttons("Set the bunch")
    ben.set_bunch_count(2)
    ana.expect_text("Bananas is live")
    ana.expect_text("No more dumps")
    ana.click_buttons("Peel")
    ana.expect_text("too few for a peel")
    ana.set_bunch_count(1)
    expect_bunch_count_on_all_pages(1)

    # Submit an invalid grid.
    ben.click_buttons("Bananas!", "Ana")
    ben.upload_photo(sample_directory / "rotten-banana.jpg")
    for driver in (laptop, ana, ben):
        driver.expect_verdict("invalid")
        expect(driver.get_button("PEFL: not good")).to_be_visible()
        expect(driver.page.locator(".photo .bad")).to_have_count(4)
        assert driver.fits_screen_width()
    laptop.expect_text("The grid has 21 tiles, but by the count Ana should hold about 48.")

    ana.click_buttons("Zoom in: the grid")
    ana.correct_tile("F, row 4, column 8", "E")
    laptop.expect_verdict("valid")
    ana.click_buttons("Undo Ana's reading")
    laptop.expect_verdict("invalid")
    ben.click_buttons("Rotten banana 21 tiles go back")
    expect_bunch_count_on_all_pages(22)
    ana.expect_text("Ana is out")
    ana.click_buttons("Peel")
    expect_bunch_count_on_all_pages(20)

    ben.click_buttons("Bananas!", "Cy", "Play on")
    expect_bunch_count_on_all_pages(20)

    server.kill()
    ana.click_buttons("Peel")
    for driver in (laptop, ana, ben):
        expect(driver.page.get_by_text("Offline")).to_be_visible()
    previous_url = server.url
    server.start()
    assert server.url == previous_url
    expect_bunch_count_on_all_pages(18)
    for driver in (laptop, ana, ben):
        expect(driver.page.get_by_text("Offline")).to_be_hidden()

    ana.click_buttons("Bananas!", "Ben")
    ana.upload_photo(sample_directory / "win.jpg")
    ben.expect_verdict("valid")
    laptop.click_buttons("Win")
    ana.expect_text("Ben wins the hand")

    ben.click_buttons("Split", "Bananas!", "Ben", "Win")
    for driver in (laptop, ana, ben):
        driver.expect_text("Ben wins the match.")

    laptop.click_link("History")
    expect(laptop.page.get_by_role("row", name="Ben").get_by_role("cell")).to_have_text(
        ["2", "2", "100%", "1", "0", re.compile(r"^\d+:\d\d$")]
    )
    laptop.page.get_by_role("button", name="Ana: rotten banana (PEFL)").click()
    expect(laptop.dialog.locator(".photo .bad")).to_have_count(4)

    ana.click_buttons("Rematch")
    expect(ben.get_button("Split")).to_be_visible()
