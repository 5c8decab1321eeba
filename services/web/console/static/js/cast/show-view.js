// Running a show, and how each of its members is doing.

import { h } from "../core/dom.js";
import { WORDS, listText, nameOf, t } from "../core/language.js";
import { detailOf } from "../core/messages.js";
import { problem } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, icon, iconButton, note } from "../core/widgets.js";
import { act, busyButton, focus, troubleAt } from "../library/requests.js";
import { isActive, mayStillMove, robotName, stateBadge } from "../robots/labels.js";
import { resume } from "../robots/stop.js";
import { scoreOf } from "../stage/score.js";
import { isOutdated, makePlan } from "../studio/plan.js";
import { NARRATOR, players, roleName } from "./choices.js";
import { storyFields } from "./rehearsal.js";
import { cancelShow, dismissShow, startShow } from "./show.js";

/** A refusal, with the robots that it is about. */
export function showRefusal(error, nameFor = robotName, ...extra) {
  const { robots, robot_id: robotId } = error.details ?? {};
  const reasons = Object.entries(robots ?? {}).map(([id, why]) =>
    h("li", null, t(WORDS.has(`show.is.${why}`) ? `show.is.${why}` : "show.is.away", { name: nameFor(id) })),
  );
  const about = robotId && h("span", null, t("show.partOf", { name: nameFor(robotId) }));
  if (!reasons.length) return problem(error, about, ...extra);
  const words = [h("strong", null, t("show.refused")), h("ul", null, reasons)];
  return h("div", { role: "alert" }, note("bad", words));
}

/** [the state that colours it, its words] */
function doing(show, member) {
  const robot = state.robots.find(({ id }) => id === member.robot_id);
  const halting = robot?.halt?.command_id === member.command_id && mayStillMove(robot);
  if (halting || (isActive(member) && !isActive(show))) return ["unconfirmed", t("show.halting")];
  if (!isActive(member)) return null;
  if (show.state === "queued") return member.ready ? ["done", t("show.ready")] : ["queued", t("show.notReady")];
  const beat = show.ensemble && scoreOf(show.ensemble).beats.find(({ index }) => index === member.current);
  if (!beat?.action) return ["queued", t("show.waiting")];
  return ["running", t("show.moving", { action: nameOf(beat.action) })];
}

const rolesOf = (member) => listText(member.roles.map(roleName));

function memberRow(show, member) {
  const { robot_id: id, done, steps } = member;
  const part = show.ensemble?.parts.find((one) => one.robot_id === id);
  const [look, words] = doing(show, member) ?? [];
  return h(
    "li",
    { key: id, "data-member": id, "data-figure": part?.colour },
    h("span", { class: "who" }, h("b", null, rolesOf(member)), " ", h("small", null, robotName(id))),
    h("progress", { max: steps || 1, value: done, "aria-label": t("show.moves", { done, steps }) }),
    words ? h("span", { class: "badge", "data-state": look }, words) : stateBadge(member.state),
  );
}

function ending(show) {
  if (isActive(show) || show.state === "done") return null;
  const member = show.members.find(({ robot_id: id }) => id === show.ended_by);
  const who = member && { name: robotName(member.robot_id), roles: rolesOf(member) };
  const key = `show.${member ? "endedBy" : "ended"}.${show.state}`;
  const specifics = show.detail && h("p", { class: "specifics" }, detailOf(show));
  return note(member ? "bad" : "warn", [t(WORDS.has(key) ? key : "show.ended.cancelled", who), specifics]);
}

/** `after` is the id of the button that takes the focus when one of these goes. */
export function showView(after) {
  const { show, showLost } = state;
  if (!show) return null;
  const active = isActive(show);
  const cancel = () => act("show", "show-cancel", () => cancelShow().then(() => focus("show-close")));
  const close = () => {
    dismissShow();
    focus(after);
  };
  const headline = { queued: "show.gathering", running: "show.running", done: "show.done" };
  return h(
    "div",
    { id: "show", class: "show", "data-show": show.state, "data-lost": showLost },
    h(
      "div",
      { class: "heading" },
      h(
        "h3",
        null,
        h("b", { role: "status" }, t(headline[show.state] ?? "show.over")),
        show.title && h("small", null, show.title),
      ),
      active
        ? busyButton("show-cancel", t("show.cancel"), cancel, { key: "cancel", class: "quiet" })
        : iconButton("close", t("dismiss"), close, { id: "show-close", key: "close" }),
    ),
    active && showLost && note("warn", t("show.lost")),
    // It scrolls if there are many, which the keyboard must be able to do.
    h("ul", { class: "members", tabindex: show.members.length > 5 && 0 }, show.members.map((one) => memberRow(show, one))),
    h("div", { id: "show-ending", role: "alert" }, ending(show)),
    active && troubleAt("show"),
  );
}

function run(cast) {
  act("run", "run-show", async () => {
    update({ showError: null });
    const body = { ...storyFields(), cast };
    await startShow("v1/shows", body, Object.values(cast)).catch((showError) => update({ showError }));
  });
}

function resumeNote(cast) {
  const stopped = state.robots.filter((one) => one.stopped && Object.values(cast).includes(one.id));
  if (!stopped.length) return null;
  const names = listText(stopped.map(({ id }) => robotName(id)));
  const again = async () => {
    await resume(stopped);
    update({ showError: null });
    focus("run-show");
  };
  return note("warn", t("show.stopped", { names }), busyButton("resume-cast", t("show.resume"), again));
}

/** Takes the place of Send while a teacher is casting. */
export function runView() {
  const all = players();
  const cast = Object.fromEntries(all.filter((one) => one.robotId).map((one) => [one.role, one.robotId]));
  const unplayed = all.filter(({ role, robotId }) => !robotId && role !== NARRATOR);
  const isCast = Object.keys(cast).length > 0;
  const barred = !isCast || Boolean(state.show && isActive(state.show));
  const outdated = isOutdated();
  const names = listText(unplayed.map(({ role }) => role));
  const label = t(state.busy === "run-show" ? "send.sending" : outdated ? "show.runEarlier" : "show.run");
  return h(
    "div",
    { class: "send" },
    h(
      "div",
      { class: "row" },
      h("p", { class: "hint grows" }, isCast ? names && t("show.unplayed", { names }) : t("show.needsCast")),
      outdated && button(t("plan.again"), makePlan, { class: "go" }),
      busyButton("run-show", [icon("send"), label], () => barred || run(cast), {
        class: !outdated && "go",
        "aria-disabled": barred,
      }),
    ),
    state.showError && showRefusal(state.showError),
    resumeNote(cast),
  );
}
