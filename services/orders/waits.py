"""Builds waits and stops, which together may say when something ends."""

from __future__ import annotations

from dataclasses import replace

from services.model import Message
from services.model.steps import Exit, If, Move, Wait
from services.orders import values
from services.orders.draft import Draft
from services.orders.loops import Loops
from services.orders.orders import STOPS, Order


class Waits:
    """Adds a pause, or ends a loop, a walk or a switch after its time."""

    def __init__(self, draft: Draft, loops: Loops) -> None:
        self._draft = draft
        self._scopes = draft.scopes
        self._loops = loops

    def wait(self, order: Order) -> None:
        loop = self._scopes.endless_loop_at_hand
        if loop and self._draft.following and self._draft.following.kind in STOPS:
            # "Keep walking, stop after 10 seconds" ends the loop; it is no pause in each pass.
            if self._scopes.innermost.owner is loop:
                self._scopes.close()
            self._loops.bound(loop, replace(order, captures={"lasting": order.captures}))
            return
        seconds = values.seconds(order, order.captures)
        stop = self._draft.stop_that_follows
        offs = self._draft.doings.switched_off(self._scopes.stack[0].steps) if stop else []
        if self._times_a_move(order, is_stopped=bool(stop), has_switches=bool(offs)):
            self._draft.doings.make_last(seconds, self._draft.last, order)
        else:
            self._scopes.add(Wait(seconds=seconds), order)
            if not offs:
                return
        # "Turn on the light, stop after 20 seconds" ends what the text began.
        for step in offs:
            self._scopes.add(step, order)
        self._draft.spent = stop

    def exit(self, order: Order) -> None:
        if self._draft.following or self._scopes.innermost.owner:
            self._scopes.add(Exit(), order)

    def stop(self, order: Order) -> None:
        if isinstance(self._scopes.innermost.owner, If):
            self.exit(order)
        elif self._scopes.endless_loop_at_hand and not self._draft.following:
            raise order.refusal(Message("orders.no_end"))
        elif self._draft.following and order.kind == "stop":
            self._scopes.add(Move(action=self._draft.profile.rest.id), order)

    def _times_a_move(self, order: Order, *, is_stopped: bool, has_switches: bool) -> bool:
        """As in "walk, stop after 8 seconds" and 往前走8秒后坐下, but not "walk, wait 8 s"."""
        is_after = order.kind == "after" or order.phrase.endswith(("后", "後", "later"))
        if not is_after or self._draft.last.kind != "move" or values.has_count(self._draft.last):
            return False
        if self._draft.profile.by_id[self._draft.last.captures["action"]].moves:
            return is_stopped or (order.kind == "wait" and order.gap == "none")
        return is_stopped and not has_switches
