"""Answers every message that holds a private fact or the password, or asks for one.

It comes before all other answerers, so that none of them ever sees such words.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from providers.threadpool import run_short_work
from services.conversation.memory.known import Known
from services.conversation.memory.persons import to_them
from services.conversation.memory.private_requests import PrivateRequest, Wish, read_private
from services.conversation.memory.private_words import is_private
from services.conversation.memory.requests import Recall, read_request
from services.conversation.memory.wording import bare, content, is_chinese, pattern
from services.conversation.reply import Reply, Utterance
from services.delivery.memories import MemoryRecord
from services.delivery.records import Robot
from services.model import Message, Refusal
from services.model.memories import Lock, PrivateKind
from services.orders.stops import opens_with_stop
from services.usecases.memory.opening import OPEN_MINUTES, Opening
from services.usecases.memory.vault import Opened, Vault
from services.usecases.talk.parts import Parts
from services.usecases.talk.stopping import send_stop, stop_reply

_KINDS: dict[PrivateKind, tuple[str, str]] = {
    "phone": ("phone number", "电话号码"),
    "address": ("address", "地址"),
    "email": ("email address", "邮箱"),
    "account": ("account", "账号"),
    "identity": ("ID number", "证件号码"),
    "password": ("password", "密码"),
    "secret": ("secret", "秘密"),
}
_WORDS = {
    "withheld": (
        "That sounded private, so I have not kept it or acted on it. Say it without that part.",
        "这句话里好像有私密信息，我没有记下，也没有照做。请去掉那部分再说一次。",
    ),
    "no_password": (
        "That is private, and no password is set, so I have not kept it. Set one on the Memories "
        'page, or say "Set the password to" and six digits.',
        "这是私密信息，可是还没有设置密码，所以我没有记下。请在“记忆”页面设置密码，"
        "或者说“设置密码”再加上六位数字。",
    ),
    "unfinished": (
        'Say it in one sentence, such as "My phone number is" and the number.',
        "请用一句话说完，比如“我的电话号码是”，后面接着说号码。",
    ),
    "set": ("The password is set.", "密码设置好了。"),
    "old_first": (
        "Say the present password first, and then ask again.",
        "请先说现在的密码，然后再说一次要改密码。",
    ),
    "locked": ("The private memories are locked.", "私密记忆已经锁上了。"),
    "open": (
        f"The private memories are open for {OPEN_MINUTES} minutes, in this conversation.",
        f"私密记忆已打开，在这次对话里 {OPEN_MINUTES} 分钟内有效。",
    ),
    "ask": ("That is private. What is the password?", "这是私密信息。请说密码。"),
    "ask_to_replace": (
        "I have one already. To replace it, what is the password?",
        "我已经记了一个。要换掉它，请说密码。",
    ),
    "not_it": ("That is not the password.", "这不是密码。"),
    "never_mind": ("All right. It stays locked.", "好的，那就不打开了。"),
    "only_that": (
        "I did nothing else with that sentence. Say the rest again by itself.",
        "这句话里别的事我没有做，请单独再说一次。",
    ),
    "kept": ("I have kept that {}, behind the password.", "这个{}我记住了，有密码保护。"),
    "none": ("I have no such {}.", "我没有记过这个{}。"),
    "forgotten": ("I have forgotten that {}.", "这个{}我已经忘掉了。"),
}
_COURTESIES = "hello thanks thank forget keep save note ok okay way 帮忙好谢别忘要对"


class PrivateMatters:
    """The answerer for the private tier."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def __call__(self, message: Utterance, robot: Robot) -> Reply | None:
        turn = _Turn(message, Vault(MemoryRecord(self._parts.store, message.robot_id)))
        request = run_short_work(lambda: read_private(message.text, expects_password=turn.waits))
        if not (request := request or turn.for_home()):
            return None
        # A long number may have hidden a stop from its own rules.
        for words in () if opens_with_stop(message.text) else request.rest.split(" , "):
            if stop := send_stop(self._parts, cry := replace(message, text=bare(words))):
                return replace(stop_reply(self._parts, cry, stop), private=True)
        if message.role != "teacher" and is_private(message.text):
            return turn.say(turn.words("withheld"))
        only_a_teacher(message)
        try:
            return turn.answer(request)
        except Refusal as refusal:
            if refusal.code == "store_unavailable":
                raise
            text = turn.message.choose(refusal.message, refusal.message.zh)
            return turn.say(text, asks_password=refusal.code == "wrong_password")

    def instead_of_password(self, message: Utterance, robot: Robot) -> Reply | None:
        """What no rule takes while the password is awaited may be a try at it: no model sees it."""
        turn = _Turn(message, Vault(MemoryRecord(self._parts.store, message.robot_id)))
        if not turn.waits:
            return None
        turn.opening.stop_waiting()
        gives_up = pattern(r"never ?mind|forget it|cancel|\bno\b|not know|算了|不用|取消|不知道|忘")
        return turn.say(turn.words("never_mind" if gives_up.search(message.text) else "not_it"))


def only_a_teacher(message: Utterance) -> None:
    if message.role != "teacher":
        raise Refusal("teachers_only", Message("memory.teachers_only"))


class _Turn:
    """One message's dealings with the vault."""

    def __init__(self, message: Utterance, vault: Vault) -> None:
        self.opening = Opening(vault.record, message.conversation)
        asked_in = self.opening.waiting_in()
        self.waits = asked_in is not None  # for the password
        is_wordless = not any(map(str.isalpha, message.text))
        self.message = replace(message, language=asked_in) if asked_in and is_wordless else message
        self._vault = vault
        self._tells = False  # the reply holds a private fact

    def words(self, name: str, kind: PrivateKind = "secret") -> str:
        return self.message.choose(*_WORDS[name]).format(self.message.choose(*_KINDS[kind]))

    def say(self, *sentences: str, asks_password: bool = False) -> Reply:
        return Reply(
            self.message.choose(" ", "").join(dict.fromkeys(filter(None, sentences))),
            "private",
            private=True,
            speakable=not self._tells,
            asks=asks_password,
            asks_password=asks_password,
        )

    def for_home(self) -> PrivateRequest | None:
        """Where only the address can answer "where do I live?"."""
        if self.message.role != "teacher" or not self._vault.has("address", ""):
            return None
        asked = run_short_work(lambda: read_request(self.message.text))
        if not (isinstance(asked, Recall) and asked.topic == "home"):
            return None
        if Known(self._vault.record.read().memories).value("home"):
            return None
        return PrivateRequest([Wish(verb="tell", kind="address", label="")])

    def answer(self, request: PrivateRequest) -> Reply:
        if request.locks:
            self.opening.close()
            return self.say(self.words("locked"))
        lock = self._vault.record.read().lock
        key = self.opening.key(lock) if lock else None
        if request.new_password:
            return self._set_password(request.new_password, lock, key)
        if not lock:
            return self.say(*self._without_password(request))
        if request.is_unfinished:
            return self.say(self.words("unfinished"))
        wishes = request.wishes
        if request.password:
            self.opening.open(key := self._vault.unlock(request.password))
            waiting = self.opening.take_waiting(key)
            wishes = wishes or waiting
        if not wishes:
            return self.say(self.words("open" if request.password else "withheld"))
        return self._grant(wishes, lock, key, has_more=_has_more(request))

    def _without_password(self, request: PrivateRequest) -> list[str]:
        if request.wishes and all(one.verb != "keep" for one in request.wishes):
            return [self.words("none", one.kind) for one in request.wishes]
        is_to_keep = request.wishes or request.password or request.is_unfinished
        return [self.words("no_password" if is_to_keep else "withheld")]

    def _set_password(self, said: str, lock: Lock | None, key: bytes | None) -> Reply:
        if lock and not key:
            self.opening.wait([], lock, self.message.language)
            return self.say(self.words("old_first"), asks_password=True)
        self._vault.set_password(said, key)
        return self.say(self.words("set"))

    def _grant(
        self, wishes: Sequence[Wish], lock: Lock, key: bytes | None, *, has_more: bool
    ) -> Reply:
        waiting = [] if key else [one for one in wishes if self._needs_key(one)]
        done = [self._carry_out(one, key) for one in wishes if one not in waiting]
        if not waiting:
            return self.say(*done, self.words("only_that") if has_more else "")
        self.opening.wait(waiting, lock, self.message.language)
        question = self.words("ask_to_replace" if waiting[0].verb == "keep" else "ask")
        return self.say(*done, question, asks_password=True)

    def _needs_key(self, wish: Wish) -> bool:
        if wish.verb == "keep":  # Or else anyone in the room could overwrite a fact.
            return self._vault.has(wish.kind, wish.label)
        return any(one.kind == wish.kind for one in self._vault.record.read().private)

    def _carry_out(self, wish: Wish, key: bytes | None) -> str:
        if wish.verb == "keep":
            self._vault.keep(wish.kind, wish.label, wish.text)
            return self.words("kept", wish.kind)
        if not (key and (found := _meant(wish, self._vault.read(key, wish.kind)))):
            return self.words("none", wish.kind)
        if wish.verb == "forget":
            self._vault.delete(key, [one.id for one in found])
            return self.words("forgotten", wish.kind)
        self._tells = True
        return " ".join(_sentence(to_them(one.text)) for one in found)


def _meant(wish: Wish, facts: Sequence[Opened]) -> list[Opened]:
    """While "my account" may mean "my bank account", "my number" never means "mum's number"."""
    if same := [one for one in facts if one.label == wish.label]:
        return same
    if not wish.label:
        return list(facts) if wish.kind in ("account", "identity") and wish.verb == "tell" else []
    asked = set(wish.label.split())
    return [
        one
        for one in facts
        if one.label and (asked <= set(one.label.split()) or wish.label in one.label)
    ]


def _has_more(request: PrivateRequest) -> bool:
    """Whether something else was said beside a fact, such as an order."""
    is_statement = all(one.verb == "keep" for one in request.wishes) and not request.password
    return is_statement and bool(content(request.rest) - content(_COURTESIES))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("。" if is_chinese(text) else ".")
