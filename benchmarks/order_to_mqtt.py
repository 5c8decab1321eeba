"""From an order to a device hearing its MQTT message, with a real agent and Mosquitto."""

import itertools
import statistics
import time

from benchmarks.harness import Rig
from tests.support.broker import Device, Mosquitto
from tests.support.processes import wait_until
from tests.support.service import agent
from tests.support.shed import profiles_in

RUNS = 100
TOPIC = "shed/heater/set"
# The heater has a safe value, so the journal is synced twice before each message.
ORDERS = itertools.cycle(["turn on the heater", "关闭加热器"])


def milliseconds(device, send):
    device.heard.clear()
    began = time.perf_counter()
    send()
    wait_until(lambda: device.heard)
    return (device.heard[0][2] - began) * 1000


def show(label, device, send):
    times = []
    for _ in range(RUNS):
        times.append(milliseconds(device, send))
        time.sleep(0.1)  # for the agent to report, and to poll again
    median = statistics.median(times)
    print(f"{label}: median {median:.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms")
    return median


with Rig() as rig, rig.service(PROFILES_DIR=profiles_in(rig.new_folder())) as service:
    broker = rig.enter_context(Mosquitto(rig.new_folder()))
    device, sender = (rig.enter_context(Device(broker)) for _ in range(2))
    options = ("--profile", "shed", "--driver", "mqtt", "--broker", broker.address)
    robot = rig.enter_context(agent(rig.new_folder(), service.url, "r1", *options))
    wait_until(lambda: "connected as" in robot.stderr)
    baseline = show("baseline, a bare publish", device, lambda: sender.client.publish(TOPIC, "1"))
    median = show("an order", device, lambda: service.submit("r1", text=next(ORDERS)))
    print(f"an order adds {median - baseline:.1f} ms to the broker's own time")
