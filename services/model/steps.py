"""The kinds of step that a performance is made of. Their fields are declared here alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from services.model.limits import MAX_TIMES, MAX_VOICE, SHORTEST_PERIOD, Seconds

_T = TypeVar("_T")
# A field that is sent to the robot is marked as one of these two.
CHOSEN, FILLED = "chosen", "filled"
Chosen = Annotated[_T, CHOSEN]  # by whoever asks for the step
Filled = Annotated[_T, FILLED]  # by the check, from the profile, whatever a client put there

Span = tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=0)]]
# Bodies are validated strictly, and JSON has no tuples.
SentSpan = Annotated[Span, BeforeValidator(lambda one: tuple(one) if type(one) is list else one)]
Reason = Literal["named", "implied", "emotion", "direction", "bridge", "rest", "operator"]
Compare = Literal[">", ">=", "<", "<=", "==", "!="]
_Times = Annotated[int, Field(ge=1, le=MAX_TIMES)]
Binding = dict[str, Any]

_BINDING = "Its MQTT topics or its MCP tool, for those drivers."
_COMPARISONS: dict[Compare, tuple[str, str]] = {
    ">": ("above", "大于"),
    ">=": ("at least", "大于等于"),
    "<": ("below", "小于"),
    "<=": ("at most", "小于等于"),
    "==": ("equal to", "等于"),
    "!=": ("not equal to", "不等于"),
}


class BaseStep(BaseModel):
    """What every kind of step has."""

    model_config = ConfigDict(allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True)
    # Completes "A classic robot cannot run this routine, because it …". None if one can.
    needs_agent: ClassVar[tuple[str, str] | None] = None
    in_routines: ClassVar[bool] = True  # whether a routine's tree can hold it

    kind: str
    role: str = Field("robot", description="Who performs it.")
    at: float | None = Field(None, description="Seconds from the start; null if not known.")
    seconds: float | None = Field(0.0, description="How long it takes; null if not known.")
    span: Span | None = Field(None, description="The code points of the words that call for it.")

    def blocks(self) -> dict[str, list[Step]]:
        """The steps inside this one, by the name of their block."""
        return {}

    def words(self) -> tuple[str, str]:
        """Its line in an outline, in English and in Chinese."""
        raise NotImplementedError


class ActionFields(BaseModel):
    """An action as a robot receives it. A robot has no profile files."""

    action: Chosen[int] = Field(description="The action's id in the profile.")
    name: Filled[str] = Field("", description="The action's name.")
    seconds: Filled[float] = Field(0.0, description="How long it takes.")
    send: Filled[str] = Field("", description="What the driver writes.")
    finish: Filled[str | None] = Field(
        None, description="Written once `seconds` have passed, for a gait that never ends alone."
    )
    binding: Filled[Binding | None] = Field(None, description=_BINDING)


class Move(ActionFields, BaseStep):
    """The robot performs one of its profile's actions."""

    kind: Literal["move"] = Field("move", description="Always `move`.")
    reason: Reason = Field("operator", description="Why it is there.")
    character: str | None = Field(None, description="Whose gesture it is in the story, if known.")
    segment: int | None = Field(None, description="Counted from 1. Null inside a routine.")
    name_zh: str = Field("", description="The action's Chinese name.")
    moves: int | float = Field(0, description="How far it takes the robot: forward is positive.")
    lasts: Chosen[Seconds | None] = Field(
        None, description="In a routine, the seconds that an action with a `finish` is to last."
    )

    def words(self) -> tuple[str, str]:
        if self.lasts:
            seconds = plain(self.lasts)
            return f"{spoken(self.name)} for {seconds} s", f"{self.name_zh} {seconds} 秒"
        return spoken(self.name), self.name_zh


class Say(BaseStep):
    """A voice says some of a story's words, while the body goes on with its own steps."""

    in_routines = False

    kind: Literal["say"] = Field("say", description="Always `say`.")
    role: str = Field("narrator", description="Who says it.")
    seconds: float = Field(0.0, description="How long it takes.")
    text: str = Field(description="The words.")
    character: str | None = Field(None, description="Whose line they are. Null for narration.")
    voice: int = Field(0, ge=0, le=MAX_VOICE, description="In a show, the character's voice.")
    audio: str | None = Field(None, description="The path of a WAV file; null without a voice.")
    estimated: bool = Field(True, description="`seconds` was not measured on the sound.")

    def words(self) -> tuple[str, str]:
        return f'say "{self.text}"', f"说“{self.text}”"


class UseSkill(BaseStep):
    """The robot switches or sets a device."""

    needs_agent = ("uses a skill", "用到了技能")

    kind: Literal["skill"] = Field("skill", description="Always `skill`.")
    name: Chosen[str] = Field(description="The skill's name in the profile.")
    arguments: Chosen[dict[str, Any]] = Field({}, description="A value for each parameter.")
    seconds: Filled[float] = Field(0.0, description="How long it takes.")
    send: Filled[str] = Field("", description="What the driver writes.")
    relative: Chosen[Literal[True] | None] = Field(
        None, description="Its one argument is added to the value that the device reports."
    )
    binding: Filled[Binding | None] = Field(None, description=_BINDING)
    safe: Filled[dict[str, Any] | None] = Field(
        None,
        description="The `arguments`, `seconds`, `send` and `binding` that are performed if the "
        "command is cut short.",
    )
    name_zh: str = Field("", description="The skill's Chinese name.")
    units: dict[str, str] = Field({}, description="The unit of each parameter.")

    def words(self) -> tuple[str, str]:
        name = spoken(self.name)
        values = {one: self._value(one) for one in self.arguments}
        if len(values) != 1:
            listed = ", ".join(f"{spoken(one)} = {value}" for one, value in values.items())
            suffix = f" ({listed})" if listed else ""
            return name + suffix, self.name_zh + suffix
        [(parameter, value)] = values.items()
        if self.relative:
            verb, verb_zh = ("lower", "低") if self.arguments[parameter] < 0 else ("raise", "高")
            amount = value.removeprefix("-")
            return f"{verb} {name} by {amount}", f"把{self.name_zh}调{verb_zh} {amount}"
        if isinstance(self.arguments[parameter], bool):
            return f"turn {name} {value}", f"{'打开' if value == 'on' else '关闭'}{self.name_zh}"
        return f"set {name} to {value}", f"把{self.name_zh}设为 {value}"

    def _value(self, parameter: str) -> str:
        value = self.arguments[parameter]
        if isinstance(value, bool):
            return "on" if value else "off"
        return value if isinstance(value, str) else _quantity(value, self.units[parameter])


class Wait(BaseStep):
    """The robot does nothing for a time."""

    needs_agent = ("waits", "需要等待")

    kind: Literal["wait"] = Field("wait", description="Always `wait`.")
    seconds: Chosen[Seconds] = Field(description="How long it waits.")

    def words(self) -> tuple[str, str]:
        return f"wait {plain(self.seconds)} s", f"等待 {plain(self.seconds)} 秒"


class Loop(BaseStep):
    """A step that runs its body more than once."""

    body: list[Step] = Field(description="The steps of one pass.")

    def blocks(self) -> dict[str, list[Step]]:
        return {"body": self.body}


class Repeat(Loop):
    """Runs its body a number of times, each pass right after the last."""

    kind: Literal["repeat"] = Field("repeat", description="Always `repeat`.")
    times: Chosen[_Times] = Field(description="The number of passes.")

    def words(self) -> tuple[str, str]:
        return f"repeat {_times(self.times)}", f"重复 {self.times} 次"


class Every(Loop):
    """Runs its body on a timer."""

    needs_agent = ("runs on a timer", "需要定时执行")

    kind: Literal["every"] = Field("every", description="Always `every`.")
    period: Chosen[Seconds] = Field(ge=SHORTEST_PERIOD, description="Seconds from pass to pass.")
    times: Chosen[_Times | None] = Field(None, description="Null: until the routine's time limit.")

    def words(self) -> tuple[str, str]:
        text, text_zh = f"every {plain(self.period)} s", f"每隔 {plain(self.period)} 秒"
        if self.times is None:
            return text, text_zh
        return f"{text}, {_times(self.times)} in all", f"{text_zh}，共 {self.times} 次"


class SensorStep(BaseStep):
    """A step that is about one sensor."""

    sensor: Chosen[str] = Field(description="The sensor's name in the profile.")
    name_zh: str = Field("", description="The sensor's Chinese name.")


class Read(SensorStep):
    """The robot takes a reading."""

    needs_agent = ("reads a sensor", "需要读传感器")

    kind: Literal["read"] = Field("read", description="Always `read`.")
    unit: Filled[str] = Field("", description="The unit of the reading.")
    send: Filled[str] = Field("", description="What the driver writes to ask for it.")
    binding: Filled[Binding | None] = Field(None, description=_BINDING)

    def words(self) -> tuple[str, str]:
        return f"read {spoken(self.sensor)}", f"读取{self.name_zh}"


class If(SensorStep):
    """Runs one of two blocks, by the sensor's latest reading."""

    needs_agent = ("has a condition", "带有条件")

    kind: Literal["if"] = Field("if", description="Always `if`.")
    compare: Chosen[Compare] = Field(description="How the reading must compare with `value`.")
    value: Chosen[float] = Field(description="In the sensor's unit.")
    unit: str = Field("", description="The sensor's unit.")
    then: list[Step] = Field(description="The steps if it holds.")
    otherwise: list[Step] = Field([], alias="else", description="The steps if it does not.")

    def blocks(self) -> dict[str, list[Step]]:
        return {"then": self.then, "else": self.otherwise}

    def words(self) -> tuple[str, str]:
        (compare, compare_zh), value = _COMPARISONS[self.compare], _quantity(self.value, self.unit)
        return (
            f"if {spoken(self.sensor)} is {compare} {value}",
            f"若{self.name_zh}{compare_zh} {value}",
        )


class Exit(BaseStep):
    """Ends the routine."""

    needs_agent = ("has an exit", "会中途退出")

    kind: Literal["exit"] = Field("exit", description="Always `exit`.")

    def words(self) -> tuple[str, str]:
        return "exit", "退出任务"


Step = Annotated[
    Move | Say | UseSkill | Wait | Repeat | Every | Read | If | Exit, Field(discriminator="kind")
]


def walk(steps: Sequence[Step], block: str = "body") -> Iterator[tuple[str, Step]]:
    """Every step in reading order, with its path, such as `body.1.then.0`."""
    for index, step in enumerate(steps):
        yield f"{block}.{index}", step
        for name, inner in step.blocks().items():
            yield from walk(inner, f"{block}.{index}.{name}")


def certain_readings(steps: Sequence[Step]) -> list[str]:
    """The sensors that these steps read whichever way their conditions go, in order."""
    sensors: list[str] = []
    for step in steps:
        if isinstance(step, Read):
            sensors.append(step.sensor)
        elif inner := [certain_readings(block) for block in step.blocks().values()]:
            sensors += [sensor for sensor in inner[0] if sensor in inner[-1]]
    return sensors


def spoken(name: str) -> str:
    return name.replace("_", " ")


def plain(number: float) -> str:
    """With no exponent and no ".0", which a board's parser may not take."""
    return format(Decimal(str(number + 0)).normalize(), "f")


def _quantity(value: float, unit: str) -> str:
    return f"{plain(value)} {unit}".rstrip()


def _times(times: int) -> str:
    return "once" if times == 1 else f"{times} times"
