"""What the referee is waiting for, as screens get it."""

import math

from rig.table.referee import dice, referee
from rig.table.referee.memory import HeldDie
from rig.table.referee.step import Step
from rig.table.referee.tower import for_the_gm
from rig.table.state_types import LastDie, RefereeView


def seconds_left(step: Step) -> int | None:
    wait = step.memory.wait
    return max(0, math.ceil(wait.ends - step.now)) if wait else None


def _shown(step: Step, die: HeldDie) -> LastDie:
    known = dice.face_of(step, die)
    sides, value = known or (die.sides, die.value or 0)
    return {"value": value, "sides": sides, "sure": known is not None, "colour": die.colour}


def referee_view(step: Step) -> RefereeView:
    memory, call = step.memory, dice.call(step)
    held = (*memory.thrown, *(asked.die for asked in memory.die_questions))
    view: RefereeView = {
        "questions": [question.view() for question in referee.questions(step)],
        "remote_seats": memory.remote_seats,
        "call": None,
        "gathered": (*memory.gathered, *(die.value or 0 for die in memory.thrown)),
        "landed": [_shown(step, die) for die in held] if call and call.throw else [],
        "learning": memory.learning.seat if memory.learning else None,
        "offers": [
            {
                "id": offer.id,
                "values": [_shown(step, die)["value"] for die in offer.dice],
                "dice": [_shown(step, die) for die in offer.dice],
                "usable": dice.fits(step, offer.dice),
                "reason": offer.reason,
            }
            for offer in memory.offers
        ],
    }
    if call:
        purpose, count = call.purpose, call.count
        view["call"] = {
            "purpose": purpose,
            "count": count,
            "seat": call.seat,
            "open_to": call.open_to,
            "any_shape": call.any_shape,
        }
    if rules := step.history.tower:
        blocks, storeys = rules.shape(step.state)
        view["tower"] = {"blocks": blocks, "storeys": storeys, "stage": rules.stage(step.state)}
        view["countdown"] = seconds_left(step)
        view["done"] = for_the_gm.done_command(step, rules)
        view["mismatch"] = for_the_gm.mismatch(step, rules)
        view["likely_pulls"] = for_the_gm.likely_pulls(step, rules)
    return view
