import { roleName } from "../cast/choices.js";
import { showView } from "../cast/show-view.js";
import { h } from "../core/dom.js";
import { clockText, localized, nameOf, t } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, iconButton, select, toggleButton } from "../core/widgets.js";
import { isOutOfTouch, robotName } from "../robots/labels.js";
import { stage } from "../stage/animation.js";
import { liveShow, showsRobot, stagedPlan } from "../stage/moment.js";
import { longestPassage, passageView, reasonText } from "../stage/passage.js";
import { pause, play, rehearsedPlan } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { soundButton, voiceNote } from "../voice/view.js";
import { setPresenting } from "./big-stage.js";
import { isTimed, sourceOf } from "./plan.js";
import { sendView } from "./send.js";
import { timelineView } from "./timeline.js";

const SPEEDS = [0.5, 1, 2, 4, 8].map((speed) => [speed, `${speed}×`]);

function caption(plan) {
  if (!plan) return t("stage.empty");
  const { segment, node } = state.onStage;
  const line = plan.outline.find((one) => one.node === node);
  if (line) return localized(line, "text");
  const { beats, passages, seconds } = scoreOf(plan);
  if (plan.routine && !showsRobot() && !beats.length) return t("stage.needsReadings");
  if (plan.segments[segment]) return passageView(plan, state.onStage);
  // With nothing to play, the words are all that there is.
  if (!plan.routine && !passages.length) return passageView(plan, { segment: 0 });
  return !showsRobot() && seconds > 0 && t("stage.ready");
}

function whoseTag(isShow) {
  if (!showsRobot()) return h("span", { class: "tag" }, t(state.dealing ? "cast.dealing" : "stage.rehearsal"));
  const name = robotName(state.robotId);
  const isLost = isShow ? state.showLost || state.outage : isOutOfTouch();
  const [live, lost] = isShow ? ["show.live", "stage.showLost"] : ["stage.live", "stage.lastHeard"];
  return h("span", { class: isLost ? "tag" : "tag live" }, t(isLost ? lost : live, { name }));
}

function theatre(plan) {
  const profile = profileNamed(plan?.profile ?? state.profileName);
  const beat = plan && scoreOf(plan).beats[state.onStage.beat];
  const why = plan?.kind === "story" && beat?.reason && reasonText(plan, beat, sourceOf(plan));
  const isShow = Boolean(plan?.parts);
  const drawn = isShow || profile?.figure === "duos";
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
      whoseTag(isShow),
      !drawn && h("span", { class: "tag" }, t("stage.generic")),
      speaker && h("span", { class: "tag" }, t("cast.says", { name: speaker })),
      doing &&
        (drawn || why) &&
        h("span", { class: "tag action" }, doing, why && h("small", null, why)),
    ),
    // As high as its longest passage, so that nothing moves while the story is told.
    h(
      "div",
      { class: "caption", "data-longest": plan && longestPassage(plan) },
      h("p", { id: "caption", tabindex: 0 }, h("span", null, caption(plan))),
    ),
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
      disabled: !playing && (!plan || !scoreOf(rehearsedPlan()).seconds || !isTimed(plan) || state.dealing),
    }),
    h(
      "span",
      { class: "time" },
      seconds > 0 && [h("span", { id: "clock", island: true }), ` / ${clockText(seconds)}`],
    ),
    presenting && h("span", { class: "hint roomy" }, t(showsRobot() ? "player.keysLive" : "player.keys")),
    (live || liveShow()) &&
      !showsRobot() &&
      button(t(liveShow() ? "show.follow" : "player.follow"), follow, { class: "quiet" }),
    select(SPEEDS, state.speed, (speed) => update({ speed: Number(speed) }), {
      id: "speed",
      "aria-label": t("player.speed"),
    }),
    soundButton(),
    toggleButton("expand", t("player.present"), presenting, setPresenting, { id: "big-stage" }),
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
