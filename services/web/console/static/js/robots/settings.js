// A robot's settings, its token, and forgetting it.

import { call, robotPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { nameOf, t } from "../core/language.js";
import { attempt, notify } from "../core/notices.js";
import { gesturesOf, profileNamed, profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, checkbox, field, note, select } from "../core/widgets.js";
import { remodelPageRobot } from "../page-robot/control.js";
import { copyable } from "./copyable.js";
import { refresh } from "./fleet.js";

const STAGES = [0, 1, 2, 3, 4, 5, 6, 8, 10];

update({ tokens: {}, modelChoice: null, confirming: null });

function change(method, path, body, then) {
  update({ confirming: null });
  return attempt(async () => then(await call(method, path, { body }))).then(refresh);
}

function save(event, robot) {
  event.preventDefault();
  const form = new FormData(event.target);
  const body = {
    profile: form.get("profile") || null,
    max_seconds: Number(form.get("max_seconds")) || null,
    stage: JSON.parse(form.get("stage")),
    return_to_start: form.has("return_to_start"),
    redeliver: form.has("redeliver"),
    disabled_actions: form.getAll("disabled").map(Number),
  };
  change("PATCH", robotPath(robot.id), body, ({ profile }) => {
    remodelPageRobot(robot.id, profile);
    notify("settings.saved");
  });
}

function settingsForm(robot) {
  const set = robot.profile_source === "set" ? robot.profile : "";
  const chosen = state.modelChoice?.id === robot.id ? state.modelChoice.name : set;
  const profile = profileNamed(chosen || robot.profile);
  const models = state.profiles.map(({ name }) => [name, profileTitle(name)]);
  const choose = (name) => update({ modelChoice: { id: robot.id, name } });
  const moves = new Set([...STAGES, robot.stage].filter(Number.isInteger));
  const stages = [
    ['"profile"', t("settings.stageUsual")],
    ["null", t("settings.stageFree")],
    ...[...moves].map((n) => [n, t("settings.stageMoves", { n })]),
  ];
  const limit = { type: "number", name: "max_seconds", min: 1, max: 86400, step: "any" };
  const disabler = (action) =>
    checkbox(nameOf(action), {
      name: "disabled",
      value: String(action.id),
      checked: profile.name === robot.profile && robot.disabled_actions.includes(action.id),
    });
  return h(
    "form",
    { key: robot.id, class: "stack", onsubmit: (event) => save(event, robot) },
    h(
      "div",
      { class: "fields" },
      field(
        t("model"),
        select([["", t("settings.ownModel")], ...models], chosen, choose, { name: "profile" }),
      ),
      field(
        t("settings.stage"),
        select(stages, JSON.stringify(robot.stage), null, { name: "stage" }),
      ),
      field(t("settings.limit"), h("input", { ...limit, value: String(robot.max_seconds ?? "") })),
    ),
    profile &&
      h(
        "fieldset",
        { key: profile.name },
        h("legend", null, t("settings.disabled")),
        gesturesOf(profile).map(disabler),
      ),
    checkbox(t("returnToStart"), { name: "return_to_start", checked: robot.return_to_start }),
    checkbox(t("settings.redeliver"), { name: "redeliver", checked: robot.redeliver }),
    h("div", { class: "row" }, h("button", { class: "primary" }, t("settings.save"))),
  );
}

/** Asks in the page: a dialog would put the stop button out of reach. */
function guarded(robot, word, work) {
  const question = `${robot.id} ${word}`;
  const ask = (confirming) => () => update({ confirming });
  const open = state.confirming === question;
  return [
    button(t(word), ask(open ? null : question), { "aria-expanded": open }),
    open &&
      note("warn", t(`${word}.warning`), button(t("confirm"), work), button(t("keep"), ask(null))),
  ];
}

function tokenPart(robot) {
  const path = robotPath(robot.id, "/token");
  const keep = (token) => update({ tokens: { ...state.tokens, [robot.id]: token } });
  const issue = () => change("POST", path, null, (reply) => keep(reply.token));
  const revoke = () => change("DELETE", path, null, () => keep(undefined));
  const token = Object.hasOwn(state.tokens, robot.id) && state.tokens[robot.id];
  return [
    h("h3", null, t("token.title")),
    h(
      "p",
      { class: "hint" },
      t(token ? "token.once" : robot.has_token ? "token.has" : "token.none"),
    ),
    token && copyable("token", token),
    h(
      "div",
      { class: "row" },
      guarded(robot, robot.has_token ? "token.rotate" : "token.issue", issue),
      robot.has_token && guarded(robot, "token.revoke", revoke),
    ),
  ];
}

export function settingsView(robot) {
  const forget = () => change("DELETE", robotPath(robot.id), null, () => notify("forget.done"));
  return h(
    "details",
    { id: "settings", class: "card" },
    h("summary", null, h("h2", null, t("settings.title"))),
    h(
      "div",
      { class: "stack" },
      settingsForm(robot),
      tokenPart(robot),
      robot.known && h("div", { class: "row apart" }, guarded(robot, "forget", forget)),
    ),
  );
}
