import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.redis_groups import RedisCluster
from tests.support.school import Pupil, path_of, refusal, save
from tests.support.service import Service, agent

STORY = "Mia walked home. She waved to her mother."


@pytest.fixture(scope="module")
def running(tmp_path_factory, redis_server):
    folder = tmp_path_factory.mktemp("library")
    with Service(folder, redis_server.url, REDIS_PREFIX="library") as service:
        yield service


@pytest.fixture
def library(running):
    """With nothing but the shipped stories."""
    for story in listed(running, limit=200):
        running.request("DELETE", path_of(story))
    return running


def listed(service, **query):
    return service.get("/v1/stories", params=query).json()["stories"]


def titles(service, **query):
    return [one["title"] for one in listed(service, **query) if one["origin"] != "shipped"]


def edited_plan(service, actions=(6, 2)):
    plan = service.post("/v1/plans", {"text": STORY}).json()
    plan["segments"] = [plan["segments"][0] | {"actions": list(actions), "source": "operator"}]
    return plan | {"action_sequence": [*actions, 0]}


def perform(service, story, robot_id, **options):
    return service.post(path_of(story, "/perform"), {"robot_id": robot_id}, **options)


def test_a_story_comes_back_with_its_settings_edits_and_cast_and_never_expires(
    library, redis_server
):
    content = {"title": "回家 <b>", "text": STORY, "mode": "story", "max_seconds": 40.0}
    content |= {"narrate": True, "stage": 2, "cast": {"Mia": "r1"}, "plan": edited_plan(library)}
    story = library.get(path_of(save(library, **content))).json()
    assert {name: story[name] for name in content} == content
    with redis_server.client() as redis:
        assert {redis.ttl(key) for key in redis.scan_iter("library:*stories*")} == {-1}


@pytest.mark.parametrize(
    ("text", "title"),
    [("# The Kite\n\nMia ran.", "The Kite"), ("小明回家了。他很高兴。", "小明回家了"), ("!", "!")],
)
def test_a_story_without_a_title_takes_its_opening(library, text, title):
    assert save(library, text, title="  ")["title"] == title


def test_a_bad_story_is_refused_with_its_cause(library):
    for body, expected in (
        ({"text": " \n"}, (400, "invalid_request")),
        ({"text": "a" * 20_001}, (413, "text_too_long")),
        ({"text": "a", "title": "t" * 121}, (400, "invalid_request")),
        ({"text": "a", "cast": {"Mia": "no such/id"}}, (400, "invalid_request")),
    ):
        assert refusal(library.post("/v1/stories", body)) == expected
    assert titles(library) == []


def test_a_search_finds_words_as_people_type_them(library):
    save(library, "Zoë's cat sat in the café.", title="Tuesday", author="Ngozi")
    save(library, "龜兔賽跑開始了，Robot也來了。", title="運動會")
    save(library, "An education for a zebra.", title="Cats at school")
    for search, expected in {
        "ZOE cafe": ["Tuesday"],
        "ｃａｔ": ["Cats at school", "Tuesday"],
        "ngozi": ["Tuesday"],
        "兔赛跑": ["運動會"],
        "《运动会》 robot": ["運動會"],
        "zebra café": [],
        ".*%": [],
    }.items():
        assert titles(library, q=search) == expected, search
    assert [one["title"] for one in listed(library, q="獨木橋")] == ["独木桥"]


def test_the_list_is_paged_with_the_latest_first(library):
    for title in "abc":
        save(library, title=title)
    first = library.get("/v1/stories?limit=2&origin=teacher").json()
    assert ([one["title"] for one in first["stories"]], first["total"]) == (["c", "b"], 3)
    assert titles(library, after=first["next"], origin="teacher") == ["a"]


def test_a_title_finds_one_story_or_names_those_that_fit(library):
    kite, _ = save(library, title="The Kite"), save(library, title="The Kite Returns")

    def find(title):
        return library.get("/v1/stories/find", params={"title": title})

    assert find("the kite!").json() == find(kite["story_id"]).json() == kite
    assert find("returns").json()["title"] == "The Kite Returns"
    assert refusal(find("kite")) == (409, "ambiguous_story")
    assert kite["story_id"] in find("kite").json()["error"]
    own = save(library, title="独木桥")
    assert find("独木").json() == own
    assert refusal(find("Mia")) == refusal(find("")) == (404, "not_found")


def test_of_several_saves_over_one_version_one_wins(library):
    story = save(library)

    def replace(text):
        return library.request("PUT", path_of(story), json={"text": text, "version": 1})

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(replace, [f"Version {n}." for n in range(8)]))
    [winner] = [reply.json() for reply in replies if reply.ok]
    assert {refusal(reply) for reply in replies if not reply.ok} == {(409, "story_changed")}
    assert library.get(path_of(story)).json() == winner == replace(winner["text"]).json()
    assert refusal(library.request("DELETE", path_of(story, "?version=1"))) == (
        409,
        "story_changed",
    )
    assert library.request("DELETE", path_of(story, "?version=2")).ok
    assert refusal(replace("Too late.")) == (404, "not_found")


def test_a_request_that_is_sent_again_acts_once(library, robot_id):
    once = {"headers": {"Idempotency-Key": "k1"}}
    first, second = (library.post("/v1/stories", {"text": STORY}, **once).json() for _ in "12")
    assert first == second
    assert len({perform(library, first, robot_id, **once).json()["command_id"] for _ in "12"}) == 1


def test_a_shipped_story_is_copied_but_never_changed(library):
    [story] = listed(library, q="narrow bridge")
    for method in ("PUT", "DELETE"):
        reply = library.request(method, path_of(story), json={"text": "Mine.", "version": 1})
        assert refusal(reply) == (409, "story_is_shipped")
    for _ in range(2):
        library.post(path_of(story, "/copy"))
    assert titles(library) == ["The Narrow Bridge (3)", "The Narrow Bridge (2)"]


def test_the_shipped_stories_move_a_robot_in_both_languages(library):
    shipped = listed(library, origin="shipped")
    assert sorted(one["language"] for one in shipped) == ["en"] * 3 + ["zh"] * 3
    for summary in shipped:
        text = library.get(path_of(summary)).json()["text"]
        plan = library.post("/v1/plans", {"text": text}).json()
        assert plan["kind"] == "story"
        assert len(set(plan["action_sequence"])) >= 5, summary["title"]


def test_a_robot_performs_the_saved_edits(library, robot_id, tmp_path):
    story = save(library, STORY, plan=edited_plan(library))
    with agent(tmp_path / "robot", library.url, robot_id, "--speed", "100"):
        command_id = perform(library, story, robot_id).json()["command_id"]
        assert library.wait_for(robot_id, command_id, "done")["action_sequence"] == [6, 2, 0]
    assert listed(library)[0]["performed_at"]


def test_a_plan_that_does_not_fit_is_made_anew_unless_it_was_edited(library, robot_id):
    library.configure(robot_id, profile="bittle")
    plain = save(library, STORY, plan=library.post("/v1/plans", {"text": STORY}).json())
    command_id = perform(library, plain, robot_id).json()["command_id"]
    assert library.read(robot_id, command_id)["profile"] == "bittle"
    edited = save(library, STORY, plan=edited_plan(library))
    assert refusal(perform(library, edited, robot_id)) == (422, "invalid_plan")


def test_a_storys_limits_and_a_robots_stop_hold(library, robot_id):
    story = save(library, "wave 20 times", max_seconds=10)
    assert refusal(perform(library, story, robot_id)) == (422, "limit_exceeded")
    library.post(f"/v1/robots/{robot_id}/stop")
    assert refusal(perform(library, save(library), robot_id)) == (409, "robot_stopped")


def test_an_export_opens_whole_in_another_service(library, start_service):
    stories = [save(library, STORY, plan=edited_plan(library), cast={"Mia": "r1"})]
    stories += [save(library, "小明回家了。" * 3000, title=f"长故事 {n}") for n in range(50)]
    exported, other = library.get("/v1/stories/export").text, start_service()
    # As Notepad might save it again.
    resaved = json.dumps(json.loads(exported), indent=1, ensure_ascii=False).encode("utf-16")
    counts = other.post("/v1/stories/import", data=resaved).json()
    assert counts == {"added": 51, "copies": 0, "unchanged": 0}
    assert other.get("/v1/stories/export").text == exported
    assert other.get(path_of(stories[0])).json() == stories[0]
    assert len(titles(other, q="回家", limit=200)) == 50


def test_an_import_overwrites_nothing_and_repeats_nothing(library):
    story, _ = save(library, "Old words.", title="Old"), save(library, title="Same")
    exported = library.get("/v1/stories/export").json()
    library.request("PUT", path_of(story), json={"text": "New.", "title": "New", "version": 1})
    counts = [library.post("/v1/stories/import", exported).json() for _ in range(2)]
    assert [(one["copies"], one["unchanged"]) for one in counts] == [(1, 1), (0, 2)]
    assert sorted(titles(library)) == ["New", "Old", "Same"]


def test_a_faulty_file_adds_nothing(library):
    good = save(library) | {"story_id": "story_other"}
    file = library.get("/v1/stories/export").json()
    for faulty, cause in (
        (edited_plan(library), "not a library's file"),
        (file | {"format_version": 2}, "Update storymotion"),
        (file | {"stories": [good, good | {"text": ""}]}, "Story 2"),
        (file | {"stories": [good, good | {"mode": 7}]}, "stories.1.mode"),
    ):
        assert cause in library.post("/v1/stories/import", faulty).json()["error"]
    assert len(titles(library)) == 1


def test_the_library_and_keys_work_on_a_cluster(tmp_path):
    with (
        RedisCluster(tmp_path / "cluster") as cluster,
        Service(tmp_path / "web", cluster.url) as service,
    ):
        story = save(Pupil(service), "A zebra waved.", title="Zebra")
        assert titles(service, q="waved") == ["Zebra"]
        assert perform(service, story, "r1").status_code == 202
        exported = service.get("/v1/stories/export").json()
        assert service.request("DELETE", path_of(story)).ok
        assert service.post("/v1/stories/import", exported).json()["added"] == 1
