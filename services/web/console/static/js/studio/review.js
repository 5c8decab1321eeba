import { castView } from "../cast/view.js";
import { h } from "../core/dom.js";
import { clockText, nameOf, secondsText, t, wordFor } from "../core/language.js";
import { degradedCause } from "../core/messages.js";
import { problem } from "../core/notices.js";
import { profileTitle } from "../core/profiles.js";
import { state } from "../core/state.js";
import { button, note } from "../core/widgets.js";
import { robotName } from "../robots/labels.js";
import { showsRobot, stagedPlan } from "../stage/moment.js";
import { scoreOf } from "../stage/score.js";
import { outlineView, runningOutline } from "./outline.js";
import { savePlanFile } from "./plan-file.js";
import { isOutdated, isTimed, makePlan, planWith, sourceOf, timeAgain } from "./plan.js";
import { segmentsView } from "./segments.js";
import { undoButtons } from "./undo-view.js";

const LONGEST_LIKELY_ORDER = 200;

/** The service sends an edit as it is, so what the director would have prevented is only said. */
function cautions(plan) {
  const { profile, beats, reach } = scoreOf(plan);
  const clashes = beats.slice(1).flatMap(({ action: second }, index) => {
    const first = beats[index].action;
    const barred = profile.forbidden_neighbours.some(
      ([a, b]) => a === first?.id && b === second?.id,
    );
    return barred
      ? [t("caution.neighbours", { first: nameOf(first), second: nameOf(second) })]
      : [];
  });
  const tooFar = reach > (profile.stage ?? Infinity) && t("caution.stage", { reach, ...profile });
  return [...new Set(clashes), tooFar].filter(Boolean).map((text) => note("warn", text));
}

/** The robot's limit comes first, since the service refuses what is over it. */
function overTime(plan, seconds) {
  const { robot, maxSeconds, ensemble } = state;
  const isOver = (limit) => limit > 0 && seconds > limit && isTimed(plan) && !plan.routine;
  const time = secondsText(seconds);
  if (!ensemble && isOver(robot?.max_seconds)) {
    return note("bad", t("caution.robotsTime", { time, limit: robot.max_seconds, name: robotName(robot.id) }));
  }
  return isOver(Number(maxSeconds)) && note("warn", t("caution.time", { time, limit: maxSeconds }));
}

const gist = ({ profile, outline, segments }) =>
  JSON.stringify([profile, outline, segments.map(({ text, actions }) => [text, actions])]);

/** A show has other beats and lines than the plan that it was cast from. Their words match them. */
function positionIn(plan, ensemble) {
  const { segment, beat, line } = state.onStage;
  const [own, staged] = [scoreOf(plan), scoreOf(ensemble)];
  if (plan.segments[segment]?.text !== ensemble.segments[segment]?.text) return {};
  const at = (list, step) =>
    list.findIndex(({ span }) => span && step?.span && span[0] <= step.span[0] && step.span[0] < span[1]);
  return { segment, beat: at(own.beats, staged.beats[beat]), line: at(own.lines, staged.lines[line]) };
}

function content(plan) {
  const staged = stagedPlan();
  const running = showsRobot() && !staged.parts && gist(staged) === gist(plan);
  const own = running || !showsRobot() ? state.onStage : {};
  const position = staged.parts ? positionIn(plan, staged) : own;
  if (plan.routine) {
    return [
      running ? runningOutline(state.live) : outlineView(plan, position),
      plan.classic_refusal && h("p", { class: "hint" }, t("plan.needsAgent")),
    ];
  }
  return plan.kind === "stop" ? note("info", t("plan.stop")) : segmentsView(position);
}

/** Orders that this robot cannot follow come back as a story; as a command, they get the reason. */
function ordersHint(plan) {
  const short = state.text.trim().length <= LONGEST_LIKELY_ORDER;
  const fresh = sourceOf(plan) !== null && !isOutdated();
  if (!(plan.kind === "story" && state.mode === "auto" && short && fresh)) return null;
  const again = () => planWith({ mode: "command" });
  const link = button(t("plan.asOrders"), again, { class: "quiet" });
  return h("div", { class: "row hint" }, t("plan.maybeOrders"), link);
}

function untimedView(error) {
  const retry = button(t("plan.timeAgain"), timeAgain);
  return h("div", { id: "untimed", class: "stack" }, note("warn", t("plan.untimed"), retry), problem(error));
}

export function reviewView() {
  const { plan } = state;
  if (!plan) {
    const last = state.service.role === "pupil" ? "handIn" : "send";
    const steps = ["write", "watch", last].map((step) => h("li", null, t(`intro.${step}`)));
    return h("section", { id: "review", class: "card" }, h("ol", { class: "intro" }, steps));
  }
  const { seconds } = state.ensemble?.performance ?? plan;
  const length = t(plan.routine ? "plan.atMost" : "plan.length", { time: clockText(seconds) });
  const cause = h("p", { class: "specifics" }, degradedCause(plan));
  return h(
    "section",
    { id: "review", class: "card" },
    // It stays in view, so that an edit far down the list can be taken back and its length is seen.
    h(
      "div",
      { class: "pinned" },
      h(
        "div",
        { class: "heading" },
        h("h2", null, t("plan.title")),
        undoButtons(""),
        button(t("plan.save"), () => savePlanFile(plan, state.plannedFrom), { id: "save-plan", class: "quiet" }),
      ),
      h("div", { id: "over-time", role: "status" }, overTime(plan, seconds)),
    ),
    h(
      "p",
      { id: "summary", class: "hint", role: "status" },
      [wordFor("kind", plan.kind), isTimed(plan) && length, !state.ensemble && profileTitle(plan.profile)]
        .filter(Boolean)
        .join(" · "),
    ),
    isOutdated() && note("info", t("plan.outdated"), button(t("plan.again"), makePlan)),
    plan.degraded && note("warn degraded", [t("plan.degraded"), cause]),
    state.timingError && untimedView(state.timingError),
    isTimed(plan) && !state.ensemble && cautions(plan),
    castView(),
    content(plan),
    ordersHint(plan),
  );
}
