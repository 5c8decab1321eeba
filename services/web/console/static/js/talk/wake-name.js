// The name that a robot answers to.

import { call, robotPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { attempt, notify } from "../core/notices.js";
import { field } from "../core/widgets.js";
import { refresh } from "../robots/fleet.js";

function save(event, robot) {
  event.preventDefault();
  const form = new FormData(event.target);
  const others = form.get("misheard_as").split(/[,，、;；]/);
  const body = {
    wake_name: form.get("wake_name").trim() || null,
    misheard_as: others.map((one) => one.trim()).filter(Boolean),
  };
  attempt(async () => {
    const { wake_name: name } = await call("PATCH", robotPath(robot.id), { body });
    notify(name ? "talk.named" : "talk.unnamed", { name });
    refresh();
  });
}

export function wakeNameView(robot) {
  const input = (name, value) => h("input", { name, value, autocomplete: "off" });
  const name = robot.wake_name;
  return h(
    "details",
    { id: "wake-name", class: "card" },
    h("summary", null, h("h2", null, name ? t("talk.nameIs", { name }) : t("talk.giveName"))),
    h(
      "form",
      { key: robot.id, class: "stack", onsubmit: (event) => save(event, robot) },
      h(
        "div",
        { class: "fields" },
        field(t("talk.wakeName"), input("wake_name", name ?? "")),
        field(t("talk.misheardAs"), input("misheard_as", robot.misheard_as.join(", "))),
      ),
      h("p", { class: "hint" }, t("talk.nameHint")),
      h("div", { class: "row" }, h("button", { class: "primary" }, t("talk.saveName"))),
    ),
  );
}
