// The stories of other tabs and of earlier visits.

import { h } from "../core/dom.js";
import { t, timeText } from "../core/language.js";
import { button } from "../core/widgets.js";
import { ask, focus, question } from "../library/requests.js";
import { discardDraft, openDraft, otherDrafts } from "./drafts.js";
import { editsOf } from "./plan.js";

const MOST_SHOWN = 80;

function draftRow(draft, index) {
  const { name, at, work } = draft;
  const opening = [...work.text.trim()].slice(0, MOST_SHOWN).join("") || t("edit.noText");
  const then = (work) => () => {
    work(draft);
    focus("text");
  };
  const id = `discard-${name}`;
  return h(
    "li",
    { key: name },
    button(h("span", null, opening), then(openDraft), { id: `draft-${index}`, class: "quiet opening" }),
    h("small", null, [timeText(at), editsOf(work.plan) && t("library.edited")].filter(Boolean).join(" · ")),
    button(t("library.delete"), () => ask(id), { id, class: "quiet", "aria-describedby": `draft-${index}` }),
    question(id, t("drafts.deleteAsk"), t("library.delete"), then(discardDraft)),
  );
}

export function draftsView() {
  const drafts = otherDrafts();
  return (
    drafts.length > 0 &&
    h(
      "details",
      { id: "drafts" },
      h("summary", { class: "hint" }, t("drafts.title", { n: drafts.length })),
      h("ul", null, drafts.map(draftRow)),
    )
  );
}
