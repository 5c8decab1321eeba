import json

from tests.runtime.serving import error_line, run


def test_schedules_are_made_listed_paused_and_removed(start_service):
    env = {"STORYMOTION_URL": start_service(TIME_ZONE="Europe/Berlin").url}
    sent = run("send", "半小时后挥手", **env)
    assert (sent.returncode, "已安排“挥手”" in sent.stdout, "away" in sent.stderr) == (
        0,
        True,
        True,
    )
    weekly = ("--story", "narrow bridge", "--at", "9:00", "--days", "Weekdays", "--json")
    made = json.loads(run("schedules", "add", *weekly, **env).stdout)
    assert run("schedules", "pause", made["schedule_id"], **env).stdout == "Paused.\n"
    row = run("schedules", "list", **env).stdout.splitlines()[-1]
    assert "paused" in row
    assert "The Narrow Bridge; every weekday at 09:00 (Europe/Berlin)" in row
    assert "fires next" in run("schedules", "resume", made["schedule_id"], **env).stdout
    assert run("schedules", "remove", made["schedule_id"], **env).returncode == 0
    assert "no such schedule" in error_line(run("schedules", "pause", made["schedule_id"], **env))
