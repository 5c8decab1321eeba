import cast from "../words/cast.js";
import common from "../words/common.js";
import devices from "../words/devices.js";
import docs from "../words/docs.js";
import errors from "../words/errors.js";
import goals from "../words/goals.js";
import library from "../words/library.js";
import memories from "../words/memories.js";
import robots from "../words/robots.js";
import schedules from "../words/schedules.js";
import studio from "../words/studio.js";
import talk from "../words/talk.js";
import { state, update } from "./state.js";
import { inBrowser } from "./storage.js";

// Each entry is [English, Chinese].
export const WORDS = new Map(
  [cast, common, devices, docs, errors, goals, library, memories, robots, schedules, studio, talk].flatMap(Object.entries),
);

function show(language) {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  update({ language });
}

const preferred = navigator.languages.map((tag) => /^(zh|en)\b/i.exec(tag)?.[1]).find(Boolean);
show(inBrowser.get("language") ?? preferred?.toLowerCase() ?? "en");

export const inChinese = () => state.language === "zh";

export function switchLanguage() {
  show(inChinese() ? "en" : "zh");
  inBrowser.set("language", state.language);
}

export function t(key, values = {}) {
  const template = WORDS.get(key)[Number(inChinese())];
  const command = state.service?.command ?? "storymotion";
  const text = template.replace(/\{(\w+)\}/g, (_, name) => (name === "command" ? command : values[name]));
  // Chinese sets a Latin name off with spaces, and not a Chinese one.
  return inChinese() ? text.replace(/(\p{Script=Han}) (?=\p{Script=Han})/gu, "$1") : text;
}

/** The word for a value that the service may add to, else the value itself. */
export function wordFor(group, value) {
  return WORDS.has(`${group}.${value}`) ? t(`${group}.${value}`) : value;
}

/** A field that profiles and outlines have in both languages. */
export function localized(thing, field) {
  return (inChinese() && thing[`${field}_zh`]) || thing[field];
}

export const nameOf = (thing) => localized(thing, "name").replaceAll("_", " ");

export const joined = (...sentences) => sentences.join(inChinese() ? "" : " ");

export function listText(items) {
  const text = new Intl.ListFormat(document.documentElement.lang).format(items);
  return text.replace(/(\w)和/g, "$1 和").replace(/和(\w)/g, "和 $1");
}

export const secondsText = (seconds) => t("seconds", { n: Math.round(seconds * 10) / 10 });

export function clockText(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function timeText(iso) {
  const moment = new Date(iso);
  const today = moment.toDateString() === new Date().toDateString();
  const day = today ? {} : { dateStyle: "medium" };
  const options = { ...day, timeStyle: "medium", hourCycle: "h23" };
  return moment.toLocaleString(document.documentElement.lang, options);
}
