"""Dread's requests: the host asks for pulls, and the player makes them or finds a way out."""

from msgspec.structs import replace

from rig.games.contract import checked_text, counted, require, require_between
from rig.games.open_table.state import Request, State, TableCommand
from rig.games.open_table.turns import pull_made, put_back, stood

MOST_PULLS = 20
LONGEST_PURPOSE = 120


class DreadCommand(TableCommand, frozen=True):
    ways = ("dread",)
    phases = ("playing",)


def _drawn_back(state: State) -> State:
    """Return the state with no sacrifice offered, and any pulls that were owed still owed."""
    if request := state.interrupted:
        state = state.waiting_on(request.of)
        return replace(state, asked=request.asked, pulled=request.pulled, purposes=request.purposes)
    return replace(state, sacrificing=False) if state.owed else state.waiting_on(None)


class AskPulls(DreadCommand, frozen=True):
    """Ask a character for pulls, on top of any that they still owe."""

    of: int
    pulls: int = 1
    purpose: str = ""  # What the character is trying to do.

    def apply(self, state: State) -> State:
        state = state.naming(self.of)
        require_between("The pulls", self.pulls, 1, MOST_PULLS)
        state = stood(state)
        if state.rules_version == 1:
            state = replace(state, unclaimed=0)
        elif state.sacrificing:
            state = _drawn_back(state)
        if state.active != self.of or state.sacrificing:
            state = state.waiting_on(self.of)
        require_between("The pulls", state.asked + self.pulls, 1, MOST_PULLS)
        purpose = checked_text("What a pull is for", self.purpose, LONGEST_PURPOSE)
        if purpose and purpose not in state.purposes:
            state = replace(state, purposes=(*state.purposes, purpose))
        return replace(state, asked=state.asked + self.pulls)

    def tell(self, before: State, after: State) -> str:
        passed_over = before.owed and before.active not in (None, self.of)
        instead = f", in place of {before.name(before.active)}" if passed_over else ""
        asked = f"{after.name(self.of)} is asked for {counted(after.asked, 'pull')}{instead}"
        return f"{asked}: {after.purposes[-1]}" if after.purposes else asked


class DeclinePull(DreadCommand, frozen=True):
    """The player will not pull, or draws back from a sacrifice."""

    def apply(self, state: State) -> State:
        require(state.owed or state.sacrificing, "Nobody has been asked to pull.")
        return _drawn_back(state) if state.sacrificing else state.waiting_on(None, "declined")

    def tell(self, before: State, after: State) -> str:
        what = "draws back from the sacrifice" if before.sacrificing else "declines, and fails"
        return f"{before.name(before.active)} {what}"


class AbandonPull(DreadCommand, frozen=True):
    """The player gives up a pull that they have begun. A block that is out goes back."""

    def apply(self, state: State) -> State:
        require(state.owed, "Nobody has been asked to pull.")
        return put_back(state).waiting_on(None, "abandoned")

    def tell(self, before: State, after: State) -> str:
        return f"{before.name(before.active)} abandons the pull, and fails"


class OfferSacrifice(DreadCommand, frozen=True):
    """A player says that they will knock the tower down. The next fall is their sacrifice."""

    by: int

    def apply(self, state: State) -> State:
        state = state.naming(self.by)
        state = stood(state)
        if state.active != self.by and state.interrupted:
            state = _drawn_back(state)
        if state.active != self.by:
            keeps = state.active is not None and state.owed and state.rules_version > 1
            request = Request(state.active or 0, state.asked, state.pulled, state.purposes)
            state = replace(state.waiting_on(self.by), interrupted=request if keeps else None)
        return replace(state, sacrificing=True)

    def tell(self, before: State, after: State) -> str:
        return f"{after.name(self.by)} chooses a sacrifice"


class ClaimPull(DreadCommand, frozen=True):
    """Give a character a pull that was made before the host had tapped."""

    by: int

    def apply(self, state: State) -> State:
        state = state.naming(self.by)
        require(state.unclaimed, "Every pull has an owner.")
        state = state.with_player(self.by, moves=state.players[self.by].moves + 1)
        state = replace(state, unclaimed=state.unclaimed - 1)
        # If they have been asked since, this was the pull that the host meant.
        asked_since = state.active == self.by and state.owed and state.rules_version > 1
        return pull_made(state) if asked_since and not state.sacrificing else state

    def tell(self, before: State, after: State) -> str:
        return f"That pull was {after.name(self.by)}’s"
