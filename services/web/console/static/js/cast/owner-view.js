// In a segment: whose each gesture and line is, and while casting, the means to change that.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { state } from "../core/state.js";
import { select } from "../core/widgets.js";
import { charactersOf, isCasting, roleName } from "./choices.js";
import { giveGesture, giveLine } from "./corrections.js";
import { ownersOf } from "./owners.js";

function choice(owner, give, props, orNarrator = true) {
  const names = charactersOf(state.plan).map(({ name }) => [name, name]);
  const options = orNarrator ? [...names, ["", roleName(null)]] : names;
  return select(options, owner ?? "", (name) => give(name || null), { class: "owner", ...props });
}

/** `reason` is the move's, once it has been timed. A bridge belongs to the gesture after it. */
export function gestureOwner(segment, index, name, reason) {
  const { plan } = state;
  if (!charactersOf(plan).length || reason === "bridge") return null;
  const owner = ownersOf(plan)[segment][index];
  if (!isCasting()) return owner && plan.characters.length > 1 && h("span", { class: "owner" }, owner);
  const props = { id: `owner-${segment}-${index}`, "aria-label": t("cast.whoDoes", { name }) };
  const give = (character) => giveGesture(segment, index, character);
  // The service gives a move that was added by hand to whoever moves beside it.
  const hasNeighbour = ownersOf(plan)[segment].some((one, other) => one && other !== index);
  return choice(owner, give, props, reason !== "operator" || !hasNeighbour || !owner);
}

export function linesView(segment) {
  const { plan } = state;
  if (!isCasting() || !charactersOf(plan).length) return null;
  const segmentOf = (line) => plan.segments.findLastIndex(({ span }) => span && span[0] <= line.span[0]);
  const items = (plan.lines ?? []).flatMap((line, index) => {
    if (Math.max(0, segmentOf(line)) !== segment) return [];
    const props = { id: `speaker-${index}`, "aria-label": t("cast.whoSays", line) };
    const who = choice(line.character, (character) => giveLine(index, character), props);
    return [h("li", null, who, h("span", null, line.text))];
  });
  return items.length > 0 && h("ul", { class: "spoken" }, items);
}
