import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { state } from "../core/state.js";
import { button, field, note, select } from "../core/widgets.js";
import { act, ask, focus, question, troubleAt } from "../library/requests.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { robotName } from "../robots/labels.js";
import { exportFile, removeAll } from "./keeping.js";
import { privateView } from "./private-view.js";
import { memoryList } from "./rows.js";

function actions() {
  const exportOpen = () => act("memories", "export-memories", () => exportFile(false));
  return [
    button(t("memories.export"), exportOpen, { id: "export-memories", class: "quiet" }),
    button(t("memories.deleteAll"), () => ask("delete-all"), { id: "delete-all", class: "quiet" }),
  ];
}

function openView() {
  const { remembered, memoriesError, robotId, busy } = state;
  const memories = remembered?.memories;
  const robots = listedRobots().map(({ id }) => [id, robotName(id)]);
  const deleteAll = () =>
    act("memories", "delete-all", async () => {
      await removeAll();
      focus("memories-title");
    });
  const empty = memories ? !memories.length && t("memories.none") : t("loading");
  const asked = t("memories.deleteAllAsk", { name: robotName(robotId) });
  const choice = { id: "memories-robot", disabled: Boolean(busy) };
  return h(
    "section",
    { id: "open-memories", class: "card" },
    h(
      "div",
      { class: "heading" },
      h("h2", { id: "memories-title", tabindex: -1 }, t("nav.memories")),
      memories?.length > 0 && actions(),
    ),
    question("delete-all", asked, t("memories.deleteAll"), deleteAll),
    troubleAt("memories"),
    field(t("memories.robot"), select(robots, robotId, selectRobot, choice)),
    memoriesError && note("warn", t(memories ? "memories.stale" : "memories.unread")),
    empty && !memoriesError && h("p", { class: "hint" }, empty),
    memories && memoryList(memories, false),
  );
}

export function memoriesView() {
  const { remembered } = state;
  return h("div", { class: "memories", key: "memories" }, openView(), remembered && privateView(remembered));
}
