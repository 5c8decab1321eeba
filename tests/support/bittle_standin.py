"""A Petoi Bittle on a pseudo-terminal, with the quirks that its makers and users describe."""

import os
import select
import termios
import threading
import time
import tty

_SKILLS = "balance sit rest str buttUp hi hsk fiv hg chr nd ck wh dg pd ang snf mw"
SKILLS = {f"k{name}" for name in _SKILLS.split()}
GAITS = {"kwkF", "kbk", "kwkL"}


class Bittle:
    """`seconds` gives a skill's time, and `answers` a fixed reply to a line, such as a reading."""

    def __init__(self, *, seconds=None, answers=None, k_after_unknown=True, nyboard=False):
        self._master, self.terminal = os.openpty()
        tty.setraw(self.terminal)
        self.path = os.ttyname(self.terminal)
        self.seconds = seconds or {}
        self.answers = answers or {}
        self.k_after_unknown = k_after_unknown
        self.nyboard = nyboard
        self.low_battery = False
        self.writes = []
        self.times = []
        self.finished = []
        self.interrupted = []
        self.walking = False
        self._skill = None
        self._booting_until = None
        self._restart, self._deaf_until = None, 0
        self._open = True
        self._thread = threading.Thread(target=self._run)

    @property
    def lines(self):
        return [data.decode().strip() for data in self.writes]

    def say(self, *lines):
        os.write(self._master, "".join(f"{line}\r\n" for line in lines).encode())

    def boot(self, seconds):
        """Deaf until it is ready."""
        self._skill, self.walking = None, False
        self._booting_until = time.monotonic() + seconds
        self.say("k", "* Start *", "Bittle")

    def restart_when_opened(self, seconds):
        """As a boot loader: deaf and silent from when a program first sets the port's speed."""
        self._restart = (termios.tcgetattr(self.terminal)[4], seconds)

    def _is_in_boot_loader(self):
        if self._restart and termios.tcgetattr(self.terminal)[4] != self._restart[0]:
            self._deaf_until, self._restart = time.monotonic() + self._restart[1], None
        return time.monotonic() < self._deaf_until

    def _run(self):
        while self._open:
            self._is_in_boot_loader()
            if select.select([self._master], [], [], 0.005)[0]:
                data = os.read(self._master, 1024)
                if not (self._booting_until or self._is_in_boot_loader()):
                    for line in data.splitlines(keepends=True):
                        self._obey(line)
            if self._booting_until and time.monotonic() > self._booting_until:
                self._booting_until = None
                self.say("Ready!")
            if (skill := self._skill) and time.monotonic() > skill[1]:
                self._skill = None
                self.finished.append(skill[0])
                self.say("k")

    def _obey(self, data):
        line = data.decode().strip()
        if self._skill:
            self.interrupted.append(self._skill[0])
            self._skill = None
            if not self.nyboard:
                self.say("k")
        self.walking = line.split()[0] in GAITS and not self.low_battery
        self.times.append(time.monotonic())
        self.writes.append(data)
        if self.low_battery:
            self.say("Low power: 6.5V. The robot won't move.", "k")
        elif line in self.answers:
            self.say(*self.answers[line])
        elif self.walking:
            self.say("k")
        elif line in SKILLS:
            self.say(line[1:], "ok")  # Chatter that only contains a k is no answer.
            self._skill = (line, time.monotonic() + self.seconds.get(line, 0.1))
        else:
            self.say(f"?{line[1:]}" + "?" * (not self.nyboard), *["k"] * self.k_after_unknown)

    def unplug(self):
        if self._open:
            self._open = False
            self._thread.join()
            os.close(self._master)
            os.close(self.terminal)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self.unplug()
