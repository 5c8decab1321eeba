// A robot's token. The service shows it once, and the page keeps it for as long as it works.

import { call, robotPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { state } from "../core/state.js";
import { isPageRobot } from "../page-robot/journal.js";
import { guarded } from "./confirming.js";
import { copyable } from "./copyable.js";

const issued = new Map();

/** By its id, so that one which was replaced or removed elsewhere is not found. */
export const tokenOf = (robot) => issued.get(robot?.token_id);

export function tokenView(robot) {
  const title = h("h3", null, t("token.title"));
  if (isPageRobot(robot.id)) return [title, h("p", { class: "hint" }, t("token.ofPage"))];
  const path = robotPath(robot.id, "/token");
  const issue = async () => {
    const reply = await call("POST", path);
    issued.set(reply.token_id, reply.token);
  };
  const token = tokenOf(robot);
  const ifRemoved = t(state.service.require_robot_tokens ? "token.revoke.shutOut" : "token.revoke.warning");
  return [
    title,
    h("p", { class: "hint" }, t(token ? "token.once" : robot.has_token ? "token.has" : "token.none")),
    token && copyable("token", token),
    h(
      "div",
      { class: "row" },
      guarded(robot.has_token ? "token.rotate" : "token.issue", issue),
      robot.has_token && guarded("token.revoke", () => call("DELETE", path), ifRemoved),
    ),
  ];
}
