"""Jenga, Dread and a dice log, in a real browser."""

import re
import time

import numpy as np
import pytest

from rig.games.layers import with_slot
from rig.table.referee.tower.count import REREAD_SECONDS
from rig.table.state_types import Sensor
from rig.watch.events import Roll, RolledDie, TowerSeen
from rig.watch.imaging.jpeg import small_jpeg
from tests.browser.driver import PHONE, TV

FULL = ("111",) * 18


@pytest.fixture
def opening_tower():
    return 54, 18


def start(driver, way):
    gm = driver.screen()
    gm.page.route("**/api/cameras/*", lambda _too_costly_to_keep_fetching: None)
    gm.tap("Open table")
    for nth, name in enumerate(("Ana", "Ben"), 1):
        gm.page.get_by_role("textbox", name=f"Player {nth}").fill(name)
    gm.tap(re.compile(rf"^{way}.*\.$"))  # Not the dice camera's lamp.
    return gm


def test_a_round_of_jenga_is_played_off_the_sensors(driver):
    sim, gm, tv = driver.sim, start(driver, "Jenga"), driver.screen("viewer", TV)
    driver.pass_time()
    gm.shows("Ana’s turn")
    for name in ("Ana", "Ben", "Ana"):
        sim.move_block()
        driver.pass_time()
        tv.shows(f"{name} has placed the block")
    tv.shows("19 storeys")
    sim.move_block(pause=2, falls="place")
    driver.pass_time(3)
    tv.shows(re.compile("Ben brought it down.*slower"))
    gm.shows("Ana wins the round")
    assert gm.taps == 2
    gm.tap("End the evening")
    gm.page.get_by_role("link", name="Recap").click()
    gm.shows("Ana wins.")
    assert gm.page.get_by_alt_text("The tower falls").count() == 3


def test_a_dread_evening_with_a_sacrifice_is_played_off_the_sensors(driver):
    sim, gm, phone = driver.sim, start(driver, "Dread"), driver.screen("player", PHONE)
    phone.tap("Ben")
    driver.pass_time()
    gm.tap("Ask Ana")
    gm.tap("One more pull")
    for words in ("Ana: pull 2 of 2", "Will it stand?"):
        sim.move_block()
        driver.pass_time()
        gm.shows(words)
    gm.tap("Ask Ben")
    phone.tap("I choose a sacrifice")
    sim.topple()
    driver.pass_time(3)
    gm.shows("Ben succeeds, and leaves the story")
    gm.shows("Then move 3 blocks to the top")
    sim.rebuild(54, 18)
    for _ in range(3):
        gm.shows("to build")
        sim.move_block()
        driver.pass_time()
    gm.shows("0 pulls since it was built")
    gm.shows("2 pulls")
    gm.tap("End the evening")
    phone.shows("Survivors: Ana")


def test_a_dice_log_is_kept_off_the_sensors(driver):
    sim, gm, tv = driver.sim, start(driver, "Dice"), driver.screen("viewer", TV)
    driver.pass_time(1)
    gm.tap("Ana")
    gm.tap("Learn their dice colour")
    sim.roll([1], colour="red")
    driver.pass_time()
    gm.tap("Close")
    sim.roll([2, 5, 6], colour="red")
    driver.pass_time()
    tv.shows(re.compile(r"13\s+Ana · total"))
    gm.page.get_by_label("Count").select_option("Successes on 5+")
    sim.roll([4, 5], colour="white")
    driver.pass_time()
    gm.page.get_by_role("group", name="Whose throw?").get_by_role("button", name="Ben").click()
    tv.shows(re.compile(r"1\s+Ben · success on 5\+"))
    tv.shows("Red dice. Too few rolls to tell: 3 of at least 60.")


def test_jenga_dread_and_dice_are_played_by_tapping(bare_driver):
    gm = start(bare_driver, "Jenga")
    for tap in ("It is built", "Ana placed it", "Ben placed it", "It fell"):
        gm.tap(tap)
    gm.shows("Ana wins the round")
    for tap in ("Someone else", "Ana felled it", "Dice", "Enter a 3", "Enter a 4", "Log it"):
        gm.tap(tap)
    gm.tap("Close")
    gm.shows("Ben wins the round")
    gm.shows("Someone throws 3 4: total 7")

    for tap in ("Menu", "New and saved", "Open table", "Dread", "It is built", "Ask Ana"):
        gm.tap(tap)
    for tap in ("Decline", "Ask Ben", "It fell"):
        gm.tap(tap)
    gm.shows("Ben is out of the story")
    gm.tap("The host felled it")
    gm.shows("Nobody is lost")


def crowded_moments(driver):
    """Plays on, and yields at each moment that is worth a look."""
    table, play = driver.rig.table, driver.play
    names = [f"{n} <b>The Extremely Night Janitor of the Ninetieth Floor" for n in range(8)]
    for way in ("jenga", "dread", "dice"):
        driver.rig.saved_games.start("open-table", {"way": way, "players": names})
        for colour in ((200, 30, 30), (30, 30, 200), (240, 240, 240)) * 3:
            table.observe(Roll(0, tuple(RolledDie(n, n % 6 + 1, colour=colour) for n in range(24))))
        if way == "dice":
            yield "No sign of bias"
            return
        play("built")
        play("ask-pulls", of=1, pulls=6) if way == "dread" else play("place-block")
        play("take-block", storey=17, slot=0)
        yield "too high up"
        play("tower-falls")
        yield "brought it down"


def test_no_moment_of_play_scrolls_on_a_tablet_or_the_tv(bare_driver):
    bare_driver.check_tablet_and_tv(crowded_moments(bare_driver))


def test_the_gm_settles_an_unsure_move_from_the_picture(bare_driver):
    gm, table = start(bare_driver, "Jenga"), bare_driver.rig.table
    out, picture = with_slot(FULL, 3, 1, False), small_jpeg(np.zeros((96, 54, 3), np.uint8))
    table.report("tower", Sensor("ready"))
    table.observe(TowerSeen(0, True, 18, 54, FULL, sure=True))
    table.observe(TowerSeen(0, True, 18, 53, out, likely=(out, FULL)))
    gm.shows("A block seems to be out of storey 4")
    table.observe(TowerSeen(0, True, 18, 53, out, picture=picture, likely=(out, (*out, "100"))))
    time.sleep(REREAD_SECONDS)
    table.tick()
    for tap in ("Enlarge the picture", "Close", "Out: storey 4 middle; on: storey 19 left"):
        gm.tap(tap)
    gm.shows("Ana takes a block from storey 4")
