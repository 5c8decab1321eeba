"""Asks a model each case, and counts the faults that are left after each layer."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from rich import box
from rich.table import Table

from providers.base import Provider, ProviderError
from providers.chat.drafts import read_draft
from providers.chat.prompts.conversation import conversation_prompt
from providers.chat.prompts.prompt import Message
from providers.chat.provider import ChatProvider
from services.conversation.drafts.layers import after_each_layer
from services.evaluation.replies.cases import Case
from services.evaluation.replies.faults import FAULTS, faults_of

_COLUMNS = ("sound", "empty", *FAULTS)
_NO_RULES = Message(role="system", content='Reply in JSON: {"reply":"..."}')


def measure(model: Provider, cases: Iterable[Case], timeout: float) -> dict[str, Any]:
    """Raises ProviderError, since a fallback's words would say nothing of the model."""
    results: dict[str, dict[str, Counter[str]]] = {}
    replies = []
    for case in cases:
        stages = {}
        for stage, text, instructions in _stages(model, case, timeout):
            faults = faults_of(text, case, instructions)
            counts = results.setdefault(case.lang, {}).setdefault(stage, Counter())
            counts.update(["cases", *(faults or ["sound" if text else "empty"])])
            stages[stage] = text
        replies.append({"text": case.text, "draft": stages["+ prompt"], "reply": text})
    return {"format_version": 1, "provider": model.name, "results": results, "replies": replies}


def _stages(model: Provider, case: Case, timeout: float) -> Iterator[tuple[str, str, str]]:
    request = case.request()
    if isinstance(model, ChatProvider):
        prompt = conversation_prompt(request)
        alone = model.complete(
            (_NO_RULES, *prompt.messages[1:]),
            prompt.schema,
            max_tokens=prompt.max_tokens,
            deadline=time.monotonic() + timeout,
        )
        yield "model alone", read_draft(alone.text), _NO_RULES["content"]
    draft = model.converse(replace(request, deadline=time.monotonic() + timeout)).value
    if draft is None:
        raise ProviderError("it gave no reply.", permanent=True)
    yield "+ prompt", draft.text, draft.instructions
    for layer, text in after_each_layer(draft, request):
        yield f"+ {layer}", text, draft.instructions


def tables(report: dict[str, Any]) -> Iterator[Table]:
    for language, stages in report["results"].items():
        title = f"{report['provider']}, {language}: replies of {stages['+ prompt']['cases']}"
        table = Table(
            "", *_COLUMNS, title=title, box=box.SIMPLE_HEAD, collapse_padding=True, padding=0
        )
        for stage, counts in stages.items():
            table.add_row(stage, *(str(counts[name]) for name in _COLUMNS))
        yield table
