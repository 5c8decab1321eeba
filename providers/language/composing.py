"""Turns a reading into a proposal: what the text names, then what it implies, then how it feels."""

from __future__ import annotations

import math
import zlib
from collections import Counter
from collections.abc import Iterable

from providers.base import MAX_ACTIONS_PER_SEGMENT, MAX_INTENSITY, ActionCard, ActionRequest
from providers.language.reading import CALLED_FOR, IMPLIED, NAMED, Cue, Reading

# Sizes are in Chinese characters. Beyond this one, a segment is a passage of a longer story.
_REMARK = 40
_READ_IN_A_SECOND = 4
_CHARACTERS_FOR_AN_ACTION = 25
_ACTIONS_FOR_A_REMARK = 3
_SECONDS_FOR_ANY_SEGMENT = 19.0
# Providers are not told the stage. This many moves out, a robot looks for its way back.
_FAR = 2
_ACTIONS_BEFORE_A_FINALE = 4
_WORN_SHARE = 0.28
_DARK_MOODS = frozenset(("sad", "scared", "angry"))
_START, _END = -1.0, 2.0


def compose(request: ActionRequest, reading: Reading) -> tuple[int, ...]:
    draft = _Draft(request, reading)
    room = min(1 + int(reading.size // _CHARACTERS_FOR_AN_ACTION), MAX_ACTIONS_PER_SEGMENT)
    cues = _by_merit(reading.cues, draft)

    def follow(weakest: float, below: float, most: int = MAX_ACTIONS_PER_SEGMENT) -> None:
        for cue in cues:
            if weakest <= cue.strength < below and len(draft.performed) < most:
                draft.follow(cue)

    follow(NAMED, math.inf)
    draft.close_with_a_finale()
    if request.several_segments and reading.size > _REMARK:
        # A passage mentions much. Its chief event and its mood come before the rest.
        follow(CALLED_FOR, NAMED, most=1)
        draft.keep_pace()
        if request.intensity > 1:
            draft.show_feeling()
    follow(CALLED_FOR, NAMED)
    if request.several_segments:
        draft.keep_pace()
    follow(
        IMPLIED, CALLED_FOR, max(room - 1, 1) if request.several_segments else _ACTIONS_FOR_A_REMARK
    )
    if len(draft.performed) < room or draft.mute:
        draft.show_feeling()
    unnamed = all(cue.strength < CALLED_FOR for cue in cues)
    vague = not request.several_segments and (unnamed or draft.mute)
    follow(0.0, CALLED_FOR, max(room, 1 + vague))
    while len(draft.performed) < max(room - 1, 1) and draft.fill():
        pass
    draft.lead_in()
    return draft.proposal()


def _by_merit(cues: Iterable[Cue], draft: _Draft) -> list[Cue]:
    """One cue for each set of actions: mentions and the mood count for it, and wear against it."""
    strongest: dict[tuple[int, ...], Cue] = {}
    mentions: Counter[tuple[int, ...]] = Counter()
    for cue in cues:
        mentions[cue.actions] += 1
        if cue.strength > strongest.setdefault(cue.actions, cue).strength:
            strongest[cue.actions] = cue

    def merit(cue: Cue) -> float:
        wear = min(map(draft.share, cue.actions))
        in_mood = not draft.in_mood.isdisjoint(cue.actions)
        return cue.strength + 0.1 * min(mentions[cue.actions], 4) + 0.3 * in_mood - 2 * wear

    return sorted(strongest.values(), key=merit, reverse=True)


class _Draft:
    def __init__(self, request: ActionRequest, reading: Reading) -> None:
        self._request = request
        self._digest = reading.digest
        self._cards = {card.id: card for card in request.choices}
        self._allowed = [card for card in request.choices if card.id not in reading.ruled_out]
        self._uses = Counter(request.earlier_actions)
        self._walked = sum(card.moves * self._uses[card.id] for card in request.choices)
        self._size = reading.size
        self._seconds = request.seconds_left
        self._positions: dict[int, float] = {}
        self.performed: list[ActionCard] = []  # what the director should let through
        self.in_mood = frozenset(
            card.id
            for card in self._allowed
            if request.emotion != "calm" and request.emotion in card.emotions
        )

    @property
    def mute(self) -> bool:
        """Nothing so far but walking."""
        return all(card.action_class == "locomotion" for card in self.performed)

    def share(self, action: int) -> float:
        return self._uses[action] / max(len(self._request.earlier_actions), 5)

    def keep_pace(self) -> None:
        """From here on, take no longer than the words do, or later segments go short."""
        self._seconds = min(
            self._seconds, max(self._size / _READ_IN_A_SECOND, _SECONDS_FOR_ANY_SEGMENT)
        )

    def proposal(self) -> tuple[int, ...]:
        return tuple(sorted(self._positions, key=self._positions.__getitem__))

    def follow(self, cue: Cue) -> None:
        named = cue.strength >= NAMED
        cards = [card for card in self._allowed if card.id in cue.actions]
        if all(card.id in self._positions for card in cards):
            return
        if cue.strength < CALLED_FOR or self.performed:
            cards = [card for card in cards if named or self.share(card.id) < _WORN_SHARE]
        if cue.strength < CALLED_FOR:
            cards = [card for card in cards if self._is_fresh(card) and not self._jars(card)]

        if cue.strength < IMPLIED:
            cards = [card for card in cards if not card.finale]

        def preference(card: ActionCard) -> tuple[bool, int, int]:
            rank = card.concepts.index(cue.concept) if cue.concept in card.concepts else 0
            uses = self._uses[card.id]
            return (self._strays(card), *((rank, uses) if named or card.moves else (uses, rank)))

        if fitting := [card for card in cards if card.id in self._positions or self._fits(card)]:
            best = min(fitting, key=preference)
            self._add(best, cue.position, certain=not self._strays(best, _FAR + 1))
        elif named and (not self.performed or not self._request.several_segments):
            # The director has the last word, and its repair tells the writer why not.
            self._add(min(cards, key=preference), cue.position, certain=False)

    def close_with_a_finale(self) -> None:
        request = self._request
        earned = len(request.earlier_actions) >= _ACTIONS_BEFORE_A_FINALE
        if request.is_last and earned and request.intensity == MAX_INTENSITY:
            finales = [card for card in self._allowed if card.finale]
            self._add_one([card for card in finales if request.emotion in card.emotions], _END)

    def show_feeling(self) -> None:
        request = self._request
        if any(card.id in self.in_mood for card in self.performed):
            return
        grand = request.intensity == MAX_INTENSITY and request.several_segments
        cards = [
            card
            for card in self._allowed
            if card.id in self.in_mood
            and not card.finale
            and (grand or card.action_class != "high_intensity")
        ]
        fresh = [one for one in cards if self._is_fresh(one) and self.share(one.id) < _WORN_SHARE]
        if not self._add_one(fresh, _END) and not self.performed:
            twice = request.earlier_actions[-2:]
            self._add_one([card for card in cards if twice != (card.id, card.id)], _END)

    def fill(self, position: float = _END) -> bool:
        modest = [
            card
            for card in self._allowed
            if card.action_class != "high_intensity" and not card.finale
        ]
        fresh = [card for card in modest if self._is_fresh(card) and not self._jars(card)]
        far = abs(self._walked) >= _FAR
        homeward = [card for card in fresh if far and card.moves * self._walked < 0]
        neutral = [card for card in fresh if {"calm", self._request.emotion} & {*card.emotions}]
        choices = [homeward, neutral] if self.performed else [homeward, neutral, fresh, modest]
        return any(self._add_one(cards, position) for cards in choices)

    def lead_in(self) -> None:
        if self._request.several_segments and self.performed:
            first = min(self.performed, key=lambda card: self._positions[card.id])
            if first.action_class == "high_intensity":
                if len(self.performed) > 1:
                    self._positions[first.id] = _END + 1
                else:
                    self._seconds = self._request.seconds_left
                    self.fill(_START)

    def _add_one(self, cards: list[ActionCard], position: float) -> bool:
        """The least used; among equals the text's digest decides, so that stories differ."""
        if not (cards := [card for card in cards if self._fits(card)]):
            return False

        def turn(card: ActionCard) -> tuple[int, int]:
            return self._uses[card.id], zlib.crc32(card.name.encode(), self._digest) % 997

        card = min(cards, key=turn)
        self._add(card, _START if card.moves else position)
        return True

    def _add(self, card: ActionCard, position: float, *, certain: bool = True) -> None:
        if card.id not in self._positions and len(self._positions) < MAX_ACTIONS_PER_SEGMENT:
            self._positions[card.id] = position
            if certain:
                self.performed.append(card)

    def _fits(self, card: ActionCard) -> bool:
        if card.id in self._positions or len(self._positions) == MAX_ACTIONS_PER_SEGMENT:
            return False
        if card.finale and not self._request.is_last:
            return False
        if card.action_class == "high_intensity" and any(
            one.action_class == "high_intensity" for one in self.performed
        ):
            return False
        spent = sum(one.seconds for one in self.performed)
        paced = self.performed and not self._request.is_last
        return spent + card.seconds <= (self._seconds if paced else self._request.seconds_left)

    def _jars(self, card: ActionCard) -> bool:
        """A friendly gesture in a dark passage needs more than a passing word."""
        friendly = card.action_class in ("interaction", "high_intensity")
        dark = self._request.several_segments and self._request.emotion in _DARK_MOODS
        return friendly and dark and card.id not in self.in_mood

    def _strays(self, card: ActionCard, limit: int = _FAR) -> bool:
        return abs(self._walked) >= limit and card.moves * self._walked > 0

    def _is_fresh(self, card: ActionCard) -> bool:
        """Fit to be chosen on slight grounds: no repeat, no straying, no sudden about-turn."""
        last = self._request.last_action
        if card.id == last or self._strays(card):
            return False
        nearby = [*self.performed, *([self._cards[last]] if last in self._cards else [])]
        return not any(card.moves * one.moves < 0 for one in nearby)
