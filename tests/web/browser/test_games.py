"""One complete hand of each game and variant."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

VALID_GRID = "CAT ..O ..E"


def get_action_labels(driver):
    driver.expect_text("End the hand")
    # Each label ends with a one-character keyboard shortcut.
    return [button.text_content()[:-1] for button in driver.page.locator(".stage .big").all()]


def call_and_win(driver, button_name, player, grid):
    driver.click_buttons(button_name, *([player] if player else []))
    driver.type_grid(grid)
    driver.expect_verdict("valid")
    driver.click_buttons("Win")


@pytest.mark.parametrize(
    ("game", "deal_size", "expected_labels"),
    [
        ("Banana Smoothie", 72, ["Bananas!"]),
        ("Banana Café", 21, ["Dump", "Bananas!"]),
        ("Banana Challenge", 21, ["Peel", "Dump", "Bananas!"]),
    ],
)
def test_variant_shows_only_its_own_actions(laptop, game, deal_size, expected_labels):
    laptop.create_table("Ana", "Ben", game=game, match="One hand")
    laptop.expect_text(f"Take {deal_size} tiles each.")
    laptop.click_buttons("Split")
    assert get_action_labels(laptop) == expected_labels
    call_and_win(laptop, "Bananas!", "Ben", VALID_GRID)
    laptop.expect_text("Ben wins the match.")


def test_challenge_rejects_two_letter_word(laptop):
    laptop.create_table("Ana", "Ben", game="Banana Challenge")
    laptop.click_buttons("Split", "Bananas!", "Ana")
    laptop.type_grid("CAT ..O")
    laptop.expect_text("is too short")
    laptop.click_buttons("Rotten banana 4 tiles go back")
    laptop.expect_text("Ben wins the hand as the last player standing.")


def test_solitaire_shows_personal_bests(laptop):
    laptop.create_table("Ana", game="Banana Solitaire")
    laptop.click_buttons("Split", "Peel")
    laptop.expect_bunch_count(122)
    call_and_win(laptop, "Bananas!", None, VALID_GRID)
    laptop.expect_text("Best time")
    laptop.expect_text("Fewest words 2")


def test_best_of_three_with_handicap_and_awarded_hand(laptop):
    laptop.enter_players("Ana", "Ben")
    laptop.select_option("Match", "Best of 3 hands")
    laptop.expand_advanced_settings()
    laptop.page.get_by_role("spinbutton", name="Ben").fill("-6")
    laptop.click_buttons("Set the table")
    laptop.expect_text("Take: Ana 21, Ben 15.")
    laptop.click_buttons("Split")
    laptop.expect_bunch_count(108)
    call_and_win(laptop, "Bananas!", "Ben", VALID_GRID)
    laptop.click_buttons("Split", "End the hand", "Ben")
    laptop.expect_text("Ben wins the match.")


def test_pairs_in_pears_marks_invalid_pair_and_accepts_valid_pairs(laptop):
    laptop.create_table("Ana", "Ben", "Cy", "Di", game="Pairs in Pears")
    laptop.expect_text("Take 26 tiles each. First to 2 pairs wins.")
    laptop.click_buttons("Start")
    assert get_action_labels(laptop) == ["Finished!"]
    laptop.click_buttons("Finished!", "Ana")
    laptop.type_grid("CAT.DOG ..O...O ..E....")
    laptop.expect_verdict("invalid")
    expect(laptop.page.locator(".board .bad")).to_have_text(["G", "O"])
    laptop.click_buttons("Play on")
    call_and_win(laptop, "Finished!", "Cy", "CAT.DOG ..O...O ..E...T")
    laptop.expect_text("Cy wins the hand")


def test_appletters_rejects_branching_worm_and_accepts_valid_worm(laptop):
    laptop.select_option("Game", "Appletters")
    laptop.select_option("Words may read", "Either way along the worm")
    laptop.enter_players("Ana", "Ben")
    laptop.click_buttons("Set the table", "Start")
    assert get_action_labels(laptop) == ["Played", "Draw 3", "Finished!"]
    laptop.click_buttons("Played")
    expect(laptop.page.get_by_role("img", name="Ben")).to_be_visible()
    laptop.click_buttons("Draw 3")
    laptop.expect_text("89 tiles to draw from")
    laptop.click_buttons("Finished!", "Ana")
    laptop.type_grid("CATS ..O. ..E.")
    laptop.expect_text("The worm branches")
    expect(laptop.page.locator(".board .bad")).to_have_text(["T"])
    laptop.click_buttons("Play on")
    call_and_win(laptop, "Finished!", "Ana", ".CAT ...O PMUP")
    laptop.expect_text("Ana wins the hand")
