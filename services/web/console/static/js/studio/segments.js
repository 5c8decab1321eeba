// Each segment: its words, who chose its actions, what was repaired, and the means to edit it.

import { h } from "../core/dom.js";
import { localized, nameOf, secondsText, t, wordFor } from "../core/language.js";
import { actionName, actionOf, gesturesOf, profileNamed } from "../core/profiles.js";
import { afterRender, state, update } from "../core/state.js";
import { button, icon, iconButton } from "../core/widgets.js";
import { seek } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { editActions } from "./plan.js";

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
  editActions((lists) => lists[segment].push(id));
  update({ palette: null });
  focusOn(`add-${segment}`);
}

function chip(action, segment, index, current) {
  const { segments } = state.plan;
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
    h("b", { title: localized(action, "meaning") }, name),
    h("small", null, secondsText(action.seconds)),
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

function repairLine({ rule, change, action, detail }) {
  const name = action === null ? t("repair.nothing") : actionName(state.plan.profile, action);
  const what = wordFor("change", change).replace("…", name);
  return h(
    "li",
    null,
    t("repair", { what, why: wordFor("rule", rule) }),
    h("span", { class: "specifics", lang: "en" }, detail),
  );
}

export function segmentsView(cue) {
  const { plan } = state;
  const profile = profileNamed(plan.profile);
  const { beats } = scoreOf(plan);
  const item = (segment, number) => {
    const first = beats.findIndex((beat) => beat.segment === number);
    const open = state.palette === number;
    return h(
      "li",
      {
        class: "segment",
        "data-emotion": segment.emotion,
        "aria-current": cue.segment === number && "step",
      },
      button(number + 1, () => seek(beats[first].start), {
        class: "number",
        disabled: first < 0,
        "aria-label": t("edit.goTo", { n: number + 1 }),
      }),
      h(
        "p",
        { class: "words" },
        segment.text || t(segment.source === "director" ? "edit.wayBack" : "edit.noText"),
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
          t("edit.source", { who: wordFor("source", segment.source) }),
        ),
      ),
      h(
        "ul",
        { class: "chips" },
        segment.actions.map((id, index) =>
          chip(actionOf(profile, id), number, index, cue.index === first + index),
        ),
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
