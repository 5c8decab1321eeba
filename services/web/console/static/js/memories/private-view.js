// The private memories: setting their password, opening them with it, or erasing them without.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { InputError } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, field, note } from "../core/widgets.js";
import { act, ask, focus, question, troubleAt } from "../library/requests.js";
import { OPEN_MINUTES, erasePrivate, exportFile, lock, reopen, setPassword, unlock } from "./keeping.js";
import { memoryList } from "./rows.js";

const run = (name, work) =>
  act("private", name, async () => {
    await work();
    focus("private-title");
  });

const passwordBox = (id, autocomplete) =>
  h("input", { id, name: id, type: "password", required: true, maxlength: 200, autocomplete });

/** The boxes alone hold what is typed. `work` gets their texts. */
function passwordForm(name, label, work, boxes, ...others) {
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = [...new FormData(event.target).values()];
    run(name, () => work(...typed));
  };
  return h(
    "form",
    { key: `${name} ${state.robotId}`, class: "stack", onsubmit },
    boxes,
    h(
      "div",
      { class: "row" },
      h("button", { id: name, class: "primary", "aria-busy": state.busy === name }, label),
      others,
    ),
  );
}

function newPasswordForm(...others) {
  const set = (first, second) => {
    if (first !== second) throw new InputError("passwords_differ");
    return setPassword(first);
  };
  const boxes = [
    h("p", { class: "hint" }, t("memories.passwordRule")),
    field(t("memories.newPassword"), passwordBox("new-password", "new-password")),
    field(t("memories.passwordAgain"), passwordBox("password-again", "new-password")),
  ];
  return passwordForm("set-password", t("memories.setPassword"), set, boxes, others);
}

function lockedView(count) {
  const box = field(t("memories.password"), passwordBox("memory-password", "off"));
  const forgot = button(t("memories.forgot"), () => ask("erase"), { id: "erase", class: "quiet" });
  return [
    h("p", null, t("memories.locked", { count })),
    passwordForm("unlock", t("memories.unlock"), unlock, box, forgot),
    question("erase", t("memories.eraseAsk"), t("memories.erase"), () => run("erase", erasePrivate)),
  ];
}

function openedView(memories, count) {
  const changePassword = (changingPassword) => {
    update({ changingPassword });
    focus(changingPassword ? "new-password" : "change-password");
  };
  if (state.changingPassword) {
    return newPasswordForm(button(t("memories.cancel"), () => changePassword(false), { class: "quiet" }));
  }
  const exportAll = () => act("private", "export-private", () => exportFile(true));
  const again = button(t("memories.showChanges"), () => run("reopen", reopen));
  return [
    h("p", { class: "hint" }, t("memories.opened", { minutes: OPEN_MINUTES })),
    h(
      "div",
      { class: "row" },
      button(t("memories.lock"), () => run("lock", lock), { id: "lock", class: "primary" }),
      button(t("memories.exportAll"), exportAll, { id: "export-private", class: "quiet" }),
      button(t("memories.changePassword"), () => changePassword(true), {
        id: "change-password",
        class: "quiet",
      }),
    ),
    count !== memories.length && !state.busy && note("info", t("memories.changed"), again),
    !memories.length && h("p", { class: "hint" }, t("memories.noPrivate")),
    memoryList(memories, true),
  ];
}

export function privateView({ has_password, private_count }) {
  const { privateMemories } = state;
  const withPassword = () =>
    privateMemories ? openedView(privateMemories, private_count) : lockedView(private_count);
  return h(
    "section",
    { id: "private-memories", class: "card" },
    h("h2", { id: "private-title", tabindex: -1 }, t("memories.private")),
    has_password ? withPassword() : [h("p", null, t("memories.noPassword")), newPasswordForm()],
    troubleAt("private"),
  );
}
