// The service's messages in the page's language. It fills templates as services/model/messages.py does.

// The service makes this module from services/model/wording.
import CHINESE from "../words/messages.js";
import { h } from "./dom.js";
import { inChinese, nameOf } from "./language.js";
import { profileNamed } from "./profiles.js";
import { state } from "./state.js";

const PLACEHOLDER = /( ?)\{(\w+)(?::([^}]*))?\}( ?)/g;

/** A message as an element. One without a known code, as from an earlier release, stays in English. */
export function worded(text, code, params) {
  const pieces = inChinese() && chinese({ code, params });
  if (!pieces || pieces.includes(null)) return h("span", { lang: "en" }, text);
  const shown = (piece) => (piece.outside ? h("span", { class: "outside", lang: "" }, piece.text) : piece.text);
  return h("span", null, pieces.map(shown));
}

/** The detail of a command, an event, a repair or a show. */
export const detailOf = ({ detail, code, params }) => detail && worded(detail, code, params);

export const degradedCause = (plan) => worded(plan.degraded_cause, plan.degraded_code, plan.degraded_params);

/** A robot knows its actions, skills and sensors by their English names alone. */
export function thingNamed(name) {
  const profiles = [profileNamed(state.robot?.profile), ...state.profiles];
  const things = profiles.flatMap((one) => (one ? [...one.actions, ...one.skills, ...one.sensors] : []));
  const found = things.find((one) => one.name === name);
  return found ? nameOf(found) : name;
}

/** A list of `{ text, outside }`, with null for what cannot be worded. */
function chinese({ code, params }) {
  if (!Object.hasOwn(CHINESE, code) || !params) return [null];
  const template = CHINESE[code];
  const pieces = [];
  let end = 0;
  for (const match of template.matchAll(PLACEHOLDER)) {
    const [whole, before, name, between, after] = match;
    const value = piecesOf(name === "thing" ? thingNamed(params[name]) : params[name], between);
    const text = value.map((piece) => piece?.text).join("");
    // Chinese sets a Latin name off with spaces, and not a Chinese one.
    pieces.push({ text: template.slice(end, match.index) + (/^\P{ASCII}/u.test(text) ? "" : before) });
    pieces.push(...value.map((piece) => (piece && code === "common.outside" ? { ...piece, outside: true } : piece)));
    pieces.push({ text: /\P{ASCII}$/u.test(text) ? "" : after });
    end = match.index + whole.length;
  }
  return [...pieces, { text: template.slice(end) }, ...piecesOf(params.more ?? [], "")];
}

function piecesOf(value, between = "、") {
  if (value === undefined) return [null];
  if (Array.isArray(value)) return value.flatMap((one, index) => [{ text: index ? between : "" }, ...piecesOf(one)]);
  if (value?.code) return chinese(value);
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return [{ text: String(isFraction ? Number(value.toFixed(3)) : (value?.zh ?? value)) }];
}
