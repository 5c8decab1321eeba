import os
import pty
import select
import subprocess
import sys
from contextlib import contextmanager

from tests.runtime.serving import STORYMOTION, error_line, run
from tests.support.memories import PASSWORD, Owner
from tests.support.processes import ROOT, wait_until

FILE_AS_MICROPHONE = """
from services.cli import main
from services.listening import microphone
microphone.from_microphone = lambda device: microphone.read_blocks(open(device, "rb"))
main()
"""


@contextmanager
def terminal(*arguments, program=STORYMOTION):
    """Yields a function that types a line, and returns all that is shown up to a prompt."""
    ours, theirs = pty.openpty()
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def type_line(line, prompt="you:"):
        shown = bytearray()

        def prompted():
            if select.select([ours], [], [], 0)[0]:
                shown.extend(os.read(ours, 4096))
            return shown.rstrip().endswith(f"\n{prompt}".encode())

        if line is not None:
            os.write(ours, f"{line}\n".encode())
        wait_until(prompted, shown)
        return shown.decode()

    with subprocess.Popen(
        [*program, *arguments], env=env, start_new_session=True, **streams
    ) as chat:
        try:
            yield type_line
            os.write(ours, b"\x04")
            assert chat.wait(60) == 0
        finally:
            chat.kill()
            os.close(ours)
            os.close(theirs)


def test_a_password_is_not_echoed_and_an_error_does_not_end_the_chat(service, robot_id):
    Owner(service, robot_id).with_phone()
    with terminal("chat", "--robot", robot_id, "--url", service.url) as type_line:
        assert "is offline" in type_line(None)
        assert "has no recogniser" in type_line("")
        type_line("What is my phone number?", "password:")
        shown = type_line(PASSWORD)
        assert ("0142" in shown, PASSWORD in shown) == (True, False)


def test_piped_lines_are_answered_one_by_one(service, robot_id):
    service.configure(robot_id, wake_name="Maya")
    options = ("chat", "--robot", robot_id, "--url", service.url)
    done = run(*options, stdin="\ufeffwhat time is it\r\n\r\n现在几点\n".encode())
    english, chinese = done.stdout.splitlines()
    assert (english[:11], chinese[:9]) == ("Maya: It is", "Maya: 现在是")
    assert "UTF-8" in error_line(
        run(*options, stdin="现在几点".encode("gbk"), PYTHONIOENCODING="utf-8:strict")
    )


def test_enter_alone_sends_what_is_spoken(start_service, robot_id, tmp_path):
    from tests.support.room import People, recorded, to_wav, whisper_settings

    web, spoken = start_service(**whisper_settings()), tmp_path / "question.wav"
    with People() as people:
        spoken.write_bytes(to_wav(recorded(people.say("What time is it?"), below=30)))
    options = ("chat", "--robot", robot_id, "--url", web.url, "--device", spoken)
    with terminal(*options, program=[sys.executable, "-c", FILE_AS_MICROPHONE]) as type_line:
        type_line(None)
        shown = type_line("").lower()
    assert ("heard: what time is it" in shown, f"{robot_id}: it is" in shown) == (True, True)
