"""Makes a real service say as many of its messages as it can, and keeps each that it says."""

from tests.documents.test_files import zipped
from tests.support.goals import answer, steps
from tests.support.model_standin import Failure, Raw
from tests.support.reporting import HandAgent, retry
from tests.support.school import Pupil, path_of, save
from tests.support.service import agent
from tests.support.troupe import Puppet, await_end, new_id, start_show

# Each message's field, then those of its code and its params.
FIELDS = [
    ("error", "message_code", "params"),
    ("detail", "message_code", "params"),
    ("detail", "code", "params"),
    ("message", "code", "params"),
    ("degraded_cause", "degraded_code", "degraded_params"),
    ("classic_refusal", "classic_code", "classic_params"),
]
# By profile, between bars.
ORDERS = {
    "duos": f"""做个三明治|挥手20000次|挥手1.5次|挥手300次|前进5秒|再来一次|{"挥手，" * 1100}|然后
        |结束循环|否则挥手|跳出循环|等待999999秒|一直挥手，停止|每5秒|明天早上七点挥手|挥手三次两遍
        |每5秒挥手，持续20小时|挥手，等待1秒，鞠躬|重复300次：挥手，下蹲|一直挥手，然后下蹲|wvae
        |两次挥手三次|挥手，等待1秒，总共1分钟""",
    "demo-board": f"""如果大于1就挥手|如果电压大于1米就挥手|把数值设为200|把数值设为5伏|打开水壶
        |如果电压大于1并且温度大于2或者电压小于3就挥手|数值调高一点|turn it off|把数值设为5，持续3秒
        |如果电压大于1，大于2就挥手|如果电压大于{"9" * 305}就挥手|{"重复2次：" * 9}挥手
        |重复2次：挥手直到电压大于1|{"如果电压大于1或者大于2或者大于3，" * 7}点头""",
    "flat": """开灯|打开烤箱|打开书房的灯|打开厨房的风扇|打开月球的灯|把空调调到最大
        |把空调温度调到50度|把空调温度调到5伏|空调开大一点|turn up the AC|如果湿度开着就挥手
        |把空调温度调高50度|厨房暖和一点|读取卧室和客厅的温度""",
    "shed": "小明回家了。|亮度调高200|打开卧室的灯",
}
FILES = {
    "甲.pdf": b"%PDF-1",
    "甲.doc": b"\xd0\xcf\x11\xe0",
    "甲.rtf": b"{\\rtf",
    "甲.png": b"\x89PNG",
    "甲.docx": b"PK\x03\x04",
    "乙.docx": zipped("", "other"),
    "丙.docx": zipped(" " * 60_000_000),
    "甲.srt": "你好".encode(),
    "甲.txt": "好".encode() * 20_001,
    "乙.txt": bytes(range(256)) * 4,
    "丙.txt": b" " * 21_000_000,
    "甲.html": b"<p>" * 400_000,
}
TIMES = [
    *(
        "挥手",
        "十分钟后",
        "十分钟后小明回家了",
        "每天明天九点挥手",
        "每月1号晚上12点挥手",
        "每天挥手",
        "2月30日九点挥手",
        "25点挥手",
    ),
    *("400天后挥手", "2020年1月1日九点挥手", "十分钟后讲月亮的故事", "好" * 2001, " "),
]
STORY = "小明走进教室，向老师挥手。小红说：“你好！”她跳起舞来，又跳起舞来，最后鞠了一躬。"


class Witness:
    """Stands for a service, and keeps every message in its replies."""

    def __init__(self, service):
        self.said = {}
        self._request = service.request
        service.request = self.request

    def request(self, method, path, **options):
        reply = self._request(method, path, **options)
        if path.startswith("/v1/") and "json" in reply.headers["Content-Type"]:
            self._note(reply.json())
        return reply

    def _note(self, found):
        if isinstance(found, dict):
            for text, code, params in FIELDS:
                if found.get(text) and "." in (found.get(code) or ""):
                    error = found["code"] if text == "error" else None
                    self.said[found[text]] = [found[code], found[params], error]
            found = list(found.values())
        for one in found if isinstance(found, list) else ():
            self._note(one)


def plan(service, text=None, **fields):
    return service.post("/v1/plans", {"text": text, **fields}).json()


def orders(service, model):
    for profile, texts in ORDERS.items():
        for text in map(str.strip, texts.split("|")):
            plan(service, text, profile=profile, mode="auto" if "。" in text else "command")
    for limits in ({"max_seconds": 1}, {"stage": 1}):
        for text in ("前进，前进，挥手", "挥手，等待5秒", STORY):
            plan(service, text, **limits)
    plan(service, STORY, max_seconds=1, narrate=True)
    plan(service, "好" * 20_001)
    plan(service, "挥手", profile="无")


def bodies(service, model):
    wrong = [
        *({"text": 1}, {}, {"text": "好", "mode": "goal"}, {"text": "好", "mode": "无"}),
        *({"text": "好", "max_seconds": value} for value in (0, "一", 10**9)),
        *({"text": "好", "stage": -1, "narrate": 1}, {"plan": {}}, {"plan": 1}, []),
    ]
    for body in wrong:
        service.post("/v1/plans", body)
    for data in (b"{", b"\xff\xfe\xfd", b'"\\ud800"', b" " * 300_000):
        service.post("/v1/plans", data=data)
    robot = f"/v1/robots/{new_id('r')}"
    sequences = ([], [99], [11], [20], ["一"], [1] * 201, 1)
    for body in (
        {},
        {"action_sequence": [1], "mode": "goal"},
        {"text": "好" * 9000, "mode": "goal"},
    ):
        service.post(f"{robot}/commands", body)
    for sequence in sequences:
        service.post(f"{robot}/commands", {"action_sequence": sequence})
    service.post(f"{robot}/commands", {"text": "挥手"}, headers={"Idempotency-Key": "1" * 999})
    for path in ("/v1/none", "/v1/robots/机器人", f"{robot}/commands?limit=一", "/v1/plans"):
        service.get(path)
    for path in ("shows/show_", "schedules/sched_", "stories/story_", "keys/key_"):
        service.request("DELETE", f"/v1/{path}{'0' * 16}")
    service.get(f"{robot}/commands/cmd_{'0' * 16}")
    service.get(f"/v1/audio/{'0' * 32}.wav")
    for key in (None, "1", "pupil_1"):
        service.get("/v1/robots", headers={"X-API-Key": key})
    service.post("/v1/plans", {}, headers={"Origin": "http://127.0.0.2"})


def files(service, model):
    for name, data in FILES.items():
        service.post("/v1/documents", params={"name": name}, data=data)
    for encoding in ("ascii", "x1"):
        service.post("/v1/documents", params={"name": "甲", "encoding": encoding}, data=b"\xff")


def edited_plans(service, model):
    story, routine = plan(service, STORY, narrate=True), plan(service, "挥手，等待1秒")
    line, say = story["lines"][0], {"kind": "say", "text": "好", "span": [0, 1]}
    edits = [
        *({"action_sequence": [1]}, {"kind": "routine"}, {"kind": "stop"}, {"performance": None}),
        *({"segments": [{"actions": []}] * 201}, {"lines": [line, line]}),
        {"lines": [line | {"text": "好" * 20_001}]},
        {"characters": [story["characters"][0] | {"name": "旁白"}]},
        *({"performance": {"steps": [one]}} for one in (say | {"span": None},)),
        {"performance": {"steps": [say, *[{"kind": "wait", "seconds": 1}] * 201]}},
    ]
    for edit in edits:
        plan(service, plan=story | edit)
    plan(service, plan=story, profile="bittle")
    wait, deep = {"op": "wait", "seconds": 1}, []
    for _ in range(12):
        deep = [{"op": "repeat", "times": 2, "body": deep}]
    nodes = [
        *({"op": "无"}, {"op": "wait"}, {"op": "read", "sensor": "无"}, *deep),
        {"op": "repeat", "times": 2, "body": []},
        {"op": "action", "action": 1, "lasts": 3},
        {"op": "if", "sensor": "voltage", "compare": ">", "value": 1, "then": [wait]},
        *({"op": "skill", "name": "light", "arguments": one} for one in ({}, {"on": 1})),
        {"op": "skill", "name": "value", "arguments": {"value": 1}, "relative": True},
    ]
    trees = [{"version": 2, "body": body} for body in ([], [wait] * 5000, *([n] for n in nodes))]
    for tree in [{}, *trees]:
        sent = routine | {"routine": tree, "profile": "demo-board"}
        plan(service, plan=sent, profile="demo-board")
    service.post("/v1/show-plans", {"plan": routine, "cast": {"旁白": "r1"}})


def models(service, model):
    proposals = [[9, 10], [0, 99, 1], [1] * 30, [1, 9], [7, 8, 7], [9] * 6, [6, 7, 6]]
    robot_id = new_id("r")
    service.configure(robot_id, disabled_actions=[8])
    for number, actions in enumerate(proposals):
        model.actions = [actions]
        plan(service, f"他等了{number}天，她也等了很久。大家都来了。", stage=1, robot_id=robot_id)
    model.actions = None
    replies = ["无", "{}", '{"a": [', "<think>", Failure(400, ""), Raw(200, b"1")]
    for number, reply in enumerate(replies):
        model.answer = lambda call, reply=reply: reply
        plan(service, f"他犹豫了{number}天。她也是。")
    plan(service, "做个三明治", mode="command")


def conversation(service, model):
    robot_id = new_id("r")
    path = f"/v1/robots/{robot_id}/messages"
    for body in ({"text": " "}, {"text": "好" * 9000}, {"text": "好", "conversation": "1"}):
        service.post(path, body)
    service.post("/v1/transcriptions", data=b"1")

    def memories(method, rest, **body):
        query = {"robot_id": robot_id}
        return service.request(method, f"/v1/{rest}", params=query, json=body)

    memories("DELETE", "memories/1")
    memories("POST", "private-memories/read", password="123456")
    for password in ("1", "820463", "731594"):
        memories("PUT", "private-memories/password", password=password)
    memories("POST", "private-memories/read", password="123456")
    service.post(path, {"text": "记住我喜欢猫", "speak": False})
    [kept] = memories("GET", "memories").json()["memories"]
    for text in ("。", "我喜欢猫，我叫小明，我住在北京", "我的电话是13812345678"):
        memories("PATCH", f"memories/{kept['id']}", text=text)


def agents(service, model):
    failing = ("--driver", "exec", "--exec", "/bin/sh -c 'echo servo jammed >&2; exit 3'")
    for options, texts in (((), ["读取电压"]), (failing, ["挥手", "开灯"])):
        robot_id = new_id("r")
        service.configure(robot_id, profile="demo-board")
        with agent(service.folder / robot_id, service.url, robot_id, *options):
            for text in texts:
                service.wait_for(robot_id, service.submit(robot_id, text=text), "failed")


def commands(service, model):
    def send(robot_id, **body):
        return service.post(f"/v1/robots/{robot_id}/commands", {"text": "挥手", **body})

    robot_id = new_id("r")
    path = f"/v1/robots/{robot_id}"
    unwanted = service.submit(absent := new_id("r"), text="挥手", ttl_seconds=1)
    first = service.submit(robot_id, text="挥手")
    retry(service, robot_id, first)
    service.request("DELETE", f"{path}/commands/{first}")
    for body in ({}, {"queue": "replace"}, {"text": "停止"}, {"text": "鞠躬"}):
        send(robot_id, **body)
    for changes in ({"disabled_actions": [0]}, {"disabled_actions": [1]}):
        service.request("PATCH", path, json=changes)
    send(robot_id)
    service.configure(robot_id, profile="demo-board", disabled_actions=[])
    send(robot_id, profile="duos")
    send(robot_id)
    stop_id = service.post(f"{path}/stop").json()["stop_id"]
    send(robot_id)
    service.post(f"{path}/resume")
    service.post(f"{path}/stop")
    service.post(f"{path}/resume", {"stop_id": stop_id})
    service.get(f"{path}/commands")

    full = new_id("r")
    held, *_ = [send(full).json().get("command_id") for _ in range(51)]
    service.get(f"/poll/{full}")
    service.post(f"/v1/robots/{full}/stop")
    retry(service, full, held)

    for result in ("failed", "stopped", "expired", "done"):
        robot = HandAgent(service, new_id("r"), "demo-board")
        robot.take(text="读取电压")
        retry(service, robot.robot_id, robot.command_id)
        robot.ack(result)
        robot.read()
        retry(service, robot.robot_id, robot.command_id)
    robot.take(text="开灯")
    service.post(f"/v1/robots/{robot.robot_id}/stop")
    retry(service, robot.robot_id, robot.command_id)
    robot.ack("stopped")
    service.get(f"/v1/robots/{robot.robot_id}")
    lacking = Puppet(service, "r", profile="demo-board", skills="value", sensors="temperature")
    for text in ("开灯", "读取电压"):
        send(lacking.id, text=text)
    send(lacking.id, mode="goal")
    lacking.poll()
    service.get(f"/v1/robots/{lacking.id}/commands")
    service.wait_for(absent, unwanted, "expired")


def shows(service, model):
    one, other, stopped = (Puppet(service, "r") for _ in range(3))
    service.post(f"/v1/robots/{stopped.id}/stop")
    cast = {"小明": one.id, "旁白": other.id}
    wrong = [
        *({"cast": {}}, {"text": None}, {"text": "停止"}, {"cast": {"小刚": one.id}}),
        *({"text": "下雨了。", "cast": {"小刚": one.id}}, {"narrate": True, "max_seconds": 1}),
        {"cast": {"旁白": one.id, "narrator": other.id}},
        {"cast": {"小明": stopped.id, "小红": new_id("r")}},
    ]
    for body in wrong:
        service.post("/v1/shows", {"text": STORY, "cast": cast} | body)
    show_id = start_show(service, cast, STORY)
    service.post("/v1/shows", {"text": STORY, "cast": cast})
    service.post(f"/v1/robots/{other.id}/stop")
    for member in await_end(service, show_id)["members"]:
        retry(service, member["robot_id"], member["command_id"])


def library(service, model):
    story, pupil = save(service, STORY, title="小明一"), Pupil(service, "三班")
    save(service, STORY, title="小明二", cast={"小明": "r1"})
    for name in ("小明", "月亮"):
        service.get("/v1/stories/find", params={"title": name})
    service.request("PUT", path_of(story), json={"text": "好", "version": 9})
    shipped = service.get("/v1/stories", params={"origin": "shipped"}).json()["stories"][0]
    service.request("DELETE", path_of(shipped))
    service.post("/v1/stories", {"text": " "})
    exported = service.get("/v1/stories/export").json()
    empty = {"stories": [exported["stories"][0] | {"text": " "}]}
    for file in ({}, exported | {"format_version": 9}, exported | empty):
        service.post("/v1/stories/import", file)
    pupil.get(path_of(story))
    for _ in range(21):
        pupil.post("/v1/stories", {"text": "好"})
    pupil.post("/v1/stories", {"text": "好", "cast": {"小明": "r1"}})
    pupil.post("/v1/keys", {"role": "pupil"})
    pupil.post(f"/v1/robots/{new_id('r')}/commands", {"text": "停下，然后挥手"})
    service.post("/v1/schedules", {"story": "小明二", "in_seconds": 60})


def timers(service, model):
    robot_id = new_id("r")
    fields = [
        *({"cron": "1"}, {"cron": "1 1 30 2 *"}, {"at": "七"}, {"in_seconds": 5, "at": "07:00"}),
        *({"days": ["mon"]}, {"text": None}, {"at": "07:00", "timezone": "无"}),
        {"text": "十分钟后挥手", "in_seconds": 5},
        {"text": "十分钟后停止加热器", "profile": "shed"},
    ]
    for body in (*({"text": text} for text in TIMES), *fields):
        service.post("/v1/schedules", {"robot_id": robot_id, "text": "挥手"} | body)


def goals(service, model):
    robot = Puppet(service, "r", profile="duos", kinds="move,goal")
    model.script(steps("停止"), steps("挥手20000次"), "无", answer("做不到。", achieved=False))
    command_id = service.submit(robot.id, text="让大家开心", mode="goal")
    robot.ack(robot.await_steps(1), step=1)
    service.wait_for(robot.id, command_id, "failed")
    retry(service, robot.id, command_id)


PROVOCATIONS = (
    *(orders, bodies, files, edited_plans, commands),
    *(shows, library, timers, conversation, agents, goals, models),
)
