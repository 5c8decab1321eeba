// The form that renames a character, merges it with another, or adds one.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { state, update } from "../core/state.js";
import { field, select } from "../core/widgets.js";
import { busyButton, focus } from "../library/requests.js";
import { NARRATOR, charactersOf, roleCalled } from "./choices.js";
import { addCharacter, merge, rename } from "./corrections.js";

// {of, name, into, fault}. `of` is null for a new character. `into` is the role to merge with.
update({ naming: null });

export function beginNaming(of) {
  update({ naming: { of, name: of ?? "", into: "" } });
  focus("character-name");
}

const set = (changes) => update({ naming: { ...state.naming, fault: null, ...changes } });

function finish(role) {
  const index = charactersOf(state.plan).findIndex(({ name }) => name === role);
  update({ naming: null });
  focus(index < 0 ? "add-character" : `correct-${index}`);
}

function submit() {
  const { of, into } = state.naming;
  if (into) {
    merge(of, into === NARRATOR ? null : into);
    return finish(into);
  }
  const name = state.naming.name.trim().replace(/\s+/g, " ");
  const taken = name && roleCalled(name);
  if (!name || taken === NARRATOR) return set({ fault: "cast.needsName" });
  if (taken && taken !== of) return set({ fault: of ? "cast.takenMerge" : "cast.taken", taken });
  if (!of) addCharacter(name);
  else if (name !== of) rename(of, name);
  return finish(name);
}

export function namingView(of) {
  if (state.naming?.of !== of) return null;
  const { name, into, fault, taken } = state.naming;
  const others = charactersOf(state.plan).filter((one) => one.name !== of);
  const merges = [
    ["", t("cast.ownCharacter")],
    ...others.map((one) => [one.name, one.name]),
    [NARRATOR, t("cast.noCharacter")],
  ];
  const onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") finish(of);
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    // Else the key would also press the button that takes the focus.
    event.preventDefault();
    submit();
  };
  const input = h("input", {
    id: "character-name",
    value: name,
    maxlength: 100,
    autocomplete: "off",
    disabled: Boolean(into),
    oninput: ({ target }) => set({ name: target.value }),
  });
  const verb = into === NARRATOR ? "cast.remove" : into ? "cast.merge" : of ? "cast.rename" : "edit.add";
  return h(
    "div",
    { class: "naming", onkeydown },
    h(
      "div",
      { class: "fields" },
      field(t("cast.name"), input),
      of && field(t("cast.sameAs"), select(merges, into, (one) => set({ into: one }), { id: "same-as" })),
    ),
    fault && h("p", { class: "note bad", role: "alert" }, t(fault, { name: taken })),
    h(
      "div",
      { class: "row" },
      busyButton("character-save", t(verb), submit, { class: "primary" }),
      busyButton("character-cancel", t("cast.cancel"), () => finish(of), { class: "quiet" }),
    ),
  );
}
