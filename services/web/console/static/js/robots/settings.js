// A robot's settings, and forgetting it.

import { call, robotPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { joined, nameOf, t } from "../core/language.js";
import { attempt, notify } from "../core/notices.js";
import { gesturesOf, profileNamed, profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, checkbox, field, note, select } from "../core/widgets.js";
import { retirePageRobot } from "../page-robot/control.js";
import { guarded } from "./confirming.js";
import { changesTo, disabledFor, dropChosenModel, edit, saveDraft, savedSettings } from "./draft.js";
import { selectAnother } from "./fleet.js";
import { isActive } from "./labels.js";
import { cancel } from "./submit.js";
import { tokenView } from "./token.js";

const STAGES = [0, 1, 2, 3, 4, 5, 6, 8, 10];

addEventListener("hashchange", dropChosenModel);

function disabledView(robot, profile) {
  const gestures = gesturesOf(profile);
  const disabled = disabledFor(robot, profile.name);
  const toggle = (id, checked) => {
    const ids = gestures.map((one) => one.id).filter((one) => (one === id ? checked : disabled.includes(one)));
    edit({ disabled: { ...state.draft.disabled, [profile.name]: ids } });
  };
  const box = (action) =>
    checkbox(nameOf(action), {
      name: "disabled",
      value: String(action.id),
      checked: disabled.includes(action.id),
      onchange: ({ target }) => toggle(action.id, target.checked),
    });
  const legend = h("legend", null, t("settings.disabled", { model: profileTitle(profile.name) }));
  return gestures.length > 0 && h("fieldset", { key: profile.name }, legend, gestures.map(box));
}

/** What the latest save did to the queue, and what it left alone. */
function afterSaveView() {
  const { failed = 0, unlimited = [] } = state.afterSave ?? {};
  const active = new Set(state.commands?.filter(isActive).map((one) => one.command_id));
  const left = unlimited.filter((one) => active.has(one.command_id));
  return h(
    "div",
    { id: "after-save", class: "stack", role: "status" },
    failed > 0 && note("warn", t("settings.failed", { n: failed })),
    left.length > 0 &&
      note("warn", t("settings.unlimited", { n: left.length }), button(t("settings.cancel"), () => cancel(...left))),
  );
}

function saveRow(robot, model) {
  const isChanged = Object.keys(changesTo(robot)).length > 0;
  const remodel = model !== robot.profile ? [t("settings.remodel", { model: profileTitle(model) })] : [];
  return h(
    "div",
    { class: "row" },
    h("button", { class: "primary" }, t("settings.save")),
    isChanged && button(t("settings.discard"), () => update({ draft: {} }), { class: "quiet" }),
    h("span", { id: "unsaved", class: "hint", role: "status" }, isChanged && joined(t("settings.unsaved"), ...remodel)),
  );
}

function settingsForm(robot) {
  const shown = { ...savedSettings(robot), ...state.draft };
  const model = shown.profile || (robot.announced?.profile ?? state.defaultProfile);
  const profile = profileNamed(model);
  const models = [["", t("settings.ownModel")], ...state.profiles.map(({ name }) => [name, profileTitle(name)])];
  const moves = new Set([...STAGES, robot.stage].filter(Number.isInteger));
  const stages = [
    ['"profile"', t("settings.stageUsual")],
    ["null", t("settings.stageFree")],
    ...[...moves].map((n) => [n, t("settings.stageMoves", { n })]),
  ];
  const chooseStage = (text) => edit({ stage: JSON.parse(text) });
  const limit = h("input", {
    type: "number",
    name: "max_seconds",
    min: 1,
    max: 86400,
    step: "any",
    value: shown.max_seconds,
    oninput: ({ target }) => edit({ max_seconds: target.value }),
  });
  const choice = (label, name) =>
    checkbox(label, { name, checked: shown[name], onchange: ({ target }) => edit({ [name]: target.checked }) });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => saveDraft(robot));
  };
  return h(
    "form",
    { key: robot.id, class: "stack", onsubmit },
    h(
      "div",
      { class: "fields" },
      field(t("model"), select(models, shown.profile, (name) => edit({ profile: name }), { name: "profile" })),
      field(t("settings.stage"), select(stages, JSON.stringify(shown.stage), chooseStage, { name: "stage" })),
      field(t("settings.limit"), limit),
    ),
    profile && disabledView(robot, profile),
    choice(t("returnToStart"), "return_to_start"),
    choice(t("settings.redeliver"), "redeliver"),
    saveRow(robot, model),
    afterSaveView(),
  );
}

function forgetView({ id, online }) {
  const forget = async () => {
    if (id === state.pageRobotId) await retirePageRobot();
    await call("DELETE", robotPath(id));
    notify("forget.done");
    selectAnother(id);
  };
  const comesBack = online && id !== state.pageRobotId ? [t("forget.comesBack")] : [];
  return h("div", { class: "row apart" }, guarded("forget", forget, joined(t("forget.warning"), ...comesBack)));
}

export function settingsView(robot) {
  return h(
    "details",
    { id: "settings", class: "card", ontoggle: ({ target }) => target.open || dropChosenModel() },
    h("summary", null, h("h2", null, t("settings.title"))),
    h("div", { class: "stack" }, settingsForm(robot), tokenView(robot), robot.known && forgetView(robot)),
  );
}
