"""A real Mosquitto on loopback, and devices that talk to it."""

import getpass
import shutil
import socket
import subprocess
import threading
import time

import pytest

from tests.support.processes import Process, free_port, wait_until


class Mosquitto(Process):
    """`kill()` and `start()` restart it on the same port, with nothing retained."""

    def __init__(self, folder, *, login=None, tls=False):
        pytest.importorskip("paho.mqtt", reason="needs the extra mqtt")
        if not (program := shutil.which("mosquitto")):
            pytest.skip("needs mosquitto on PATH")
        super().__init__([program, "-c", "mosquitto.conf"], folder)
        self.port, self.login = free_port(), login
        self.address = f"127.0.0.1:{self.port}"
        self.ca_file = self.folder / "cert.pem" if tls else None
        lines = [f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1"]
        lines += [f"allow_anonymous {str(not login).lower()}", "set_tcp_nodelay true"]
        if login:
            self._run("mosquitto_passwd", "-b", "-c", "passwords", *login)
            lines.append("password_file passwords")
        if tls:
            key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
            name = "-subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
            self._run(*f"openssl req -x509 {key} {name} -out cert.pem".split())
            lines += ["certfile cert.pem", "keyfile key.pem"]
        (self.folder / "mosquitto.conf").write_text("\n".join(lines) + "\n")

    def start(self):
        return super().start().wait_ready(self._listens)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _run(self, *command):
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)


class Device:
    """Hears every topic. `answer(topic, payload)` may return a topic and a payload to publish."""

    def __init__(self, broker, answer=lambda topic, payload: None, *, will=None, name=""):
        from paho.mqtt.client import CallbackAPIVersion, Client

        self.answer = answer
        self.heard = []  # topic, payload and time
        self._broker = broker
        self._ready = threading.Event()
        # With a name, the broker keeps its session while it is away.
        self.client = Client(
            CallbackAPIVersion.VERSION2, name, clean_session=not name, reconnect_on_failure=False
        )
        if broker.login:
            self.client.username_pw_set(*broker.login)
        if broker.ca_file:
            self.client.tls_set(str(broker.ca_file))
        if will:
            self.client.will_set(will, "offline", retain=True)
        self.client.on_connect = lambda client, *_: client.subscribe("#", qos=1)
        self.client.on_subscribe = lambda *_: self._ready.set()
        self.client.on_message = self._on_message

    def _on_message(self, client, data, message):
        self.heard.append((message.topic, message.payload.decode(), time.perf_counter()))
        if reply := self.answer(message.topic, message.payload.decode()):
            client.publish(*reply)

    def got(self, topic):
        return [payload for one, payload, _ in self.heard if one == topic]

    def wait_for(self, topic, *payloads):
        wait_until(lambda: len(self.got(topic)) >= len(payloads), f"{payloads} on {topic}")
        assert self.got(topic) == list(payloads)

    def say(self, topic, payload, retain=False):
        self.client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(30)

    def lose_power(self):
        self.client.socket().shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        self.client.connect("127.0.0.1", self._broker.port)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.client.loop_start()
        assert self._ready.wait(30)
        return self

    def __exit__(self, *error):
        self.client.disconnect()
        self.client.loop_stop()
        # paho closes its sockets only once nothing refers to it.
        self.client.on_subscribe = self.client.on_message = None
        self.client = None
