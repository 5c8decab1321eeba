"""What the builders of one routine share."""

from __future__ import annotations

from services.orders.doings import Doings
from services.orders.orders import ENDS, Order
from services.orders.scopes import Scopes
from services.profiles import Profile


class Draft:
    """A routine that is half built, and the orders on either side of the one in hand."""

    def __init__(self, orders: list[Order], profile: Profile) -> None:
        self.profile = profile
        # Someone who ends blocks by name is taken at their word: nothing else then ends one,
        # and no reading of theirs is taken again.
        self.says_end = any(order.kind in ENDS for order in orders)
        self.scopes = Scopes()
        self.doings = Doings(profile, self.scopes)
        self.last = Order("", "")
        self.following: Order | None = None
        self.spent: Order | None = None  # a "stop" that only said when something ends

    @property
    def stop_that_follows(self) -> Order | None:
        following = self.following
        return following if following and following.kind in ("stop", "cease") else None
