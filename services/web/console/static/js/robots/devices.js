// A robot's devices by room, each with what was last reported of it, and when.

import { h } from "../core/dom.js";
import { inChinese, nameOf, t, timeText, wordFor } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state } from "../core/state.js";
import { isOutOfTouch } from "./labels.js";
import { quantityText } from "./readings.js";

const FRESH_SECONDS = 600;
const SPANS = { day: 86400, hour: 3600, minute: 60, second: 1 };

export function hasDevices(robot) {
  const profile = profileNamed(robot.profile);
  return Boolean(profile?.skills.length || profile?.sensors.length);
}

function ageText(seconds) {
  if (seconds < 5) return t("devices.justNow");
  const [unit, span] = Object.entries(SPANS).find(([, length]) => seconds >= length);
  const format = new Intl.RelativeTimeFormat(document.documentElement.lang);
  return format.format(-Math.floor(seconds / span), unit);
}

function argumentText(parameter, value) {
  if (typeof value === "boolean") return t(value ? "devices.on" : "devices.off");
  if (typeof value === "number") return quantityText(value, parameter?.unit ?? "");
  const chinese = parameter?.choices[value]?.find((word) => /\p{Script=Han}/u.test(word));
  return (inChinese() && chinese) || value;
}

function settingText(skill, values) {
  const given = skill.parameters.filter(({ name }) => name in values);
  const text = (parameter) => {
    const isNamed = given.length > 1 && parameter.name !== "on";
    const value = argumentText(parameter, values[parameter.name]);
    return isNamed ? `${parameter.name.replaceAll("_", " ")} ${value}` : value;
  };
  return given.map(text).join(" · ") || t("devices.triggered");
}

/** The arguments of an `unknown` or `unsafe` skill are what was wanted, and not what holds. */
function described(device, known) {
  if (!known.state) return [quantityText(known.value, known.unit), t("devices.read")];
  const setting = settingText(device, known.arguments);
  if (known.state === "unknown") return [t("devices.unknown"), t("devices.brokeOff", { setting })];
  if (known.state === "unsafe") return [t("devices.unsafe"), t("devices.owed", { setting })];
  return [setting, wordFor("devices", known.state)];
}

function item(kind, device) {
  const { devices } = state;
  const known = Object.hasOwn(devices[kind], device.name) && devices[kind][device.name];
  const props = { key: `${kind} ${device.name}`, "data-device": device.name };
  const name = h("span", null, nameOf(device));
  if (!known) {
    return h("li", { ...props, "data-known": "none" }, name, h("b", null, t("devices.none")));
  }
  const age = known.age_seconds + Math.max(0, Date.now() - devices.fetchedAt) / 1000;
  const isStale = isOutOfTouch() || age > (device.max_age_seconds ?? FRESH_SECONDS);
  const [value, source] = described(device, known);
  return h(
    "li",
    { ...props, "data-known": known.state ?? "read", "data-stale": isStale },
    name,
    h("b", null, value),
    h(
      "small",
      null,
      `${source} · `,
      h("time", { datetime: known.at, title: timeText(known.at) }, ageText(age)),
      isStale && ` · ${t("devices.stale")}`,
    ),
  );
}

export function devicesView(robot) {
  if (!hasDevices(robot) || state.devices?.profile !== robot.profile) return null;
  const profile = profileNamed(robot.profile);
  const roomOf = (device) =>
    device.room ?? profile.skills.find(({ name }) => name === device.part_of)?.room;
  const items = (room) =>
    ["skills", "sensors"].flatMap((kind) =>
      profile[kind].filter((one) => (roomOf(one) ?? null) === room).map((one) => item(kind, one)),
    );
  const rooms = profile.rooms
    .map((room) => [room.name, nameOf(room), items(room.name)])
    .filter(([, , listed]) => listed.length);
  const others = items(null);
  if (others.length) rooms.push(["", rooms.length > 0 && t("devices.elsewhere"), others]);
  return h(
    "section",
    { id: "devices", class: "card" },
    h("h2", null, t("devices.title")),
    h("p", { class: "hint" }, t(state.outage ? "devices.unreached" : isOutOfTouch() ? "devices.away" : "devices.meaning")),
    rooms.map(([key, title, listed]) =>
      h("div", { key, class: "room" }, title && h("h3", null, title), h("ul", null, listed)),
    ),
  );
}
