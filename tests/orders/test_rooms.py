"""Orders that name devices by room, kind and other names."""

from pathlib import Path

import pytest
import tomli

from providers.base import Match
from services.model.steps import walk
from services.profiles import Profile
from tests.orders.routing import refused, routed, sketch
from tests.support.scripted import ScriptedProvider

FLAT = Profile.model_validate(tomli.loads(Path(__file__).with_name("flat.toml").read_text("utf-8")))
LIGHTS_OFF = "main_light=off bedroom_light=off lamp=off kitchen_light=off"


def done(text, profile=FLAT, **options):
    """Each setting as name=value, each step up or down with its sign, each reading with a "?"."""
    said = []
    for _, step in walk(routed(text, profile, **options).performance.steps):
        if step.kind == "skill":
            values = [
                ("on" if one else "off") if isinstance(one, bool) else str(one).removesuffix(".0")
                for one in step.arguments.values()
            ]
            sign = "=" if not step.relative else "" if values[0][0] == "-" else "+"
            said.append(step.name + sign + ",".join(values))
        elif step.kind == "read":
            said.append(f"?{step.sensor}")
        elif step.kind == "if":
            said.append(f"if{step.compare}{step.value:g}")
        elif step.kind != "move":
            said.append(step.kind)
    return " ".join(said)


@pytest.fixture(scope="module")
def discovered():
    from tests.profiles.test_discovery import SAMPLES, drafted

    return Profile.model_validate(tomli.loads(drafted(SAMPLES).text()))


@pytest.fixture(scope="module")
def tools():
    """As discovery lists them, with all but `wipe` then enabled."""
    types = pytest.importorskip("mcp.types", reason="needs the extra mcp")
    from services.profiles.discovery.draft import Draft
    from services.profiles.discovery.tools import add_tools

    level = {"type": "integer", "minimum": 0, "maximum": 100}
    schemas = {
        "set_light": {"room": {"enum": ["kitchen", "attic"]}, "on": {"type": "boolean"}},
        "set_volume": {"level": level},
        "set_mode": {"mode": {"enum": ["eco", "boost"]}},
        "move_arm": {"x": level, "y": level},
        "feed_fish": {},
        "wipe": {},
    }
    draft = Draft("shop", "in a test")
    add_tools(
        draft,
        [
            types.Tool(name=name, input_schema={"properties": one, "required": list(one)})
            for name, one in schemas.items()
        ],
    )
    document = tomli.loads(draft.text())
    for skill in document["skills"]:
        skill["enabled"] = skill["name"] != "wipe"
    return Profile.model_validate(document)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("打开客厅的灯", "main_light=on"),
        ("把卧室空调关了", "ac=off"),
        ("turn the lights off in the den", "lamp=off"),
        ("turn off all the lights", LIGHTS_OFF),
        ("灯全关了", LIGHTS_OFF),
        ("turn off everything in the kitchen", "kitchen_light=off kettle=off"),
        ("把卧室的电器都关掉", "bedroom_light=off ac=off"),
        ("打开客厅和厨房的灯", "main_light=on kitchen_light=on"),
        ("卧室的灯和空调都关掉", "bedroom_light=off ac=off"),
        ("turn on the fan and the light in the living room", "fan=on main_light=on"),
        ("in the kitchen, kettle on, light off", "kettle=on kitchen_light=off"),
        ("把窗帘拉开", "curtains=on"),
        ("空调调到26度", "ac_temperature=26"),
        ("空调开到26度", "ac=on ac_temperature=26"),
        ("set the lamp to 40%", "lamp_brightness=40"),
        ("dim the lamp to 20 percent", "lamp_brightness=20"),
        ("台灯调到最暗", "lamp_brightness=1"),
        ("再高两度", "ac_temperature+2"),
        ("make the bedroom 9 °F cooler", "ac_temperature-5"),
        ("turn the fan up", "fan_speed+1"),
        ("打开台灯，暗一点", "lamp=on lamp_brightness-20"),
        ("lamp on, a bit brighter", "lamp=on lamp_brightness+20"),
        ("kettle on, set the lamp to 9%, turn it off", "kettle=on lamp_brightness=9 lamp=off"),
        ("打开卧室的灯，等5秒，关灯", "bedroom_light=on wait bedroom_light=off"),
        ("turn on the kitchen light for 9 seconds", "kitchen_light=on wait kitchen_light=off"),
        ("what is the temperature in the bedroom?", "?bedroom_air"),
        ("客厅现在多少度", "?lounge_air"),
        ("如果卧室温度高于28度，打开空调，调到25度", "?bedroom_air if>28 ac=on ac_temperature=25"),
        ("客厅超过30度就开风扇", "?lounge_air if>30 fan=on"),
    ],
)
def test_an_order_reaches_the_devices_that_it_names(text, steps):
    assert done(text) == steps


@pytest.mark.parametrize("mode", ["auto", "command"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("开灯", ["main light", "bedroom light", "Say which"]),
        ("a bit brighter", ["main light brightness", "lamp brightness"]),
        ("what is the temperature", ["bedroom air", "lounge air"]),
        ("turn on the garage light", ["no room garage", "workshop"]),
        ("turn on the fan in the snug", ['"snug"', "workshop"]),
        ("打开茶室的风扇", ['"茶室"']),
        ("what's the humidity in the barn", ['"barn"']),
        ("turn on the bedroom fan", ['no "fan" in bedroom', "living room"]),
        ("打开厨房的灯和空调", ['no "空调" in kitchen']),
        ("卧室关灯，关风扇", ['no "风扇" in bedroom']),
        ("打开卧室的灯，亮一点", ["bedroom light", "no such setting"]),
        ("空调调到40度", ["from 16 to 30"]),
        ("空调调高40度", ["from 16 to 30"]),
        ("set the fan to 50%", ["from 1 to 5"]),
        ("turn up the AC", ["warmer or cooler"]),
        ("空调开大一点", ["no such setting"]),
        ("打开烤箱", ["oven is disabled", "enabled = true"]),
    ],
)
def test_a_refusal_names_its_cause(text, words, mode):
    refusal = refused(text, FLAT, mode=mode)
    assert refusal.code == "unsupported_command"
    assert [word for word in words if word not in str(refusal)] == []


@pytest.mark.parametrize("text", ["客厅的灯亮了", "The kitchen light went out.", "a bit slower"])
def test_what_is_told_of_a_device_stays_a_story(text):
    assert routed(text, FLAT) is None


@pytest.mark.parametrize("text", ["lamp off?", "厨房灯关了？", "卧室的灯开着吗", "Snug, lights on"])
def test_a_question_or_a_room_alone_switches_nothing(text):
    assert refused(text, FLAT).code == "unsupported_command"


@pytest.mark.parametrize("text", ["stop the fan", "停下", "turn on the attic light, no, stop!"])
def test_a_cry_stops_with_or_without_actions(text, discovered):
    assert [routed(text, one).kind for one in (FLAT, discovered)] == ["stop", "stop"]


@pytest.mark.parametrize(
    ("text", "skill", "cause"),
    [
        ("get some air moving in the bedroom", "fan", "in bedroom"),
        ("let there be light", "lamp", "Say which"),
    ],
)
def test_a_model_may_not_choose_the_room(text, skill, cause):
    provider = ScriptedProvider(match=Match(skill, {"on": True}))
    assert cause in str(refused(text, FLAT, mode="command", provider=provider))


def test_a_model_is_believed_where_the_room_fits():
    provider = ScriptedProvider(match=Match("kitchen_light", {"on": True}))
    assert done("illuminate the kitchen", mode="command", provider=provider) == "kitchen_light=on"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("打开客厅的灯", "ceiling_light=on"),
        ("打开台灯", "desk_lamp=on"),
        ("turn off everything in the study", "fan=off desk_lamp=off"),
        ("set all the lights to 50%", "ceiling_light_brightness=50 desk_lamp_brightness=50"),
        ("空调调到制热", "climate_mode=heat"),
        ("卧室温度是多少", "?bedroom_temperature"),
        ("if the door is open, turn on the ceiling light", "?door if==1 ceiling_light=on"),
    ],
)
def test_a_discovered_profile_needs_no_editing(discovered, text, steps):
    assert done(text, discovered) == steps


def test_every_order_in_the_manual_is_read():
    page = (Path(__file__).parents[2] / "docs" / "devices.md").read_text("utf-8")
    rows = page.partition("| To | English | Chinese |\n")[2].partition("\n\n")[0].splitlines()[1:]
    texts = [one for row in rows for cell in row.split("|")[2:4] for one in cell.split(";")]
    assert len(texts) > 15
    assert [text for text in texts if not done(text)] == []


def test_long_texts_are_refused_with_a_cause():
    assert "1,000 steps" in str(refused("all lights off, " * 300, FLAT))
    text = "in the kitchen " * 1000 + "light on"
    assert refused(text, FLAT, mode="command").code == "unsupported_command"


def test_a_step_is_outlined_as_one():
    assert sketch(routed("空调调低一度", FLAT)) == "lower ac temperature by 1 °C"


@pytest.mark.parametrize("mode", ["auto", "story"])
def test_devices_alone_refuse_a_story_and_do_not_offer_their_rest(discovered, mode):
    cause = str(refused("A fox lived in a wood. He was hungry.", discovered, mode=mode))
    assert "cannot act a story" in cause
    assert "desk lamp" in cause
    assert "idle" not in cause


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("turn on the attic light", "set_light=attic,on"),
        ("关掉厨房的灯", "set_light=kitchen,off"),
        ("all lights off", "set_light=kitchen,off set_light=attic,off"),
        ("音量调到30%", "set_volume=30"),
        ("set the mode to eco", "set_mode=eco"),
        ("move arm with x 3 and y 4", "move_arm=3,4"),
        ("run feed_fish", "feed_fish="),
    ],
)
def test_a_tool_gets_typed_arguments(tools, text, steps):
    assert done(text, tools) == steps


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("turn on the light", "in attic"),
        ("turn on the bedroom light", "no room bedroom"),
        ("move arm x 3 y 400", "from 0 to 100"),
        ("turn the volume up", "does not report its value"),
        ("wipe", "enabled = true"),
    ],
)
def test_a_tool_is_refused_with_the_cause(tools, text, cause):
    assert cause in str(refused(text, tools))
