"""The rig learns the faces that the GM answers about, or teaches it."""

import itertools
from dataclasses import replace

import pytest

from rig.table import actions
from rig.table.errors import Forbidden, Malformed, Refused
from rig.table.learning.known_dice import read_lessons
from rig.table.learning.teaching import IDLE_SECONDS
from rig.watch.events import Roll, RolledDie
from tests.table.driver import BLUE, RED

SKULL, SKULL_AGAIN, WINGS = (1.0, 0.0, 0.0), (0.96, 0.28, 0.0), (0.0, 0.0, 1.0)
IDS = itertools.count(1000)


def throw(driver, *symbols, colour=BLUE):
    dice = (RolledDie(next(IDS), 1, False, (1, 6), colour, b"jpeg", symbol) for symbol in symbols)
    driver.table.observe(Roll(driver.now, tuple(dice)))


def asked(driver):
    return [question["text"] for question in driver.referee["questions"]]


@pytest.fixture
def taught(driver):
    driver.scene("vertical")
    throw(driver, SKULL)
    assert "symbol" in asked(driver)[0]
    driver.answer("6")
    return driver


def test_a_symbol_is_asked_about_once_in_the_life_of_the_rig(taught):
    throw(taught, SKULL_AGAIN)
    assert (taught.dice, asked(taught)) == ([6, 6], [])
    taught.restart()
    taught.start()
    taught.scene("vertical")
    throw(taught, SKULL_AGAIN)
    assert (taught.dice, asked(taught)) == ([6], [])


def test_another_symbol_and_other_dice_are_asked_about(taught):
    throw(taught, WINGS)
    throw(taught, SKULL, colour=RED)
    assert (taught.dice, len(asked(taught))) == ([6], 2)


def test_one_answer_settles_every_like_die_of_a_throw(driver):
    driver.scene("vertical")
    throw(driver, SKULL, WINGS, SKULL_AGAIN)
    driver.restart()
    driver.answer("6")
    assert (driver.dice, len(asked(driver))) == ([6, 6], 1)


def test_not_a_roll_teaches_nothing(driver):
    driver.scene("vertical")
    throw(driver, SKULL)
    driver.answer("Not a roll")
    throw(driver, SKULL)
    assert (driver.dice, len(asked(driver))) == ([], 1)


def test_an_offer_shows_the_remembered_value(taught):
    taught.start()
    throw(taught, SKULL)
    assert taught.offers == [[6]]


def test_only_the_gm_has_the_symbols_forgotten(taught):
    with pytest.raises(Forbidden):
        taught.act(actions.ForgetSymbols, seat=0)
    assert taught.state["known_symbols"] == 1
    taught.act(actions.ForgetSymbols)
    assert taught.state["known_symbols"] == 0
    taught.restart()
    throw(taught, SKULL)
    assert len(asked(taught)) == 1


def test_a_damaged_file_only_brings_the_question_back(taught):
    taught.table.known_dice.path.write_text("[{")
    taught.restart()
    throw(taught, SKULL)
    assert len(asked(taught)) == 1


def test_restored_symbols_are_checked_and_then_used(taught):
    symbols = taught.table.known_dice
    file = symbols.path.read_bytes()
    symbols.keep(())
    with pytest.raises(Malformed, match="changed on the disk"):
        read_lessons(file.replace(b'"value":6', b'"value":4'))
    symbols.add(read_lessons(file))
    throw(taught, SKULL)
    assert taught.dice == [6, 6]


def test_the_answers_that_the_last_release_stored_are_still_used(driver):
    stored = '[{"colour":[30,60,190],"signature":[1,0,0],"value":3}]'
    driver.table.known_dice.path.write_text(stored)
    driver.restart()
    driver.scene("vertical")
    throw(driver, SKULL_AGAIN)
    assert (driver.dice, asked(driver)) == ([3], [])


# Views of one marbled face, and another face of the same die.
VIEWS = itertools.cycle([(1.0, 0.1, 0.0), (1.0, -0.1, 0.0), (1.0, 0.0, 0.1), (1.0, 0.0, -0.1)])
OTHER_FACE = (0.0, 1.0, 0.0)


def marbled(guess=6, signature=None, sides=6, colour=BLUE):
    look = next(VIEWS) if signature is None else signature
    return RolledDie(next(IDS), guess, False, (guess, 4), colour, sides=sides, signature=look)


def roll(driver, *dice):
    driver.table.observe(Roll(driver.now, dice))


def last(driver):
    """Returns the newest throw's values, or "asked"."""
    return "asked" if asked(driver) else driver.view["recent"][0]["values"]


@pytest.fixture
def log(driver):
    driver.saved_games.start("open-table", {"way": "dice", "players": ["Ana"]})
    return driver


@pytest.fixture
def answered(log):
    roll(log, marbled())
    log.answer("6")
    return log


def test_a_marbled_six_is_asked_about_once(answered):
    for _ in range(3):
        roll(answered, marbled())
        assert last(answered) == [6]
    assert len(answered.texts()) == 4


@pytest.mark.parametrize(
    "details", [{"signature": OTHER_FACE}, {"colour": RED}, {"signature": ()}, {"sides": 20}]
)
def test_another_face_another_die_and_a_cocked_one_are_still_asked_about(answered, details):
    roll(answered, marbled(**details))
    assert last(answered) == "asked"


def test_the_very_same_picture_is_not_asked_about_twice(log):
    roll(log, marbled(4, SKULL))
    log.answer("6")
    roll(log, marbled(4, SKULL))
    assert last(log) == [6]


@pytest.mark.parametrize("slip", ["4", "1"])
def test_one_wrong_answer_makes_no_wrong_roll_and_is_outvoted(log, slip):
    for answer in (slip, "6"):
        roll(log, marbled())
        assert last(log) == "asked"
        log.answer(answer)
    roll(log, marbled())
    assert last(log) == [6]


def test_a_like_face_that_the_reader_takes_for_another_is_asked_about(log):
    roll(log, marbled(6, SKULL))
    log.answer("6")
    roll(log, marbled(4, SKULL_AGAIN))
    assert last(log) == "asked"


def test_a_face_that_the_reader_always_gets_wrong_is_learnt_from_two_answers(log):
    for _ in range(2):
        roll(log, marbled(5))
        log.answer("6")
    roll(log, marbled(5))
    assert last(log) == [6]


def test_correcting_an_answer_corrects_what_was_learnt_even_after_a_restart(log):
    roll(log, RolledDie(1, 2), marbled(5))
    log.answer("5")
    log.restart()
    log.correct("throws", "The blue 5 was a 6")
    roll(log, marbled())
    assert last(log) == [6]
    log.undo()
    log.undo()
    roll(log, marbled(5))
    assert last(log) == [5]


def test_correcting_a_face_that_was_recalled_overrules_the_answer_behind_it(taught):
    throw(taught, SKULL_AGAIN)
    taught.correct("rolls 6", "It was a 1")
    throw(taught, SKULL)
    assert taught.dice == [6, 1, 1]


def test_an_answer_that_is_undone_teaches_nothing_until_it_is_redone(answered):
    answered.undo()
    assert answered.state["known_symbols"] == 0
    answered.act(actions.Redo)
    roll(answered, marbled())
    assert last(answered) == [6]


def test_a_die_that_is_taken_back_from_a_roll_of_several_teaches_nothing(driver):
    driver.saved_games.start("high-rise", {})
    roll(driver, marbled())
    driver.answer("6")
    driver.undo()
    roll(driver, marbled())
    assert len(asked(driver)) == 1


def test_the_gm_sees_each_die_and_forgets_one(answered):
    roll(answered, marbled(17, OTHER_FACE, 20, RED))
    answered.answer("17")
    d6, d20 = answered.table.known_dice.listed()
    assert [(die["sides"], die["values"]) for die in (d6, d20)] == [(6, [6]), (20, [17])]
    answered.act(actions.ForgetDie, die=d6["id"])
    answered.restart()
    assert answered.table.known_dice.listed() == [d20]


def test_a_die_is_taught_face_by_face_and_no_throw_counts_meanwhile(log):
    log.act(actions.TeachDie, sides=6)
    for die, taps in ((marbled(5), (3, 6)), (marbled(5, OTHER_FACE), (2,))):
        log.table.saw_lying((die,))
        roll(log, die)
        for value in taps:
            log.act(actions.TeachFace, value=value)
    assert (log.state["teaching"]["taught"], log.texts(), asked(log)) == ([2, 6], [], [])
    log.wait(IDLE_SECONDS + 1)
    roll(log, marbled(5), marbled(5, OTHER_FACE))
    assert last(log) == [6, 2]


@pytest.mark.parametrize(
    ("lying", "why"),
    [
        (None, "keep your hand clear"),
        ((marbled(), marbled()), "with no other"),
        ((marbled(signature=()),), "lie flat"),
        ((RolledDie(1, 5, colour=BLUE),), "sure that this is a 5"),
    ],
)
def test_a_face_that_cannot_be_taught_says_why(log, lying, why):
    log.act(actions.TeachDie, sides=6)
    log.table.saw_lying(lying)
    with pytest.raises(Refused, match=why):
        log.act(actions.TeachFace, value=6)
    assert log.state["known_symbols"] == 0


def speckled(face, guess=None, astray=0.0, towards=0):
    """A D6 whose faces share one signature. Its likeness may stray `towards` another face's."""
    likeness = [0.0] * 7
    likeness[face], likeness[towards] = 1 - astray / 2**0.5, astray / 2**0.5
    return replace(marbled(guess or face, SKULL), likeness=tuple(likeness))


def teach(driver, faces):
    driver.act(actions.TeachDie, sides=6)
    for face in faces:
        driver.table.saw_lying((speckled(face),))
        driver.act(actions.TeachFace, value=face)
    driver.wait(IDLE_SECONDS + 1)


def test_a_taught_die_is_read_whatever_the_reader_guesses(log):
    teach(log, range(1, 7))
    log.restart()
    roll(log, speckled(3, guess=5, astray=0.3), speckled(6, astray=0.5))
    assert last(log) == [3, 6]


def test_a_face_that_looks_as_much_like_another_is_asked_about(log):
    teach(log, range(1, 7))
    roll(log, speckled(3, astray=0.69, towards=5))
    assert last(log) == "asked"


def test_a_face_that_was_left_out_is_not_taken_for_the_nearest_that_was_taught(log):
    teach(log, range(1, 6))
    roll(log, replace(speckled(5, astray=0.45, towards=6), signature=WINGS))
    assert last(log) == "asked"


def test_a_wrong_answer_that_the_reader_agrees_with_does_not_outweigh_a_taught_face(log):
    teach(log, range(1, 7))
    for _ in range(2):
        roll(log, speckled(4, guess=5, astray=0.58))
        assert last(log) == "asked"
        log.answer("5")
    roll(log, speckled(4))
    assert last(log) == [4]


def test_a_correction_leaves_the_face_that_was_taught_rightly_alone(log):
    teach(log, range(1, 7))
    roll(log, RolledDie(1, 2), speckled(5, astray=0.5))
    log.correct("throws", "The blue 5 was a 6")
    roll(log, speckled(5), speckled(5, astray=0.5))
    assert last(log) == [5, 6]


def test_a_die_that_was_taught_before_likenesses_is_still_known_and_kept(log):
    lesson = '{"colour":[30,60,190],"signature":[1.0,0.0,0.0],"value":6,"guesses":[[6,5]]}'
    log.table.known_dice.path.write_text(f'{{"answers":[{lesson}],"checksum":2882927284}}')
    log.restart()
    roll(log, replace(speckled(2), signature=WINGS))
    log.answer("2")
    log.restart()
    roll(log, speckled(6, guess=5))
    assert last(log) == [6]
