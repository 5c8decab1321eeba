import { roleName } from "../cast/choices.js";
import { showView } from "../cast/show-view.js";
import { h } from "../core/dom.js";
import { clockText, localized, nameOf, t } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, iconButton, select, toggleButton } from "../core/widgets.js";
import { robotName } from "../robots/labels.js";
import { stage } from "../stage/animation.js";
import { liveShow, showsRobot, stagedPlan } from "../stage/moment.js";
import { passageView, reasonText } from "../stage/passage.js";
import { pause, play, rehearsedPlan } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { soundButton, voiceNote } from "../voice/view.js";
import { isTimed, sourceOf } from "./plan.js";
import { sendView } from "./send.js";
import { timelineView } from "./timeline.js";

const SPEEDS = [0.5, 1, 2, 4, 8].map((speed) => [speed, `${speed}×`]);

function caption(plan) {
  if (!plan) return t("stage.empty");
  const { segment, node } = state.onStage;
  const line = plan.outline.find((one) => one.node === node);
  if (line) return localized(line, "text");
  if (plan.routine && !showsRobot() && !scoreOf(plan).beats.length) return t("stage.needsReadings");
  if (plan.segments[segment]) return passageView(plan, state.onStage);
  return !showsRobot() && scoreOf(plan).seconds > 0 && t("stage.ready");
}

function theatre(plan) {
  const profile = profileNamed(plan?.profile ?? state.profileName);
  const beat = plan && scoreOf(plan).beats[state.onStage.beat];
  const why = plan?.kind === "story" && beat?.reason && reasonText(plan, beat, sourceOf(plan));
  const isShow = Boolean(plan?.parts);
  const drawn = isShow || profile?.figure === "duos";
  const live = isShow ? t("show.live") : t("stage.live", { name: robotName(state.robotId) });
  const whose = showsRobot()
    ? h("span", { class: isShow && state.showLost ? "tag" : "tag live" }, live)
    : h("span", { class: "tag" }, t(state.dealing ? "cast.dealing" : "stage.rehearsal"));
  const action = beat?.action && nameOf(beat.action);
  const doing = isShow && action ? t("cast.does", { name: roleName(beat.role), action }) : action;
  const line = isShow && scoreOf(plan).lines[state.onStage.line];
  // One who has a figure is lit up instead.
  const speaker = line && line.role !== line.character && line.character;
  return h(
    "div",
    { class: "theatre" },
    stage("studio-stage"),
    h(
      "div",
      { class: "tags" },
      whose,
      !drawn && h("span", { class: "tag" }, t("stage.generic")),
      speaker && h("span", { class: "tag" }, t("cast.says", { name: speaker })),
      doing &&
        (drawn || why) &&
        h("span", { class: "tag action" }, doing, why && h("small", null, why)),
    ),
    h("p", { id: "caption", tabindex: 0 }, h("span", null, caption(plan))),
  );
}

function transport(seconds) {
  const { playing, presenting, plan, live } = state;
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
      disabled: !plan || !scoreOf(rehearsedPlan()).seconds || !isTimed(plan) || state.dealing,
    }),
    h(
      "span",
      { class: "time" },
      seconds > 0 && [h("span", { id: "clock", island: true }), ` / ${clockText(seconds)}`],
    ),
    (live || liveShow()) &&
      !showsRobot() &&
      button(t(liveShow() ? "show.follow" : "player.follow"), follow, { class: "quiet" }),
    select(SPEEDS, state.speed, (speed) => update({ speed: Number(speed) }), {
      id: "speed",
      "aria-label": t("player.speed"),
    }),
    soundButton(),
    toggleButton("expand", t("player.present"), presenting, (on) => update({ presenting: on })),
  );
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
    plan && voiceNote(plan),
    showView("play"),
    sendView(),
  );
}
