"""A profile with devices and no actions, and routines for it."""

PROFILE = """
format_version = 1
name = "shed"

[[skills]]
name = "heater"
name_zh = "加热器"
parameters = [{ name = "on", type = "boolean" }]
topic = "shed/heater/set"
send = "{on}"
safe = { on = false }

[[skills]]
name = "lamp"
name_zh = "灯"
parameters = [{ name = "on", type = "boolean", sent_as = { true = "ON", false = "OFF" } }]
topic = "shed/lamp/set"
send = '{"state": "{on}"}'
state_topic = "shed/lamp"
state_field = "state"
availability = "shed/status"
timeout_seconds = 2

[[skills]]
name = "brightness"
name_zh = "亮度"
topic = "shed/lamp/set"
send = '{"brightness": {level}}'
state_topic = "shed/lamp"
state_field = "brightness"

[[skills.parameters]]
name = "level"
type = "integer"
unit = "%"
minimum = 0
maximum = 100
scale = 2.54

[[skills]]
name = "relay"
name_zh = "继电器"
parameters = [
    { name = "channel", type = "integer", minimum = 1, maximum = 4 },
    { name = "on", type = "boolean" },
]
topic = "shed/relay/{channel}"
send = "{on}"
safe = { on = false }

[[skills]]
name = "sign"
name_zh = "标牌"
parameters = [{ name = "text", type = "string" }]
topic = "shed/sign"
send = '{"text": "{text}", "size": 1}'

[[sensors]]
name = "temperature"
name_zh = "温度"
unit = "°C"
topic = "shed/air"
field = "air.celsius"
availability = "shed/status"

[[sensors]]
name = "voltage"
name_zh = "电压"
unit = "V"
topic = "shed/voltage"
max_age_seconds = 1
timeout_seconds = 1.5
"""

HEAT = "turn on the heater, wait 300 seconds, turn off the heater"


def profiles_in(folder, text=PROFILE):
    (folder / "shed.toml").write_text(text, "utf-8")
    return folder


def skill(name, relative=None, **arguments):
    return {"op": "skill", "name": name, "arguments": arguments, "relative": relative}


def plan(*body, profile="shed"):
    routine = {"version": 2, "body": list(body)}
    fields = {
        "kind": "routine",
        "action_sequence": [],
        "segments": [],
        "seconds": 0,
        "provider": "rules",
    }
    return {"profile": profile, "routine": routine, **fields}
