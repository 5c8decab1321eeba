"""What spans the shards: the spread, pages, bounds and counters."""

from collections import Counter

import pytest

from services.delivery.commands import QueueOptions
from services.delivery.keys import Keys, slot_of
from services.model import Refusal
from tests.delivery.bench import content

ROBOTS = [f"robot-{number:02}" for number in range(30)]


def submit_story(bench, robot):
    return bench.store.commands.submit(QueueOptions(robot, 300), content([], False), job="{}")


@pytest.mark.parametrize("nodes", [2, 3, 5, 8])
def test_a_robots_keys_share_a_slot_and_robots_spread_evenly(nodes):
    keys, shares = Keys("any"), Counter()
    for number in range(6000):
        [slot] = set(map(slot_of, keys.of_robot(f"duos-{number}")))
        shares[slot * nodes // 16384] += 1
    assert max(shares.values()) < 1.15 * 6000 / nodes


def test_the_format_fixes_a_robots_keys():
    assert Keys("storymotion").of_robot("duos")[0] == "storymotion:2:{r78}:robot:duos"


def test_the_fleet_is_paged_by_name(bench):
    for robot in reversed(ROBOTS):
        bench.poll_classic(robot)
    assert [one.id for one in bench.store.robots.page(after=ROBOTS[4], limit=9)] == ROBOTS[5:14]
    assert bench.store.totals()["robots"] == len(ROBOTS)


def test_the_history_keeps_the_newest_of_all_robots(new_bench):
    bench = new_bench(history_size=50)
    ended = []
    for robot in ["busy"] * 45 + ROBOTS:
        bench.pass_time(1)
        ended.append(bench.submit(robot=robot))
        bench.store.commands.cancel(robot, ended[-1])
    bench.store.sweep()
    pages = [bench.store.commands.page(one, before=None, limit=99) for one in ["busy", *ROBOTS]]
    assert {one.command_id for page in pages for one in page} == set(ended[-50:])


def test_stories_are_planned_oldest_first_and_the_backlog_is_one_bound(new_bench):
    bench = new_bench(backlog=10)
    stories = []
    for robot in ROBOTS[:10]:
        bench.pass_time(1)
        stories.append(submit_story(bench, robot))
    with pytest.raises(Refusal, match="MAX_PLANNING_BACKLOG"):
        submit_story(bench, "late")
    assert [bench.store.jobs.claim().id for _ in stories] == stories
    bench.store.commands.cancel(ROBOTS[0], stories[0])
    assert submit_story(bench, "late")


def test_an_id_with_a_colon_names_no_part_of_a_command(bench):
    with pytest.raises(Refusal, match="no such"):
        bench.read(bench.submit() + ":plan")


def test_a_space_keeps_its_own_keys(bench):
    space = bench.store.space("stories")
    space.call("HSET", space.key("index"), "a", "甲")
    assert space.call("HGET", space.key("index"), "a").decode() == "甲"
    assert list(bench.store.scan()) == [space.key("index")]
