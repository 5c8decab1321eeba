"""Mends characters that were damaged on the way: mojibake, entities and apostrophes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from services.documents.traced import Edit, Traced

_INVISIBLE = re.compile(r"[\x00\u00ad\u200b\u2060\ufeff]|\x1b\[[\d;]*m")  # and a terminal's colours
# What UTF-8's bytes look like when they are read as Windows-1252, Latin-1 or Mac Roman.
_TAIL = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_MOJIBAKE = re.compile(
    rf"(?:[ÂÃ-ÇÉ][{_TAIL}]|[â-ï][{_TAIL}]{{2}}"
    rf"|[ä-é](?:[{_TAIL}] | [{_TAIL}])|ð[{_TAIL}]{{3}}|‚Ä\w)+"
)
_CLOSING_QUOTE = re.compile("â€[?\ufffd]?")  # its third byte has no character in Windows-1252
_APOSTROPHE_AS_GBK = re.compile("(?<=[A-Za-z])鈥[檛檚檓檙檝檒檇]")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};?|#[xX][0-9a-fA-F]{1,6};?|[A-Za-z]\w{1,30};)")
_MARK = "'’‘´`′ʼ＇"
_NEGATED = re.compile(
    r"\b(?:do|does|did|is|are|was|were|has|have|had|ca|wo|sha|ai|could|would|should|must|need"
    rf"|might|dare)(?P<gap> ?)n(?P<mark> ?[{_MARK}\"?\ufffd]{{1,3}} ?)t\b",
    re.IGNORECASE,
)
# A quick look for what the pattern above would change.
_ODD_NEGATION = re.compile(rf"[nN](?:(?<= .)['’]|(?!['’][tT]) ?[{_MARK}\"?\ufffd]{{1,3}} ?)[tT]")
_SHORTENED = re.compile(
    rf"(?<=[A-Za-z])(?:[‘´`′ʼ＇]| ['’´])(?=(?:s|d|m|re|ve|ll)\b(?![.,!?]?[{_MARK}]))"
)


def mend_encoding(traced: Traced) -> Traced:
    if traced.text.isascii():
        return traced.replaced(_INVISIBLE)
    traced = traced.edited(_mojibake(traced.text)).replaced(_CLOSING_QUOTE, "”")
    traced = traced.replaced(_APOSTROPHE_AS_GBK, lambda found: found[0].encode("gbk").decode())
    return traced.replaced(_INVISIBLE)


def mend_entities(traced: Traced) -> Traced:
    return traced.replaced(_ENTITY, _entity)


def mend_apostrophes(traced: Traced) -> Traced:
    edits = []
    for found in _NEGATED.finditer(traced.text) if _ODD_NEGATION.search(traced.text) else ():
        if found["gap"]:
            edits.append(Edit(*found.span("gap")))
        if found["mark"] not in ("'", "’"):
            edits.append(Edit(*found.span("mark"), "'"))
    return traced.edited(edits).replaced(_SHORTENED, "'")


def _mojibake(text: str) -> Iterator[Edit]:
    for found in _MOJIBAKE.finditer(text):
        from ftfy import fix_encoding

        # The character before tells "café…”" from a Chinese character with the same bytes.
        before = text[max(0, found.start() - 1) : found.start()]
        before = before if before.isascii() else ""
        mended = fix_encoding(before + found[0]).removeprefix(before)
        if mended == found[0]:
            continue
        if len(mended.encode()) != len(found[0]):  # damaged more than once
            yield Edit(*found.span(), mended)
            continue
        start = found.start()
        for character in mended:
            end = start + len(character.encode())
            yield Edit(start, end, character)
            start = end


def _entity(found: re.Match[str]) -> str:
    import html.entities

    if not found[1].startswith("#") and found[1] not in html.entities.html5:
        return "&" + found[1] if found[0].startswith("&amp;") else found[0]
    return _INVISIBLE.sub("", html.unescape("&" + found[1])).replace("\xa0", " ")
