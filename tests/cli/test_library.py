import json

from tests.runtime.serving import error_line, run
from tests.support.school import TEACHERS_KEY
from tests.support.service import agent


def test_a_pupil_hands_in_a_file_and_the_teacher_performs_it(start_service, tmp_path):
    service = start_service(API_AUTH_KEY=TEACHERS_KEY)
    env = {"STORYMOTION_URL": service.url, "API_AUTH_KEY": TEACHERS_KEY}
    made = run("keys", "make", "Class", "3B", "--qr", str(tmp_path / "code.png"), **env)
    assert (tmp_path / "code.png").read_bytes().startswith(b"\x89PNG")
    assert "--host 0.0.0.0" in made.stderr
    pupil = env | {"API_AUTH_KEY": made.stdout.strip().partition("#key=")[2]}
    file = tmp_path / "story.txt"
    file.write_text("小明回家了。他向妈妈挥手。", "utf-16")
    assert "Saved 小明回家了" in run("library", "save", str(file), **pupil).stdout
    assert "pupil's key may not" in error_line(run("library", "perform", "回家", **pupil))
    assert "by Class 3B" in run("library", "list", "--handed-in", **env).stdout
    with agent(tmp_path / "robot", service.url, "r1", "--speed", "100"):
        performed = run("library", "perform", "回家", "--robot", "r1", **env)
    assert (performed.returncode, "wave" in performed.stdout) == (0, True)
    run("keys", "revoke", "Class 3B", **env)
    assert "revoked" in error_line(run("library", "list", **pupil))


def test_a_story_is_replaced_exported_deleted_and_imported(start_service, tmp_path):
    env = {"STORYMOTION_URL": start_service().url}
    text, exported = tmp_path / "story.txt", str(tmp_path / "library.json")
    text.write_text("Mia waved.")
    run("library", "save", str(text), "--title", "Hello", "--cast", "Mia=r1", "--narrate", **env)
    over = ("library", "save", str(text), "--over", "hello", "--version", "1")
    text.write_text("Mia danced.")
    assert "version 2" in run(*over, **env).stdout
    text.write_text("Mia left.")
    assert "since you opened it" in error_line(run(*over, **env))
    run("library", "export", exported, **env)
    run("library", "delete", "hello", "--yes", **env)
    assert "Added 1" in run("library", "import", exported, **env).stdout
    story = json.loads(run("library", "show", "hello", "--json", **env).stdout)
    assert (story["text"], story["cast"], story["narrate"]) == ("Mia danced.", {"Mia": "r1"}, True)
