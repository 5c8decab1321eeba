import { h } from "../core/dom.js";
import { clockText, localized, nameOf, t } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, icon, iconButton, select } from "../core/widgets.js";
import { robotName } from "../robots/labels.js";
import { stage } from "../stage/animation.js";
import { showsRobot, stagedPlan } from "../stage/moment.js";
import { pause, play } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { canSpeak } from "../stage/speech.js";
import { sendView } from "./send.js";
import { timelineView } from "./timeline.js";

const SPEEDS = [0.5, 1, 2, 4, 8].map((speed) => [speed, `${speed}×`]);

function caption(plan) {
  if (!plan) return t("stage.empty");
  const { segment, node } = state.cue;
  const line = plan.outline.find((one) => one.node === node);
  if (line) return localized(line, "text");
  if (plan.routine && !showsRobot() && !scoreOf(plan).beats.length) return t("stage.needsReadings");
  if (segment !== undefined) return plan.segments[segment]?.text.trim();
  return !showsRobot() && scoreOf(plan).seconds > 0 && t("stage.ready");
}

function theatre(plan) {
  const profile = profileNamed(plan?.profile ?? state.profileName);
  const action = plan && scoreOf(plan).beats[state.cue.index]?.action;
  const drawn = profile?.figure === "duos";
  const whose = showsRobot()
    ? h("span", { class: "tag live" }, t("stage.live", { name: robotName(state.robotId) }))
    : h("span", { class: "tag" }, t("stage.rehearsal"));
  return h(
    "div",
    { class: "theatre" },
    stage("studio-stage"),
    h(
      "div",
      { class: "tags" },
      whose,
      drawn && action && h("span", { class: "tag action" }, nameOf(action)),
      !drawn && h("span", { class: "tag" }, t("stage.generic")),
    ),
    h("p", { id: "caption" }, h("span", null, caption(plan))),
  );
}

function transport(seconds) {
  const { playing, readAloud, presenting, plan, live } = state;
  const follow = () => {
    pause();
    update({ rehearsing: false });
  };
  const toggle = playing ? "pause" : "play";
  return h(
    "div",
    { class: "transport" },
    iconButton(toggle, t(`player.${toggle}`), playing ? pause : play, {
      id: "play",
      class: "round",
      disabled: !plan || !scoreOf(plan).seconds,
    }),
    h(
      "span",
      { class: "time" },
      seconds > 0 && [h("span", { id: "clock", island: true }), ` / ${clockText(seconds)}`],
    ),
    live && !showsRobot() && button(t("player.follow"), follow, { class: "quiet" }),
    select(SPEEDS, state.speed, (speed) => update({ speed: Number(speed) }), {
      id: "speed",
      "aria-label": t("player.speed"),
    }),
    canSpeak && toggleButton("speak", "player.readAloud", "readAloud", readAloud),
    toggleButton("expand", "player.present", "presenting", presenting),
  );
}

function toggleButton(picture, word, name, on) {
  const label = [icon(picture), h("span", { class: "roomy" }, t(word))];
  const props = { class: "quiet", "aria-pressed": Boolean(on), "aria-label": t(word) };
  return button(label, () => update({ [name]: !on }), props);
}

export function watchView() {
  const plan = stagedPlan();
  // A running routine reports its node, and not its time.
  const seconds = plan && !(plan.routine && showsRobot()) ? scoreOf(plan).seconds : 0;
  return h(
    "section",
    { id: "watch", class: "card", "aria-label": t("stage.title") },
    theatre(plan),
    seconds > 0 && timelineView(plan),
    transport(seconds),
    sendView(),
  );
}
