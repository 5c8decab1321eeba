import uuid

import pytest

from services.delivery import stories
from services.delivery.policy import Policy
from services.delivery.store import Store
from services.model import Refusal
from services.model.stories import StoryContent
from services.model.users import TEACHER, User
from services.usecases.library.library import Library
from services.usecases.library.transfer import import_library

PUPIL = User("pupil", "key_1", "Class 3B", "mia")


@pytest.fixture
def library(redis_server):
    store = Store(redis_server.url, Policy(namespace=uuid.uuid4().hex))
    yield Library(stories.Stories(store))
    store.close()


def fill(library, user):
    added = []
    with pytest.raises(Refusal) as refused:
        while len(added) < 20:
            added.append(library.add(user, StoryContent(title="t", text="word " * 2000)))
    assert refused.value.code == "library_full"
    return added


@pytest.mark.parametrize(("bound", "value"), [("MAX_STORIES", 4), ("MAX_LIBRARY_BYTES", 44_000)])
def test_pupils_leave_the_teacher_room_and_a_deletion_makes_more(
    library, monkeypatch, bound, value
):
    monkeypatch.setattr(stories, bound, value)
    handed_in = fill(library, PUPIL)
    assert (len(handed_in), len(fill(library, TEACHER))) == (3, 1)
    library.replace(TEACHER, handed_in[0].story_id, StoryContent(text="Shorter."), 1)
    for story in handed_in[:2]:
        library.delete(TEACHER, story.story_id)
    more = [handed_in[0].model_copy(update={"story_id": f"story_{n}"}) for n in range(3)]
    with pytest.raises(Refusal, match="Export it"):
        import_library(library, more)
    assert len(fill(library, TEACHER)) == 2


def test_a_title_can_be_kept_from_finding_what_nobody_has_read(library):
    story = library.add(PUPIL, StoryContent(title="The Dragon", text="It flew."))
    assert library.find("dragon") == story
    with pytest.raises(Refusal, match="No story"):
        library.find("dragon", handed_in=False)
