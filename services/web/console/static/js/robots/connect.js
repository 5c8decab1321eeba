// The exact commands that connect a board.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, field, note, select } from "../core/widgets.js";
import { copyable } from "./copyable.js";
import { selectRobot } from "./fleet.js";

const DRIVERS = {
  sim: "sim",
  serial: "serial --port /dev/ttyUSB0",
  exec: "exec --exec './play {send}'",
};
const ROBOT_ID = /^(?!\.+$)[A-Za-z0-9_.-]{1,64}$/;
const LOOPBACK = /^(localhost|127\.|0\.0\.0\.0|\[::1?\])/;

update({ board: { driver: "sim" } });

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

export function connectView() {
  const { board, service, robots, robotId, tokens } = state;
  const set = (name) => (value) => update({ board: { ...board, [name]: value } });
  const typed = board.id ?? (robotId.startsWith("browser-") ? service.default_robot_id : robotId);
  const id = typed.normalize("NFKC").trim();
  const profile = board.profile ?? state.profileName;
  const token = Object.hasOwn(tokens, id) && tokens[id];
  const needsToken =
    service.require_robot_tokens || robots.some((one) => one.id === id && one.has_token);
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
      field(t("connect.driver"), select(drivers, board.driver, set("driver"))),
    ),
    ROBOT_ID.test(id)
      ? [
          h("p", { class: "hint" }, t(`connect.${board.driver}`)),
          copyable("connect-command", commands(url, id, profile, board.driver, token)),
          needsToken && !token && note("info", t("connect.token")),
          id !== robotId &&
            button(t("connect.select", { id }), () => selectRobot(id), { class: "quiet" }),
        ]
      : note("bad", t("error.invalid_robot_id")),
    h("p", { class: "hint" }, t("connect.classic", { url })),
  );
}
