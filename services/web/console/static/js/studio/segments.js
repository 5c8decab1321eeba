// Each segment: its words, who chose its actions, what was repaired, and the means to edit it.

import { gestureOwner, linesView } from "../cast/owner-view.js";
import { h } from "../core/dom.js";
import { localized, nameOf, secondsText, t, wordFor } from "../core/language.js";
import { detailOf } from "../core/messages.js";
import { actionName, actionOf, gesturesOf, profileNamed } from "../core/profiles.js";
import { afterRender, state, update } from "../core/state.js";
import { button, icon, iconButton } from "../core/widgets.js";
import { passageOf, reasonText, wordsView } from "../stage/passage.js";
import { rehearsedPlan, seek } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { editActions, sourceOf } from "./plan.js";

const focusOn = (id) => afterRender(() => document.getElementById(id)?.focus());

/** Past the end of its segment, an action goes into the next one. */
function move(segment, index, by) {
  editActions((lists) => {
    const [action] = lists[segment].splice(index, 1);
    index += by;
    if (index < 0) index = lists[(segment -= 1)].length;
    else if (index > lists[segment].length) [segment, index] = [segment + 1, 0];
    lists[segment].splice(index, 0, action);
  });
  focusOn(`${by < 0 ? "earlier" : "later"}-${segment}-${index}`);
}

function remove(segment, index) {
  editActions((lists) => lists[segment].splice(index, 1));
  focusOn(`add-${segment}`);
}

function add(segment, id) {
  editActions((lists) => lists[segment].push({ id }));
  focusOn(`add-${segment}`);
}

/** `beat` is missing while an edit is being timed. */
function chip(action, segment, index, beat, current) {
  const { plan } = state;
  const { segments } = plan;
  const why = plan.kind === "story" && beat && reasonText(plan, beat, sourceOf(plan));
  const name = nameOf(action);
  const mover = (way, by, atEnd) =>
    iconButton(way, t(`edit.${way}`, { name }), () => atEnd || move(segment, index, by), {
      id: `${way}-${segment}-${index}`,
      "aria-disabled": atEnd,
    });
  const last = segment === segments.length - 1 && index === segments[segment].actions.length - 1;
  return h(
    "li",
    { class: "chip", "data-class": action.class, "aria-current": current && "step" },
    h(
      "div",
      null,
      gestureOwner(segment, index, name, beat?.reason),
      h("b", { title: localized(action, "meaning") }, name),
      h("small", null, secondsText(beat?.seconds ?? action.seconds)),
      why && h("span", { class: "why" }, why),
    ),
    mover("earlier", -1, segment === 0 && index === 0),
    mover("later", 1, last),
    iconButton("close", t("edit.remove", { name }), () => remove(segment, index)),
  );
}

function palette(profile, segment) {
  const { robot } = state;
  const disabled = robot?.profile === profile.name ? robot.disabled_actions : [];
  return h(
    "div",
    { class: "palette", role: "group", "aria-label": t("edit.add") },
    gesturesOf(profile).map((action) =>
      button(nameOf(action), () => add(segment, action.id), {
        class: "pill",
        "data-class": action.class,
        disabled: disabled.includes(action.id),
        title: localized(action, "meaning"),
      }),
    ),
  );
}

function repairLine(repair) {
  const { rule, change, action } = repair;
  const name = action === null ? t("repair.nothing") : actionName(state.plan.profile, action);
  const what = wordFor("change", change).replace("…", name);
  return h(
    "li",
    null,
    t("repair", { what, why: wordFor("rule", rule) }),
    h("span", { class: "specifics" }, detailOf(repair)),
  );
}

export function segmentsView(position) {
  const { plan } = state;
  const profile = profileNamed(plan.profile);
  const { beats } = scoreOf(plan);
  const item = (segment, number) => {
    const own = beats.filter((beat) => beat.segment === number);
    const passage = passageOf(rehearsedPlan(), number);
    const open = state.palette === number;
    return h(
      "li",
      {
        class: "segment",
        "data-emotion": segment.emotion,
        "aria-current": position.segment === number && "step",
      },
      button(number + 1, () => seek(passage.at), {
        class: "number",
        disabled: !passage,
        "aria-label": t("edit.goTo", { n: number + 1 }),
      }),
      h(
        "p",
        { class: "words" },
        segment.text
          ? wordsView(plan, number, position.line)
          : t(segment.source === "director" ? "edit.wayBack" : "edit.noText"),
      ),
      h(
        "p",
        { class: "about" },
        plan.kind === "story" &&
          h(
            "span",
            { class: "emotion", title: t("edit.intensity", { n: segment.intensity }) },
            `${wordFor("emotion", segment.emotion)} ${"•".repeat(segment.intensity)}`,
          ),
        h(
          "span",
          { class: "source" },
          segment.actions.length > 0
            ? t("edit.source", { who: wordFor("source", segment.source) })
            : t("edit.still"),
        ),
      ),
      linesView(number),
      h(
        "ul",
        { class: "chips" },
        segment.actions.map((id, index) => {
          const beat = own[index]?.action?.id === id ? own[index] : undefined;
          const current = Boolean(beat) && beat === beats[position.beat];
          return chip(actionOf(profile, id), number, index, beat, current);
        }),
        h(
          "li",
          null,
          button([icon("add"), t("edit.add")], () => update({ palette: open ? null : number }), {
            id: `add-${number}`,
            class: "quiet",
            "aria-expanded": open,
          }),
        ),
      ),
      open && palette(profile, number),
      segment.repairs.length > 0 && h("ul", { class: "repairs" }, segment.repairs.map(repairLine)),
    );
  };
  return h("ol", { class: "segments" }, plan.segments.map(item));
}
