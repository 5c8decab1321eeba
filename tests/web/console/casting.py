"""A fable, and the means to cast it."""

from tests.web.console.driving import expect

FABLE = (
    'The fox bowed. "What a fine voice you have," said the fox. '
    'The crow waved. "Thank you," said the crow. Then the fox stepped back.'
)
FABLE_ZH = (
    "狐狸鞠了一躬。狐狸说：“你的歌声真好听。”乌鸦挥了挥手。乌鸦说：“谢谢你。”狐狸后退了一步。"
)


def begin_casting(console, text=FABLE):
    plan = console.plan(text)
    console("#casting").click()
    shows_figures(console, *(one["name"] for one in plan["characters"]))
    return plan


def cast(console, *robot_ids):
    for index, robot_id in enumerate(robot_ids):
        console(f"#player-{index}").select_option(f"robot:{robot_id}")


def shows_figures(console, *names):
    expect(console(".figure .name")).to_have_text(list(names))
    expect(console("#play")).to_be_enabled()


def shows_owners(console, where, *names):
    expect(console(f"{where} select.owner option:checked")).to_have_text(list(names))
