import pytest

from rig.games.contract import Refused
from rig.games.high_rise.building import STANDARD_MAP, read_map
from rig.games.high_rise.setup import Arrange, Deal, Enter, Post, Ready, Swap
from rig.games.high_rise.state import HouseRules, Player, Setup
from tests.games.high_rise.board import GAME, at, play

THIRTEEN = (1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 2)
NEW = GAME.start(Setup())
DEALT = play(NEW, Deal(THIRTEEN))
ROWS = STANDARD_MAP.splitlines()


def redrawn(**levels):
    return "\n".join(levels.get(f"l{10 - nth}", row) for nth, row in enumerate(ROWS))


def test_the_gatekeeper_rolls_all_thirteen_dice_at_once():
    call = GAME.dice_call(NEW)
    assert (call.count, call.seat, call.command(THIRTEEN, None)) == (13, 1, Deal(THIRTEEN))


def test_the_gatekeeper_assigns_the_dice_then_the_runner_picks_a_space():
    state = play(DEALT, Swap(0, 11), Post("Y", at("3A")), Ready(), Enter(at("1F")))
    assert state.position.ratings == (6, *THIRTEEN[1:10])
    assert (state.patrol("Y").space, state.patrol("Y").rating) == (at("3A"), 1)
    assert (state.position.runner, state.phase) == (at("1F"), "runner")


def test_a_corrected_die_changes_only_the_place_that_it_was_given():
    layout = next(m.command for m in GAME.moves(DEALT) if isinstance(m.command, Arrange))
    before = play(DEALT, layout).position
    after = play(NEW, Deal((*THIRTEEN[:2], 4, *THIRTEEN[3:])), layout).position
    changes = [pair for pair in zip(before.ratings, after.ratings, strict=True) if len({*pair}) > 1]
    assert (changes, after.patrols) == ([(3, 4)], before.patrols)


@pytest.mark.parametrize(
    ("state", "command", "reason"),
    [
        (NEW, Deal(THIRTEEN[1:]), "takes 13 dice"),
        (NEW, Deal((0, *THIRTEEN[1:])), "from 1 to 6"),
        (DEALT, Post("X", at("2A")), "level 3 or above"),
        (DEALT, Post("X", at("4G")), "Safe Room"),
        (DEALT, Swap(3, 13), "two different dice"),
        (DEALT, Arrange((0,) * 13, (31, 32, 33)), "each of the 13 dice once"),
        (DEALT, Arrange(tuple(range(13)), (31, 31, 33)), "one piece"),
        (play(DEALT, Ready()), Enter(at("2A")), "level 1"),
    ],
)
def test_what_is_refused(state, command, reason):
    with pytest.raises(Refused, match=reason):
        play(state, command)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        (Setup(rules=HouseRules(specials=0)), "Special Actions must be from 1"),
        (Setup(rules=HouseRules(escape_dice=9)), "from 1 to 4, not 9"),
        (Setup(runner=Player("x" * 61)), "60 characters"),
        (Setup(map=""), "10 levels, a line for each, not 0"),
        (Setup(map=redrawn(l3="OOOXOO")), "Line 8 of the map has a 'X'"),
        (Setup(map="Our tower\n" + redrawn(l3="OOOXOO")), "Line 9 of the map has a 'X'"),
        (Setup(map=redrawn(l3="  OOOOOO")), "Line 8 of the map has a stray blank"),
        (Setup(map=redrawn(l3="OOO OOO")), "Line 8 of the map has a stray blank"),
        (Setup(map=redrawn(l3="O O O   O O O")), "Line 8 of the map has a stray blank"),
        (Setup(map=STANDARD_MAP + "\nOOOOOO"), "10 levels, a line for each, not 11"),
        (Setup(map=redrawn(l3="OOOOO")), "Level 3 has 5 spaces"),
        (Setup(map=redrawn(l3="....OOOOOO")), "wider than 9"),
        (Setup(map=redrawn(l4="SOOOOOS")), "more than one Safe Room"),
        (Setup(map=redrawn(l4="OOOOOO")), "gives one to 4"),
        (Setup(map=redrawn(l10="OOOOOO", l9="OOOOOOS")), "Level 10, the top line, needs"),
    ],
)
def test_a_bad_set_up_names_its_fault(setup, reason):
    with pytest.raises(Refused, match=reason):
        GAME.start(setup)


@pytest.mark.parametrize(
    "drawing",
    [
        "\ufeff" + STANDARD_MAP.replace("\n", "\r\n") + "\r\n\r\n",
        STANDARD_MAP.lower().replace("o", "o\u00a0"),
        "Our tower\n\n" + "\n".join(f"    {row}  # a level" for row in ROWS),
        STANDARD_MAP.replace("O", "0\t").replace("\n", "....\n"),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(drawing):
    assert vars(read_map(drawing)) == vars(read_map(STANDARD_MAP))


@pytest.mark.parametrize("separator", ",;\t")
def test_a_spreadsheets_empty_cell_is_a_gap(separator):
    drawing = redrawn(l3="..OOO.OOO")
    sheet = "\n".join(separator.join(row.ljust(9)) for row in drawing.splitlines())
    assert vars(read_map(sheet.replace(".", "").replace(" ", ""))) == vars(read_map(drawing))


def test_ones_own_map_decides_what_is_adjacent():
    state = GAME.start(Setup(map=redrawn(l1="OOOOOO", l2="..SOOOOOO")))
    state = play(state, Deal(THIRTEEN), Ready(), Enter(at("1C")))
    assert state.position.climbs(state.building) == [at("2D")]
