"""A throw that hits dice which already lie in the tray."""

import pytest

from tests.watch.tray.flat_tray import AWAY, RED, WIDTH, Cube, FlatTray


@pytest.mark.parametrize("ends_on", [4, 5])
def test_a_die_hit_by_a_throw_is_not_part_of_it(tray, ends_on):
    tray.dice[0].value = ends_on
    tray.throw(Cube(6, (200, 110)), hitting={tray.dice[0]: (95, 135)})
    assert tray.values == [[6]]


def test_a_new_die_that_takes_an_old_ones_place_is_told_from_it(tray):
    tray.throw(Cube(6, (120, 120)), hitting={tray.dice[0]: (70, 160)})
    assert tray.values == [[6]]


def test_when_either_die_may_be_the_new_one_both_values_are_offered(tray):
    old, new = tray.dice[0], Cube(6, (120, 20))
    tray.dice.append(new)
    tray.move(0.4, dice={new: (120, 95)})
    # They part between two frames, as much to the left as to the right.
    old.value, old.at, new.at = 5, (100, 125), (140, 125)
    tray.move(0.3, dice={old: (80, 130), new: (160, 130)})
    tray.wait(1)
    (die,) = tray.rolls[0].dice
    assert not die.sure
    assert set(die.likely) == {5, 6}


def test_a_die_that_rolls_over_with_nothing_to_knock_it_is_asked_about(tray):
    tray.dice[0].value = 6
    tray.throw(hitting={tray.dice[0]: (170, 80)})
    assert [(die.value, die.sure) for roll in tray.rolls for die in roll.dice] == [(6, False)]


@pytest.mark.parametrize("centimetres", [4, 7, 10])
def test_an_old_die_shoved_far_is_never_taken_surely_for_the_new_one(tray, centimetres):
    far = 120 + centimetres * WIDTH / 1.6
    tray.throw(Cube(6, (125, 125)), hitting={tray.dice[0]: (far, 130)})
    (die,) = tray.rolls[0].dice
    assert die.value == 6 or (not die.sure and 6 in die.likely)


def test_a_die_shoved_far_while_the_hand_is_over_it_is_no_part_of_the_throw():
    tray = FlatTray(Cube(4, (120, 120)))
    tray.move(0.3, (95, 120))
    tray.throw(Cube(6, (250, 60)), hitting={tray.dice[0]: (200, 170)}, hand=AWAY)
    assert tray.values == [[6]]


@pytest.mark.parametrize("fps", [15, 20])
@pytest.mark.parametrize("old_ends_on", [4, 5])
def test_a_die_that_is_seen_to_knock_another_far_is_the_new_one(fps, old_ends_on):
    old, new = Cube(4, (140, 120)), Cube(6, (15, 110))
    tray = FlatTray(old, fps=fps)
    tray.dice.append(new)
    tray.move(0.2, dice={new: (116, 118)})
    old.value = old_ends_on
    tray.move(0.4, dice={old: (260, 135), new: (145, 105)})
    tray.wait(1)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], True)]


def test_a_new_die_that_shows_the_old_ones_value_is_not_taken_for_it():
    old, new = Cube(4, (140, 120)), Cube(4, (15, 110))
    tray = FlatTray(old)
    tray.dice.append(new)
    tray.move(0.2, dice={new: (116, 118)})
    old.value = 6
    tray.move(0.4, dice={old: (230, 135), new: (155, 100)})
    tray.wait(1)
    assert [roll.values for roll in tray.rolls] == [[4]]


def test_a_throw_is_a_question_when_one_of_its_dice_ends_under_another(tray):
    under, over = Cube(3, (200, 100)), Cube(6, (260, 100))
    tray.throw(under, over, then=0)
    under.recognised = False
    tray.move(0.2, dice={over: under.at})
    tray.wait(1.5)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], False)]


def test_a_new_die_is_not_lost_when_it_stops_beside_an_old_one_that_is_then_unread(tray):
    old = tray.dice[0]
    old.recognised = False
    tray.throw(Cube(4, (146, 120)), Cube(1, (250, 100)), hitting={old: (114, 123)}, then=1.5)
    (roll,) = tray.rolls
    assert not roll.sure or sorted(roll.values) == [1, 4]


def test_a_die_that_is_knocked_just_as_the_throwing_hand_leaves_it_was_not_taken():
    old, new = Cube(4, (120, 120)), Cube(6, (100, 100))
    tray = FlatTray(old)
    tray.move(0.3, (110, 120))
    tray.hand, old.at = AWAY, (126, 124)
    tray.dice.append(new)
    tray.wait(0)
    tray.move(0.3, dice={old: (140, 135), new: (200, 70)})
    tray.wait(1)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], True)]


def test_a_new_die_that_lands_on_an_old_one_is_not_taken_for_it():
    old, over, other = Cube(2, (160, 120)), Cube(2, (60, 110)), Cube(4, (60, 180))
    tray = FlatTray(old)
    tray.dice += [over, other]
    tray.move(0.3, dice={over: (135, 118), other: (200, 190)})
    old.recognised = False
    tray.move(0.2, dice={over: (168, 130), other: (230, 190)})
    tray.wait(1.5)
    (roll,) = tray.rolls
    assert not roll.sure


def test_a_four_that_stops_where_a_five_lay_is_the_new_die():
    old, new = Cube(5, (140, 120)), Cube(4, (20, 120))
    tray = FlatTray(old)
    tray.dice.append(new)
    tray.move(0.2, dice={new: (115, 120)})
    tray.move(0.07, dice={new: (132, 120), old: (165, 125)})
    tray.move(0.07, dice={new: (140, 120), old: (180, 128)})
    tray.move(0.07, dice={new: (146, 122), old: (185, 130)})
    tray.wait(1)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([4], True)]


def test_a_die_that_drops_onto_an_old_one_is_not_taken_for_it_turning_over():
    old, over, other = Cube(6, (160, 120)), Cube(3, (60, 110), recognised=False), Cube(4, (250, 90))
    tray = FlatTray(old)
    tray.throw(other, then=0)
    over.at, over.recognised, old.recognised = (165, 122), True, False
    tray.dice.append(over)
    tray.wait(1.5)
    (roll,) = tray.rolls
    assert (sorted(roll.values), roll.sure) == ([3, 4], False)


def test_an_unread_die_that_stops_by_a_knocked_ones_place_is_asked_about():
    old = Cube(4, (120, 120))
    tray = FlatTray(old)
    tray.throw(Cube(3, (134, 112), RED, recognised=False), hitting={old: (70, 150)}, then=1.5)
    assert [(len(roll.dice), roll.sure) for roll in tray.rolls] == [(1, False)]


def test_a_grey_die_that_lands_on_a_white_one_of_its_value_is_not_taken_for_it():
    old, over = Cube(6, (160, 120)), Cube(6, (169, 115), (150, 150, 150), recognised=False)
    tray = FlatTray(old)
    tray.throw(Cube(2, (250, 90)), then=0)
    over.recognised, old.recognised = True, False
    tray.dice.append(over)
    tray.move(0.13, dice={over: (172, 112)})
    tray.wait(1.5)
    (roll,) = tray.rolls
    assert not roll.sure or sorted(roll.values) == [2, 6]


def test_a_die_is_counted_as_it_flies_close_over_the_one_that_it_will_hide():
    under, over = Cube(3, (200, 100)), Cube(6, (217, 104))
    tray = FlatTray()
    tray.throw(under, over, then=0)
    under.recognised = False
    tray.move(0.13, dice={over: under.at})
    tray.wait(1.5)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], False)]


@pytest.mark.parametrize("hidden_value", [3, 6])
def test_a_die_that_is_uncovered_after_a_question_about_its_throw_is_no_offer(hidden_value):
    under, over = Cube(hidden_value, (200, 100)), Cube(6, (260, 100))
    tray = FlatTray()
    tray.throw(under, over, then=0)
    under.recognised = False
    tray.move(0.2, dice={over: (204, 104)})
    tray.wait(1.5)
    tray.move(0.4, over.at)
    tray.move(0.3, (100, 180), {over: (100, 180)})
    under.recognised = True
    tray.move(0.3, (-60, 180))
    tray.wait(1)
    tray.throw(Cube(1, (270, 190)))
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], False), ([1], True)]


def test_a_thing_that_was_never_read_is_not_surely_taken_for_a_die_of_the_next_throw():
    crumb = Cube(1, (150, 120), recognised=False)
    tray = FlatTray()
    tray.throw(crumb, then=1.5)
    new = [Cube(4, (172, 128)), Cube(5, (250, 190))]
    tray.dice.remove(crumb)
    tray.throw(*new, then=1.5)
    assert not tray.rolls[1].sure or sorted(tray.rolls[1].values) == [4, 5]
