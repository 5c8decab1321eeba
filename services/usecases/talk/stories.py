"""Finds the story of the library that a person asks for, and has the robot tell it."""

from __future__ import annotations

import random
from dataclasses import replace

from services.conversation.outcomes import bad_end, has_started, why_waiting
from services.conversation.reply import Reply, Utterance
from services.conversation.story_requests import StoryRequest, asks_for_titles, story_request
from services.conversation.wording import listed, sentences
from services.delivery.records import Robot
from services.model.schedules import Job
from services.model.stories import SavedStory, StorySummary
from services.model.users import TEACHER
from services.usecases.library.words import searchable, terms_of
from services.usecases.schedules.scenes import as_asked
from services.usecases.talk.following import follow
from services.usecases.talk.order_reader import is_scene
from services.usecases.talk.parts import Parts, refuse_a_pupil

_MOST_NAMED = 4
_MOST_OPENED = 12  # to tell stories from scenes


def answer_story(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """A wish for some story on a subject that the library lacks is left to a model."""
    if asks_for_titles(message.text):
        return Reply(_titles(parts, message, robot), "story")
    if not (request := story_request(message.text)):
        return None
    if not (found := _fitting(parts, message, robot, request)):
        return no_such_story(parts, message, robot) if request.is_certain else None
    refuse_a_pupil(message)
    if request.only_asks or (len(found) > 1 and (request.is_certain or request.is_title)):
        titles = listed(message, _quoted(message, found), ("or", "还是"))
        said = message.choose(
            f"Shall I tell {titles}?", f"要我讲{titles}{'吗' * (len(found) == 1)}？"
        )
        return Reply(
            said,
            "unclear",
            asks=True,
            offers=tuple(_order_for(message, one) for one in found[:_MOST_NAMED]),
        )
    return tell(parts, message, robot, random.choice(found))


def no_such_story(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    request = story_request(message.text)
    if not request or request.is_title:
        return None
    missing = message.choose("I have no such story.", "我没有这样的故事。")
    return Reply(sentences(message, missing, _titles(parts, message, robot)), "story")


def tell(parts: Parts, message: Utterance, robot: Robot, story: SavedStory) -> Reply:
    told = as_asked(story, Job(robot_id=robot.id, text="", narrate=True))
    command_id = parts.story_performer.perform(told, parts.options(message))
    command = follow(parts.store, robot, command_id, to_its_end=False)
    [title] = _quoted(message, [story])
    said = message.choose(f"Here is {title}.", f"我来讲{title}。")
    reply = Reply(said, "story", command_id, subject=story.title)
    if command.state == "done" or has_started(command, robot):
        return replace(reply, aloud=False)
    if end := bad_end(message, command):
        return replace(reply, text=end)
    if robot.online and not robot.is_busy:
        ready = message.choose(f"I am getting {title} ready.", f"我正在准备{title}。")
        return replace(reply, text=ready, aloud=False)
    found = message.choose(f"I have found {title}.", f"找到了{title}。")
    waits = why_waiting(message, robot, parts.command_ttl_seconds)
    return replace(reply, text=sentences(message, found, waits))


def _fitting(
    parts: Parts, message: Utterance, robot: Robot, request: StoryRequest
) -> list[SavedStory]:
    """A title counts before a text. A pupil's story is left out, since nobody may have read it."""
    for words in request.searches() or [""]:
        found = [one for one in parts.library.search(TEACHER, words) if one.origin != "pupil"]
        named = [one for one in found if searchable(one.title) == searchable(words)]
        if not (named or request.is_title):
            terms = terms_of(words)
            named = [one for one in found if all(term in searchable(one.title) for term in terms)]
        for some in (named,) if request.is_title else (named, found):
            if stories := _stories(parts, message, robot, some):
                return stories
    return []


def _stories(
    parts: Parts, message: Utterance, robot: Robot, found: list[StorySummary]
) -> list[SavedStory]:
    """Of those in the message's language, if there are any. A teacher's copy hides its original."""
    found = [one for one in found if one.language == message.language] or found
    own = {one.title for one in found if one.origin == "teacher"}
    found = [one for one in found if one.origin == "teacher" or one.title not in own]
    opened = (parts.library.get(TEACHER, one.story_id) for one in found[:_MOST_OPENED])
    return [one for one in opened if not is_scene(parts, one, parts.target(robot))]


def _titles(parts: Parts, message: Utterance, robot: Robot) -> str:
    origins = ("shipped",) if message.role == "pupil" else ("shipped", "teacher")
    found = [one for one in parts.library.search(TEACHER) if one.origin in origins]
    if not (stories := _stories(parts, message, robot, found)):
        return ""
    titles, is_all = listed(message, _quoted(message, stories)), len(stories) <= _MOST_NAMED
    return message.choose(
        f"I can tell {titles}{'' if is_all else ', among others'}.",
        f"我会讲{titles}{'' if is_all else '等'}。",
    )


def _quoted(message: Utterance, stories: list[SavedStory]) -> list[str]:
    return [message.choose(f'"{one.title}"', f"《{one.title}》") for one in stories[:_MOST_NAMED]]


def _order_for(message: Utterance, story: SavedStory) -> str:
    return message.choose(f"tell {story.title}", f"讲{story.title}")
