import { h } from "../core/dom.js";
import { WORDS, localized, t, timeText } from "../core/language.js";
import { worded } from "../core/messages.js";
import { problem } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, field, note, select } from "../core/widgets.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { isPresent, presenceOf, robotName, stateBadge } from "../robots/labels.js";
import {
  addSchedule,
  browserZone,
  changeSchedule,
  offerToSchedule,
  removeSchedule,
  setScheduleText,
} from "./listing.js";

const EXAMPLES = ["timer", "daily", "story"];

/** For the studio, where a text that is for later has no plan. */
export function forLaterNote(error, text, ...others) {
  if (!error.details?.for_later) return null;
  const may = state.service.robots && state.service.role === "teacher";
  const offer = may && button(t("schedules.offer"), () => offerToSchedule(text), { class: "go" });
  return note("info", t(may ? "schedules.forLater" : "schedules.notHere"), offer, others);
}

function confirmation() {
  const made = state.schedules?.find((one) => one.schedule_id === state.scheduled);
  if (!made?.next_at) return null;
  return note("good", t("schedules.made", { what: made.text, time: timeText(made.next_at) }));
}

function formView() {
  const { scheduleText, scheduleError, scheduling, robotId } = state;
  const robots = listedRobots().map((one) => [
    one.id,
    `${robotName(one.id)} · ${t(presenceOf(one))}`,
  ]);
  const text = h("input", {
    id: "schedule-text",
    maxlength: 500,
    required: true,
    autocomplete: "off",
    value: scheduleText,
    oninput: ({ target }) => setScheduleText(target.value),
  });
  const example = (name) => {
    const words = t(`schedules.example.${name}`);
    return button(words, () => setScheduleText(words), { class: "pill" });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    addSchedule();
  };
  return h(
    "form",
    { id: "new-schedule", class: "card", onsubmit },
    h("h2", null, t("schedules.new")),
    field(t("schedules.text"), text),
    h("div", { class: "samples" }, EXAMPLES.map(example)),
    field(t("schedules.robot"), select(robots, robotId, selectRobot, { id: "schedule-robot" })),
    h("p", { class: "hint" }, t("schedules.zone", { zone: browserZone() })),
    h("button", { id: "schedule", class: "go", "aria-busy": scheduling }, t("schedules.add")),
    h("div", { id: "scheduled", role: "status" }, confirmation()),
    scheduleError && problem(scheduleError),
  );
}

function lastView({ due_at, result, state: commandState, code, detail, message_code, params }) {
  const cause = WORDS.has(`error.${code}`) && t(`error.${code}`);
  return h(
    "p",
    { class: "row last", "data-result": result },
    h("span", null, t("schedules.last", { time: timeText(due_at) })),
    commandState ? stateBadge(commandState) : h("b", null, t(`schedules.result.${result}`)),
    cause && h("span", null, cause),
    detail && h("span", { class: "specifics" }, worded(detail, message_code, params)),
  );
}

function nextText({ state: now, next_at, restored }) {
  if (next_at) return t("schedules.next", { time: timeText(next_at) });
  return t(restored && now === "paused" ? "schedules.restored" : `schedules.${now}`);
}

function obstacle({ state: now, robot_id: id }) {
  if (now !== "active" || state.outage) return null;
  const robot = listedRobots().find((one) => one.id === id);
  // One that is missing from the whole fleet was forgotten, or never came.
  if (!robot) return state.more.robots === false && note("warn", t("schedules.robotAway", { name: id }));
  if (isPresent(robot) && !robot.stopped) return null;
  const key = robot.stopped ? "schedules.robotStopped" : "schedules.robotAway";
  return note("warn", t(key, { name: robotName(id) }));
}

function actions(schedule) {
  const { schedule_id: id, state: now } = schedule;
  const quiet = { class: "quiet" };
  if (state.removing === id) {
    return [
      button(t("schedules.reallyRemove"), () => removeSchedule(schedule)),
      button(t("schedules.keep"), () => update({ removing: null }), quiet),
    ];
  }
  const verb = now === "active" ? "pause" : "resume";
  const remove = () => (now === "ended" ? removeSchedule(schedule) : update({ removing: id }));
  return [
    now !== "ended" && button(t(`schedules.${verb}`), () => changeSchedule(schedule, verb)),
    button(t("schedules.remove"), remove, quiet),
  ];
}

function row(schedule) {
  const { schedule_id: id, text, robot_id, timezone, last } = schedule;
  const facts = [localized(schedule, "when"), timezone, robotName(robot_id)];
  return h(
    "li",
    { key: id, class: "schedule", "data-schedule": id, "data-schedule-state": schedule.state },
    h("b", { class: "what" }, text),
    h("p", { class: "hint" }, facts.join(" · ")),
    last && lastView(last),
    obstacle(schedule),
    h("div", { class: "row" }, h("span", { class: "next" }, nextText(schedule)), actions(schedule)),
  );
}

export function schedulesView() {
  const { schedules, schedulesError } = state;
  const empty = schedules ? !schedules.length && t("schedules.none") : t("loading");
  return h(
    "div",
    { class: "schedules", key: "schedules" },
    formView(),
    h(
      "section",
      { id: "schedules", class: "card" },
      h("h2", null, t("nav.schedules")),
      schedulesError && note("warn", t(schedules ? "schedules.stale" : "schedules.unread")),
      empty && !schedulesError && h("p", { class: "hint" }, empty),
      h("ul", null, schedules?.map(row)),
    ),
  );
}
