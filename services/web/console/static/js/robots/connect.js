// The exact commands that connect a board.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, field, note, select } from "../core/widgets.js";
import { isPageRobot } from "../page-robot/journal.js";
import { copyable } from "./copyable.js";
import { knownRobots, selectRobot } from "./fleet.js";
import { tokenOf } from "./token.js";

const DRIVERS = {
  sim: "sim",
  serial: "serial --port /dev/ttyUSB0",
  exec: "exec --exec './play {send}'",
};
const ROBOT_ID = /^(?!\.+$)[A-Za-z0-9_.-]{1,64}$/;
const LOOPBACK = /^(localhost|127\.|0\.0\.0\.0|\[::1?\])/;

update({ driver: "sim" });

/** The address that this page came from works for a board too, unless it is this computer's own. */
function serviceUrl() {
  const here = new URL(".", location.href).href.replace(/\/$/, "");
  const url = LOOPBACK.test(location.hostname) ? state.service.lan_url : here;
  return { url: url ?? here, reachable: url !== null };
}

const quoted = (word) => (/^[\w.:/=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
// A value that starts with a dash would be read as another option.
const option = (name, value) => `--${name}${value.startsWith("-") ? "=" : " "}${quoted(value)}`;

function commands(url, id, profile, driver, token) {
  const fetcher = "import sys, urllib.request as u; u.urlretrieve(*sys.argv[1:])";
  const options = [option("url", url), option("id", id), option("profile", profile)];
  return [
    `python3 -c '${fetcher}' ${quoted(`${url}/agent.pyz`)} agent.pyz`,
    `${token ? `ROBOT_TOKEN=${quoted(token)} ` : ""}python3 agent.pyz ${options.join(" ")} --driver ${DRIVERS[driver]}`,
  ].join("\n");
}

function unusedId() {
  const taken = new Set(knownRobots().map(({ id }) => id));
  const usual = state.service.default_robot_id;
  let id = usual;
  for (let number = 2; taken.has(id); number += 1) id = `${usual}-${number}`;
  return id;
}

/** `state.board` has the id and the model that were entered while this robot was selected. */
export function connectView() {
  const { board, driver, service, robot, robotId } = state;
  const set = (name) => (value) => update({ board: { ...board, [name]: value } });
  const typed = board.id ?? (isPageRobot(robotId) ? unusedId() : robotId);
  const id = typed.normalize("NFKC").trim();
  const isSelected = id === robotId;
  const known = knownRobots().find((one) => one.id === id);
  const profile = board.profile ?? (known ?? robot).profile;
  const token = isSelected && tokenOf(robot);
  const needsToken = service.require_robot_tokens || known?.has_token;
  const selectIt = () => {
    selectRobot(id);
    update({ board: { profile } });
  };
  const { url, reachable } = serviceUrl();
  const models = state.profiles.map(({ name }) => [name, profileTitle(name)]);
  const drivers = Object.keys(DRIVERS).map((name) => [name, t(`driver.${name}`)]);
  const idInput = { id: "board-id", value: typed, spellcheck: "false", autocapitalize: "off" };
  return h(
    "section",
    { id: "connect", class: "card" },
    h("h2", null, t("connect.title")),
    !reachable && note("warn", t("connect.loopback")),
    h(
      "div",
      { class: "fields" },
      field(
        t("connect.id"),
        h("input", { ...idInput, oninput: (event) => set("id")(event.target.value) }),
      ),
      field(t("model"), select(models, profile, set("profile"))),
      field(t("connect.driver"), select(drivers, driver, (name) => update({ driver: name }))),
    ),
    ROBOT_ID.test(id)
      ? [
          h("p", { class: "hint" }, t(`connect.${driver}`)),
          copyable("connect-command", commands(url, id, profile, driver, token)),
          known && (!isSelected || known.online) && note("warn", t("connect.taken", { id })),
          needsToken && !token && note("info", t(isSelected ? "connect.token" : "connect.tokenOfOther", { id })),
          !isSelected && button(t("connect.select", { id }), selectIt, { class: "quiet" }),
        ]
      : note("bad", t("error.invalid_robot_id")),
    h("p", { class: "hint" }, t("connect.classic", { url })),
  );
}
