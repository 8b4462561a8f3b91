"""Whole games of DieScraper, in a real browser."""

import re
from unittest.mock import patch

from playwright.sync_api import expect

from tests.browser.driver import TV

LONG_ENOUGH_TO_STAND = 7


def start_game(screen, scenes=None):
    screen.tap("DieScraper")
    for label, text in (("The Mastermind", "The Architect"), ("PC 1", "Ana"), ("PC 2", "Ben")):
        screen.page.get_by_role("textbox", name=label, exact=True).fill(text)
    if scenes:
        screen.page.get_by_text("House rules").click()
        screen.page.get_by_role("spinbutton", name="Scenes before the finale").fill(str(scenes))
        screen.page.get_by_role("spinbutton", name="Target Number", exact=True).fill("10")
    screen.tap("Start the game")


def die_to(verb):
    return re.compile(rf"{verb} \d")


def test_a_whole_game_is_played_off_the_sensors(driver):
    sim, gm = driver.sim, driver.screen()
    assert gm.page.evaluate("isSecureContext") is False
    gm.page.route("**/api/cameras/*", lambda _too_costly_to_keep_fetching: None)
    start_game(gm, scenes=4)
    driver.pass_time(3)
    gm.shows("Choose scene 1")
    for name, colour in (("Ana", "red"), ("Ben", "white")):
        gm.tap(f"Learn {name}")
        sim.roll([3], colour=colour)
        driver.pass_time()
        gm.shows(f"{name}’s dice colour is learnt")

    for kind, verb, colour, move_blocks, told in (
        ("Vertical", "Add", "red", lambda: sim.add(3, storeys=2), "3 blocks added, 12 storeys up"),
        ("Horizontal", "Pull", "white", lambda: sim.pull(3), "3 blocks pulled"),
    ):
        gm.taps = 0
        gm.tap(kind)
        sim.roll([3], colour=colour)
        driver.pass_time()
        gm.tap(die_to(verb))
        move_blocks()
        driver.pass_time(LONG_ENOUGH_TO_STAND)
        gm.shows(f"Success: {told}")
        gm.does_not_show("Whose")
        assert gm.taps <= 3

    tv = driver.screen("viewer", TV)
    tv.shows("Choose scene 3")
    gm.tap("Horizontal")
    sim.roll([4], colour="red")
    driver.pass_time()
    gm.tap(die_to("Pull"))
    sim.pull(1)
    sim.wait(2)
    sim.topple()
    driver.pass_time(3)
    tv.shows("Replay")
    gm.tap("Confirm: 1 pulled")
    gm.shows("Rebuild the tower: 20 blocks, 12 storeys")
    sim.clear_tray()
    sim.rebuild(20, 12)
    driver.pass_time(3)

    gm.tap("Stationary")
    gm.tap("Resolve")
    for name, value, total in (("Ana", 6, "6 of 10"), ("Ben", 5, "11 of 10")):
        gm.tap(re.compile(f"^{name}$"))
        sim.add(1, storeys=1)
        driver.pass_time(2)
        sim.roll([value])
        driver.pass_time()
        gm.shows(total)
    gm.shows("The Architect is defeated")
    gm.page.get_by_role("link", name="See the recap").click()
    assert gm.page.get_by_alt_text("The tower falls").count() == 3


def test_a_whole_game_is_played_by_tapping(bare_driver):
    gm = bare_driver.screen()
    start_game(gm)
    for tap in (
        "It is built",
        *(
            "Vertical",
            "Enter a 2",
            "Ana",
            "Enter a 5",
            "Ben",
            re.compile("Add 5"),
            "It stands at 12",
        ),
        *("Horizontal", "Enter a 6", "Ben", die_to("Pull"), "Done"),
        *(
            "Horizontal",
            "Enter a 4",
            "Ana",
            die_to("Pull"),
            "It fell",
            "2",
            "Confirm",
            "It is built",
        ),
        *("Name this Setback", "Someone is badly hurt"),
        *("Stationary", "Regain Strain", "Enter a 1", "Ana"),
        *("Vertical", "End with no dice"),
        *("Stationary", "Resolve “Someone is badly hurt”"),
        *("Stationary", "Knock down", "It is built"),
        *("Stationary", "Bank") * 3,
        *("Ana", "Pulled a block", "Enter a 6"),
        *("Ben", "It fell", "Sacrifice Ben", "Enter a 4", "It is built"),
        *("Ana", "It fell", "Roll and end", "Enter a 2"),
    ):
        gm.tap(tap)
    gm.shows("Bittersweet")
    gm.shows("12 of 35")
    gm.shows("Dead: Ben")


def test_the_simulators_panel_drives_the_game(driver):
    gm = driver.screen(size=(1366, 768))
    start_game(gm)
    driver.pass_time(3)
    gm.tap("Vertical")
    gm.tap(re.compile("^Roll$"))
    driver.pass_time()
    gm.shows(f"rolls {driver.sim.truth.tray[0]}")
    gm.tap("Topple")
    driver.pass_time(2)
    gm.shows("Rebuild the tower")
    gm.tap("Pull")
    gm.shows("rebuild")
    expect(gm.page.get_by_alt_text("The simulated tower")).not_to_have_js_property(
        "naturalWidth", 0
    )


def test_pulls_that_may_be_pokes_count_on_screen_and_outlast_an_accident(driver):
    gm, tv = driver.screen(), driver.screen("viewer", TV)
    start_game(gm)
    driver.pass_time(3)
    driver.play("start-scene", kind="horizontal")
    driver.play("spend", value=3, pc=0)
    driver.play("choose", value=3)
    storey = driver.sim.truth.layers.index("111")
    with patch("rig.sim.shapes.choose_pulls", return_value=[(storey, 1)]):
        driver.sim.pull()
    driver.pass_time()
    gm.shows("1 block seems to be out")
    gm.shows("2 to go")
    expect(tv.page.get_by_role("img", name="0 of 3 moved, and 1 likely").first).to_be_visible()
    driver.sim.topple()
    driver.pass_time()
    gm.tap("It was an accident, with 1 pulled")
    gm.shows("20 blocks")
