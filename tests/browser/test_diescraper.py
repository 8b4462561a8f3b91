"""Whole games and their hard moments, in a real browser."""

import re

from rig.table import actions
from tests.browser.venue import PHONE, TV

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


def test_a_whole_game_is_played_off_the_sensors(venue):
    sim, gm = venue.sim, venue.screen()
    assert gm.page.evaluate("isSecureContext") is False
    start_game(gm, scenes=4)
    venue.pass_time(3)
    gm.shows("Choose scene 1")
    for name, colour in (("Ana", "red"), ("Ben", "white")):
        gm.tap(f"Learn {name}")
        sim.roll([3], colour=colour)
        venue.pass_time()
        gm.shows(f"{name}’s dice colour is learnt")

    for kind, verb, colour, move_blocks, told in (
        ("Vertical", "Add", "red", lambda: sim.add(3, storeys=2), "3 blocks added, 12 storeys up"),
        ("Horizontal", "Pull", "white", lambda: sim.pull(3), "3 blocks pulled"),
    ):
        gm.taps = 0
        gm.tap(kind)
        sim.roll([3], colour=colour)
        venue.pass_time()
        gm.tap(die_to(verb))
        move_blocks()
        venue.pass_time(LONG_ENOUGH_TO_STAND)
        gm.shows(f"Success: {told}")
        gm.does_not_show("Whose")
        assert gm.taps <= 3

    tv = venue.screen("viewer", TV)
    tv.shows("Choose scene 3")
    gm.tap("Horizontal")
    sim.roll([4], colour="red")
    venue.pass_time()
    gm.tap(die_to("Pull"))
    sim.pull(1)
    sim.wait(2)
    sim.topple()
    venue.pass_time(3)
    tv.shows("Replay")
    gm.tap("Confirm: 1 pulled")
    gm.shows("Rebuild the tower: 20 blocks, 12 storeys")
    sim.clear_tray()
    sim.rebuild(20, 12)
    venue.pass_time(3)

    gm.tap("Stationary")
    gm.tap("Resolve")
    for name, value, total in (("Ana", 6, "6 of 10"), ("Ben", 5, "11 of 10")):
        gm.tap(re.compile(f"^{name}$"))
        sim.add(1, storeys=1)
        venue.pass_time(2)
        sim.roll([value])
        venue.pass_time()
        gm.shows(total)
    gm.shows("The Architect is defeated")
    gm.page.get_by_role("link", name="See the recap").click()
    assert gm.page.get_by_alt_text("The tower falls").count() == 3


def test_a_whole_game_is_played_by_tapping(bare_venue):
    gm = bare_venue.screen()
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


def test_the_simulators_panel_drives_the_game(venue):
    gm = venue.screen(size=(1366, 768))
    start_game(gm)
    venue.pass_time(3)
    gm.tap("Vertical")
    gm.tap(re.compile("^Roll$"))
    venue.pass_time()
    gm.shows(f"rolls {venue.sim.truth.tray[0]}")
    gm.tap("Topple")
    venue.pass_time(2)
    gm.shows("Rebuild the tower")
    gm.tap("Pull")
    gm.shows("rebuild")
    assert gm.page.get_by_alt_text("The simulated tower").evaluate("img => img.naturalWidth")


class TestOnceAGameIsUnderWay:
    def begin(self, venue):
        setup = {"characters": [{"name": "Ana"}, {"name": "Ben"}]}
        venue.rig.library.start("diescraper", setup)
        venue.play("rebuilt")
        venue.play("start-scene", kind="horizontal")
        return venue.screen()

    def test_an_entry_is_corrected_in_two_taps(self, bare_venue):
        gm = self.begin(bare_venue)
        bare_venue.play("spend", value=3, pc=0)
        gm.tap("Ana spends Pain and rolls 3")
        gm.tap("It was a 5")
        gm.shows("Pull 5")
        assert gm.taps == 2

    def test_the_gm_sees_what_a_correction_would_void_before_confirming(self, bare_venue):
        gm = self.begin(bare_venue)
        bare_venue.play("spend", value=3, pc=0)
        bare_venue.play("choose", value=3)
        gm.tap("Timeline")
        gm.tap("Ana spends Pain")
        gm.tap("Not a roll")
        gm.shows("Scene 1: The players choose the 3")
        assert bare_venue.rig.table.record.state.phase == "moving"
        gm.tap("Correct it anyway")
        gm.tap("Close")
        gm.shows("Tell the fight")

    def test_a_double_tap_counts_once(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.button("Enter a 4").dblclick(delay=20)
        gm.shows("Pull 4")
        gm.tap("Ana")
        assert len(bare_venue.rig.table.record.state.scene.dice) == 1

    def test_of_two_screens_acting_at_once_the_later_is_told(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.shows("Tell the fight")

        def other_screen_gets_there_first(route):
            bare_venue.play("spend", value=6, pc=1)
            route.continue_()

        gm.page.route("**/api/actions", other_screen_gets_there_first, times=1)
        gm.tap("End with no dice")
        gm.shows("The game has moved on")
        gm.shows("Pull 6")

    def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(self, bare_venue):
        gm, sent = self.begin(bare_venue), []

        def lose_first_answer(route):
            sent.append(route.request.post_data_json)
            if len(sent) == 1:
                bare_venue.rig.table.act(actions.EnterRoll((4,), id=sent[0]["id"]))
                route.abort()
            else:
                route.continue_()

        gm.page.route("**/api/actions", lose_first_answer)
        with gm.page.expect_response("**/api/actions") as answer:
            gm.tap("Enter a 4")
        assert (answer.value.status, len(sent)) == (200, 2)
        assert len(bare_venue.rig.table.record.state.scene.dice) == 1

    def test_text_being_typed_survives_events_and_stays_text(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.tap("End with no dice")
        gm.tap("Name this Setback")
        gm.page.get_by_label("your own words").press_sequentially("<b>Smoke")
        bare_venue.play("start-scene", kind="vertical")
        gm.shows("Tell the climb")
        gm.page.keyboard.type(" & mirrors</b>")
        gm.tap("Write it down")
        gm.shows("<b>Smoke & mirrors</b>")

    def test_the_screen_catches_up_after_the_rig_was_out_of_reach(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.shows("Tell the fight")
        with bare_venue.unreachable():
            gm.shows("Cannot reach the rig")
            bare_venue.play("spend", value=5, pc=0)
        gm.shows("Pull 5")
        gm.does_not_show("Cannot reach the rig")

    def test_a_tablet_that_slept_catches_up_when_it_wakes(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.shows("Tell the fight")
        set_hidden = """hidden => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }"""
        gm.page.evaluate(set_hidden, True)
        bare_venue.play("spend", value=5, pc=0)
        gm.does_not_show("Pull 5")
        gm.page.evaluate(set_hidden, False)
        gm.shows("Pull 5")

    def test_a_player_joins_by_pin_and_claims_a_roll(self, bare_venue):
        gm, phone = self.begin(bare_venue), bare_venue.screen(None, PHONE)
        gm.tap("Menu")
        gm.tap("Add a screen")
        phone.page.get_by_label("PIN").fill(gm.page.locator(".pin").inner_text())
        phone.tap("Pair")
        phone.tap("Ben")
        bare_venue.play("spend", value=2)
        phone.tap(re.compile("This roll is mine"))
        assert bare_venue.rig.table.record.state.characters[1].pain.spent == 1

    def test_the_gm_edits_any_number(self, bare_venue):
        gm = self.begin(bare_venue)
        gm.tap(re.compile("storeys.*blocks"))
        gm.page.get_by_role("spinbutton", name="Victory pool").fill("40")
        gm.tap("Save")
        gm.shows("That needs 7 more unused blocks")
        gm.page.get_by_role("spinbutton", name="Blocks in the set").fill("70")
        gm.tap("Save")
        assert bare_venue.rig.table.record.state.stock.unused == 9
