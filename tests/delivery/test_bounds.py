"""What Redis holds does not grow without end, and idle robots write next to nothing."""

from tests.delivery.bench import ROBOT


def test_idle_polls_write_only_to_refresh_presence(bench):
    bench.poll_classic()
    bench.pass_time(24)
    before = bench.redis.info("persistence")["rdb_changes_since_last_save"]
    for _ in range(20):
        bench.poll_classic()
        bench.store.sweep()
        bench.store.jobs.claim()
    assert bench.redis.info("persistence")["rdb_changes_since_last_save"] == before


def test_presence_follows_polls(bench):
    assert not bench.store.robots.get(ROBOT).known
    bench.poll_classic()
    bench.pass_time(59)
    assert bench.store.robots.get(ROBOT).online
    bench.pass_time(1)
    assert not bench.store.robots.get(ROBOT).online


def test_history_and_its_idempotency_keys_are_bounded(new_bench):
    bench = new_bench(history_size=5)
    sizes = []
    for number in range(20):
        bench.pass_time(1)
        latest = bench.submit(replace=True, idempotency_key=f"key {number}")
        sizes.append(bench.redis.hlen(f"{bench.store.keys.shard(ROBOT).prefix}commands:{ROBOT}"))
    assert len(set(sizes[6:])) == 1
    page = bench.store.commands.page(ROBOT, before=None, limit=50)
    assert (len(page), page[0].command_id) == (6, latest)


def test_old_commands_and_unconfigured_robots_are_forgotten_but_configured_ones_stay(new_bench):
    bench = new_bench(history_age=1_000_000)
    bench.submit(idempotency_key="once")
    bench.poll_classic("passer-by")
    bench.store.robots.configure("ours", {"redeliver": True})
    bench.store.stops.send("halted")
    for _ in range(2):
        bench.pass_time(1001)
        bench.store.sweep()
    assert bench.keys() == {"robots", "robot:ours", "robot:halted", "totals"}


def test_a_flood_of_unknown_pollers_evicts_no_robot_with_work(new_bench):
    bench = new_bench(max_unconfigured_robots=3)
    command = bench.submit()
    for number in range(30):
        bench.pass_time(1)
        bench.poll_classic(f"stranger-{number}")
    bench.store.sweep()
    assert len(bench.store.robots.page(after=None, limit=100)) <= 4
    assert bench.poll_classic() == command


def test_the_plan_cache_keeps_the_newest(bench):
    for number in range(5):
        bench.pass_time(1)
        bench.store.cache_plan(f"digest-{number}", f"plan-{number}", size=2)
    bench.store.sweep()
    found = [bench.store.cached_plan(f"digest-{number}") for number in range(5)]
    assert found == [None, None, None, "plan-3", "plan-4"]
