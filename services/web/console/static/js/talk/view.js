import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { afterRender, state } from "../core/state.js";
import { button, field, icon, note, select } from "../core/widgets.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { presenceOf, robotName, stateBadge } from "../robots/labels.js";
import { soundButton } from "../voice/view.js";
import { deliver, mask, sendTyped, setTyped, startAnew, talkWith } from "./conversation.js";
import { pushToTalk } from "./push-to-talk.js";
import { wakeNameView } from "./wake-name.js";

const EXAMPLES = ["abilities", "time", "story"];
let scrolledFor = null;

function bubble(side, who, ...content) {
  return h("div", { class: `bubble ${side}` }, h("span", { class: "who" }, who), content);
}

function answerView(turn) {
  const { answer, error } = turn;
  const { robotId, robot, commands } = state;
  const name = robot?.wake_name ?? robotName(robotId);
  if (error) {
    const again = error.passing && button(t("talk.again"), () => deliver(robotId, turn));
    const edit = () => setTyped(turn.said);
    return problem(error, again || (!turn.secret && button(t("talk.edit"), edit)));
  }
  if (!answer) return bubble("theirs", name, h("p", { class: "hint" }, t("talk.waiting")));
  const command = commands?.find((one) => one.command_id === answer.command_id);
  return bubble(
    "theirs",
    name,
    h("p", { class: "reply", lang: answer.language === "zh" ? "zh-CN" : "en" }, answer.reply),
    command && !state.outage && stateBadge(command.state),
    answer.private && button(t("talk.hideNow"), () => mask(turn), { class: "link" }),
  );
}

function turnView(turn) {
  const { key, said, heard, secret, masked } = turn;
  if (masked) return h("p", { key, class: "hint masked" }, t("talk.masked"));
  const words = h("p", { class: "said" }, secret ? "••••••" : said);
  const mine = bubble("mine", t(heard ? "talk.youSaid" : "talk.you"), words);
  return h("div", { key, class: "turn" }, mine, answerView(turn));
}

function logView({ turns }) {
  const last = turns.at(-1);
  const showing = JSON.stringify([last?.key, Boolean(last?.answer), Boolean(last?.error)]);
  if (showing !== scrolledFor || !document.getElementById("talk-log")) {
    scrolledFor = showing;
    afterRender(() => document.getElementById("talk-log")?.scrollTo(0, 1e9));
  }
  const example = (name) => {
    const words = t(`talk.example.${name}`);
    const choose = () => {
      setTyped(words);
      document.getElementById("talk-text").focus();
    };
    return button(words, choose, { class: "pill" });
  };
  return h(
    "div",
    { id: "talk-log", role: "log", tabindex: 0, "aria-label": t("talk.log") },
    turns.map(turnView),
    !last && h("p", { class: "hint" }, t("talk.empty")),
    !last && h("div", { class: "samples" }, EXAMPLES.map(example)),
  );
}

function formView({ asksPassword, typed }) {
  const onsubmit = (event) => {
    event.preventDefault();
    sendTyped();
  };
  const input = h("input", {
    id: "talk-text",
    type: asksPassword ? "password" : "text",
    // With these, a browser neither keeps what is typed nor sends it to a spelling service.
    autocomplete: asksPassword ? "one-time-code" : "off",
    spellcheck: "false",
    enterkeyhint: "send",
    value: typed,
    oninput: ({ target }) => setTyped(target.value),
  });
  return h(
    "form",
    { class: "talk-form", onsubmit },
    field(t(asksPassword ? "talk.password" : "talk.text"), input),
    h("button", { id: "talk-send", class: "go" }, icon("send"), t("talk.send")),
  );
}

export function talkView() {
  const { robot, robotId, service, voiceTrouble, soundOn } = state;
  if (!robotId) return null;
  const talk = talkWith(robotId);
  const robots = listedRobots().map((one) => [
    one.id,
    `${robotName(one.id)} · ${t(presenceOf(one))}`,
  ]);
  const unheard = soundOn && voiceTrouble === "missing" && talk.turns.length > 0;
  return h(
    "div",
    { class: "talk stack", key: "talk" },
    h(
      "section",
      { id: "talk-panel", class: "card" },
      h(
        "div",
        { class: "heading" },
        h("h2", null, t("talk.title")),
        soundButton(),
        button(t("talk.anew"), startAnew, { class: "quiet" }),
      ),
      field(t("talk.robot"), select(robots, robotId, selectRobot, { id: "talk-robot" })),
      logView(talk),
      formView(talk),
      pushToTalk(),
      unheard && note("info", t("voice.missing")),
    ),
    robot && service.role === "teacher" && wakeNameView(robot),
  );
}
