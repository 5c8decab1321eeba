import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.base import ConverseRequest, Turn
from providers.chat.drafts import read_draft
from providers.chat.prompts.conversation import conversation_prompt
from providers.chat.prompts.prompt import CONTEXT_TOKENS
from providers.llama import LlamaProvider
from providers.mock import MockProvider
from providers.resilience.chain import Chain
from tests.support.model_standin import Reply

TEXTS = st.builds(
    lambda piece, times: piece * times,
    st.text(max_size=5) | st.sampled_from(["龘", "🦊", '"\\', "<|im_end|>", "word "]),
    st.sampled_from([1, 30, 2000]),
)


def asking(text="Why?", **fields):
    return ConverseRequest(**{"text": text, "language": "en"} | fields)


@settings(max_examples=60)
@given(
    st.builds(
        ConverseRequest,
        text=TEXTS,
        language=st.sampled_from(["en", "zh"]),
        robot_name=TEXTS,
        user_name=TEXTS,
        memories=st.lists(TEXTS, max_size=7).map(tuple),
        turns=st.lists(st.builds(Turn, TEXTS, TEXTS), max_size=6).map(tuple),
        wants_story=st.booleans(),
    )
)
def test_a_prompt_fits_even_if_every_byte_is_a_token_and_holds_no_template_token(asked):
    prompt = conversation_prompt(asked)
    contents = [one["content"] for one in prompt.messages]
    assert sum(len(one.encode()) + 8 for one in contents) + prompt.max_tokens <= CONTEXT_TOKENS
    assert "<|" not in "".join(contents)


def test_the_oldest_turns_give_way_first():
    turns = tuple(Turn(f"{n} " + "q" * 140, "a" * 230) for n in range(6))
    questions = conversation_prompt(asking(turns=turns)).messages[1::2]
    assert [one["content"][0] for one in questions] == [*"2345W"]


def test_a_model_is_told_who_is_who_and_what_went_before(chat, model):
    model.script({"reply": "Because of the fur."})
    known = {"robot_name": "Maya", "user_name": "Tom", "memories": ("The user likes cats.",)}
    answer = chat.converse(asking(turns=(Turn("Do cats swim?", "Seldom."),), **known))
    [call] = model.calls
    assert answer.value.text == "Because of the fur."
    assert all(one in call.rules for one in ("You are Maya", "name is Tom", "likes cats"))
    assert [one["role"] for one in call.messages] == ["system", "user", "assistant", "user"]
    assert "likes cats" not in answer.value.instructions


def test_only_a_story_is_left_to_chance(chat, model):
    for wants_story in (False, True):
        chat.converse(asking(wants_story=wants_story))
    assert [one.body.get("parameters", one.body)["temperature"] for one in model.calls] == [0, 0.8]


def test_a_reply_that_is_cut_off_keeps_its_start(chat, model):
    model.script(Reply('{"reply": "Cats purr. They al', "length"))
    draft = chat.converse(asking()).value
    assert (draft.text, draft.cut_off) == ("Cats purr. They al", True)
    model.script({"reply": "Cats purr. One is named "})
    assert chat.converse(asking()).value.cut_off


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("Just words.", "Just words."),
        ('<think>hm</think>```json\n{"reply": "你好。"}\n```', "你好。"),
        ('{"reply":"One."}\n{"reply":"Two."}', "One."),
        ("<think>for ever", ""),
        ('{"reply": 7}', ""),
        ("{" * 3000, ""),
    ],
    ids=range(6),
)
def test_the_words_are_found_in_any_wrapping(reply, words):
    assert read_draft(reply) == words


def test_the_chain_passes_over_what_cannot_converse_or_is_down(llama, model, dead_url):
    def chain(*providers):
        return Chain(providers, fallback=MockProvider(), call_timeout=60, concurrency=1)

    model.script({"reply": "Hello."})
    answer = chain(MockProvider(), LlamaProvider(dead_url, "default"), llama).converse(asking())
    assert (answer.value.text, "cannot reach" in answer.failure) == ("Hello.", True)
    alone = chain(MockProvider())
    assert (alone.converses, alone.converse(asking()).value) == (False, None)
