"""Turns each die into a command, a question or an offer, as the game's state calls for."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from rig.games.contract import DiceCall, ThrownDie, counted, require, require_face
from rig.table.errors import NotFound, Refused
from rig.table.learning.lessons import Face, Lesson, Line, lesson_from
from rig.table.learning.recall import recall
from rig.table.pictures.misreadings import Evidence, Misreading
from rig.table.referee import die_questions
from rig.table.referee.dice_owner import owner_by_colour
from rig.table.referee.memory import DieQuestion, HeldDie, Learning, Offer
from rig.table.referee.questions import Question
from rig.table.referee.step import Origin, Step
from rig.watch.events import Roll, RolledDie

OFFER_SECONDS = 90
MOST_OFFERS = 3
LEARNING_SECONDS = 60


def call(step: Step) -> DiceCall | None:
    return step.game.dice_call(step.state)


def wanted(step: Step) -> int:
    return _current_call(step).count - len(step.memory.gathered)


def fits(step: Step, dice: Sequence[HeldDie]) -> bool:
    due = call(step)
    return due is not None and (due.repeats or bool(due.throw) or len(dice) <= wanted(step))


def takes_any_shape(step: Step) -> bool:
    due = call(step)
    return bool(due and due.throw and due.any_shape)


def face_of(step: Step, die: HeldDie) -> Face | None:
    """Return what a die shows, if the reader is sure or the rig has learnt that face."""
    if die.sure and die.value is not None:
        return die.sides, die.value
    return recall((*step.moment.lessons, *step.learnt, *dict(step.memory.lessons).values()), die)


def rolled(step: Step, roll: Roll) -> None:
    dice = [held for die in roll.dice if (held := _held(step, die))]
    if not dice:
        return
    learning, colour = step.memory.learning, next((die.colour for die in dice if die.colour), None)
    if learning and colour and not roll.unwatched:
        step.submit(step.game.colour_command(learning.seat, colour), Origin("dice-camera"))
        learn(step, None)
    elif roll.unwatched or not fits(step, dice):
        _offer(step, dice)
    else:
        _drop_rethrown(step, roll.lifted, len(dice))
        for die in dice:
            _take_or_offer(step, die, Origin("dice-camera", step.picture(die.picture)))


def enter(
    step: Step, values: Sequence[int], seat: int | None, origin: Origin, sides: Sequence[int] = ()
) -> None:
    """Count dice that were entered by hand or rolled on screen. With no `sides` they are D6s."""
    require(len(sides) in (0, len(values)), "Give the sides of each die, or none.")
    dice = [ThrownDie(v, None, s) for v, s in zip(values, sides or [6] * len(values), strict=True)]
    for die in dice:
        require_face(die.value, die.sides)
    due = _current_call(step)
    require(values and (len(values) <= wanted(step) or due.throw), _waiting_for(step))
    if set(sides) <= {6}:
        _count(step, values, seat, origin)
    elif due.throw and due.any_shape:
        step.submit(due.throw(dice, seat), origin)
    else:
        raise Refused(f"{step.game.title} is played with D6s.")


def use(step: Step, offer_id: str, only: int | None, origin: Origin) -> None:
    """Use a roll that is on offer, or just one die of it."""
    offer, memory = _find(step, offer_id), step.memory
    if only is not None and not 0 <= only < len(offer.dice):
        raise NotFound("That roll has no such die.")
    dice = offer.dice if only is None else (offer.dice[only],)
    require(fits(step, dice), _waiting_for(step))
    if _current_call(step).throw:
        _offer_held_dice(step)  # A throw that is still in doubt must not join this one.
    first = last = only or 0
    while last < first + len(dice) and call(step):
        # The GM has said that it counts, so a wrong guess at its owner must not stop it.
        die = offer.dice[last]
        _take(step, replace(die, colour=None) if offer.reason else die, origin)
        last += 1
    rest = replace(offer, dice=offer.dice[:first] + offer.dice[last:])
    offers = (rest if other is offer else other for other in memory.offers)
    memory.offers = tuple(other for other in offers if other.dice)


def dismiss(step: Step, offer_id: str) -> None:
    offer = _find(step, offer_id)
    step.memory.offers = tuple(other for other in step.memory.offers if other is not offer)


def learn(step: Step, seat: int | None) -> None:
    """Take the next roll as showing this seat's colour, or stop doing so."""
    step.memory.learning = None if seat is None else Learning(seat, step.now + LEARNING_SECONDS)


def start_again(step: Step) -> None:
    """Forget the dice gathered so far towards a roll of several."""
    step.memory.gathered = step.memory.thrown = step.memory.die_questions = ()
    step.memory.lessons = ()


def take_back(step: Step) -> None:
    """Forget the last die of a roll of several."""
    step.memory.gathered = kept = step.memory.gathered[:-1]
    step.memory.lessons = tuple(one for one in step.memory.lessons if one[0] < len(kept))


def drop_lapsed(step: Step) -> None:
    memory = step.memory
    memory.offers = tuple(offer for offer in memory.offers if step.now <= offer.lapses)
    if memory.learning and step.now > memory.learning.lapses:
        memory.learning = None


def follow(step: Step) -> None:
    """Finish a throw, and drop what belonged to a roll that the game no longer calls for."""
    _finish_throw(step)
    memory, due = step.memory, call(step)
    occasion = step.game.chapter(step.state), due.purpose if due else None
    if occasion != memory.occasion:
        _offer_held_dice(step)
        memory.occasion, memory.learning = occasion, None
    if memory.learning and memory.learning.seat not in (s.id for s in step.game.seats(step.state)):
        memory.learning = None


def questions(step: Step) -> list[Question]:
    return [
        die_questions.question(step, asked, takes_any_shape(step), partial(_answered, step, asked))
        for asked in step.memory.die_questions
    ]


def _current_call(step: Step) -> DiceCall:
    if (due := call(step)) is None:
        raise Refused("The game is not waiting for a roll.")
    return due


def _waiting_for(step: Step) -> str:
    return f"The game is waiting for {counted(wanted(step), 'die', 'dice')}."


def _held(step: Step, die: RolledDie) -> HeldDie | None:
    """A game of D6s ignores other shapes, but asks about a die that may be a D6 after all."""
    held = HeldDie(
        *(die.id, die.value, die.sure, die.likely, die.colour, step.keep_picture(die.picture)),
        *(die.symbol, die.sides, die.other_sides, die.signature, die.likeness),
    )
    if takes_any_shape(step):
        return held
    if known := face_of(step, held):
        return held if known[0] == 6 else None
    if die.sides == 6:
        return held
    return replace(held, value=None, likely=(), sides=6) if 6 in die.other_sides else None


def _drop_rethrown(step: Step, gone: Sequence[int], new: int) -> None:
    """A rethrow replaces a doubtful die: one picked up, or one that there is no room for."""
    asked = sorted(step.memory.die_questions, key=lambda q: q.die.id not in gone)
    lifted, due = sum(question.die.id in gone for question in asked), _current_call(step)
    if due.throw and new > lifted:
        _offer_held_dice(step)
        return
    crowded = 0 if due.throw or due.repeats else len(asked) + new - wanted(step)
    for question in asked[: max(min(lifted, new), crowded)]:
        _withdraw(step, question)


def _offer_held_dice(step: Step) -> None:
    _offer(step, [*step.memory.thrown, *(question.die for question in step.memory.die_questions)])
    start_again(step)


def _finish_throw(step: Step) -> None:
    """Count a throw as one roll, once none of its dice is in doubt."""
    thrown = step.memory.thrown
    if thrown and not step.memory.die_questions and (due := call(step)) and due.throw:
        seats = step.game.seats(step.state)
        owners = {owner_by_colour(die.colour, seats) for die in thrown} - {None}
        dice = [ThrownDie(die.value or 0, die.colour, die.sides) for die in thrown]
        command = due.throw(dice, owners.pop() if len(owners) == 1 else None)
        try:
            step.submit(command, Origin("dice-camera"))
            _learn_from_roll(step)
        except Refused as error:
            _offer(step, thrown, str(error))
        start_again(step)


def _take(step: Step, die: HeldDie, origin: Origin, said: Face | None = None) -> None:
    due, memory, face = _current_call(step), step.memory, said or face_of(step, die)
    if face is None or (face[0] != 6 and not takes_any_shape(step)):
        of_shape = takes_any_shape(step) and bool(die.other_sides) and die.value is None
        memory.die_questions += (DieQuestion(step.new_id(), die, of_shape=of_shape),)
        return
    sides, value = face
    lesson = None if die.sure else lesson_from(die, face, "answered" if said else "recalled")
    if picture := step.picture(die.picture):
        step.evidence.append(Evidence(step.history.number + 1, value, picture))
    if due.throw:
        memory.lessons += ((len(memory.thrown), lesson),) if lesson else ()
        settled = replace(die, value=value, sides=sides, sure=True, signature=(), likeness=())
        memory.thrown += (settled,)
    else:
        seat = owner_by_colour(die.colour, step.game.seats(step.state))
        _count(step, [value], seat, origin, lesson)


def _take_or_offer(step: Step, die: HeldDie, origin: Origin, said: Face | None = None) -> None:
    try:
        _take(step, die, origin, said)
    except Refused as error:
        offered = replace(die, sides=said[0], value=said[1], sure=True) if said else die
        _offer(step, [offered], str(error))


def _count(
    step: Step,
    values: Sequence[int],
    seat: int | None,
    origin: Origin,
    lesson: Lesson | None = None,
) -> None:
    due, memory = _current_call(step), step.memory
    together = (*memory.gathered, *values)
    whole = len(together) >= due.count
    if whole:
        step.submit(due.command(list(together), seat), origin)
    memory.lessons += ((len(memory.gathered), lesson),) if lesson else ()
    memory.gathered = () if whole else together
    if whole and not due.throw:
        _learn_from_roll(step)


def _learn_from_roll(step: Step) -> None:
    """Tie the roll's lessons to the line just written, so that they follow its corrections."""
    game, place = step.history.header.id, step.history.number
    step.learnt += (replace(one, line=Line(game, place, nth)) for nth, one in step.memory.lessons)
    step.memory.lessons = ()


def _answered(step: Step, asked: DieQuestion, face: Face | None) -> None:
    die = asked.die
    _withdraw(step, asked)
    if face:
        _take_or_offer(step, die, Origin("gm"), face)
        # The answer may also settle other dice that show this face.
        for other in step.memory.die_questions:
            if face_of(step, other.die):
                _withdraw(step, other)
                _take_or_offer(step, other.die, Origin("gm"))
    picture, is_d6 = step.picture(die.picture), {die.sides, face[0] if face else 6} == {6}
    if picture and is_d6 and face != (6, die.value) and not (face and die.symbol):
        read, right = {"values": [die.value or 0]}, {"values": [face[1]] if face else []}
        step.misreadings.append(Misreading("dice", picture, read, right))


def _withdraw(step: Step, asked: DieQuestion) -> None:
    step.memory.die_questions = tuple(q for q in step.memory.die_questions if q.id != asked.id)


def _offer(step: Step, dice: Sequence[HeldDie], reason: str = "") -> None:
    if dice:
        offer = Offer(step.new_id(), tuple(dice), step.now + OFFER_SECONDS, reason)
        step.memory.offers = (*step.memory.offers, offer)[-MOST_OFFERS:]


def _find(step: Step, offer_id: str) -> Offer:
    for offer in step.memory.offers:
        if offer.id == offer_id:
            return offer
    raise NotFound("That roll is no longer on offer.")
