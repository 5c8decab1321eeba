// In the studio: a teacher saves the story to the library, and a pupil hands it in.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { field, note } from "../core/widgets.js";
import { currentPlan, hasEdits, isSaved, letGo, save, setForm } from "./held.js";
import { act, busyButton, focus } from "./requests.js";

const PLACE = "saving";

const isPupil = () => state.service.role === "pupil";
const words = (name, values) => t(`${isPupil() ? "handIn" : "save"}.${name}`, values);
const replaceable = () => (state.held?.origin === "shipped" ? null : state.held);

function typed() {
  const { held, saving } = state;
  const author = isPupil() ? inBrowser.get("author") : replaceable()?.author;
  return { title: held?.title ?? "", author: author ?? "", ...saving };
}

function submit(id, over) {
  const form = typed();
  // Nothing has changed, so this is the second press of the button that saved it.
  if (id === "save" && isUpToDate()) return;
  act(PLACE, id, async () => {
    await save(form, over).catch((error) => {
      if (error.code === "not_found") {
        letGo();
        setForm(form);
      }
      throw error;
    });
    if (isPupil()) inBrowser.set("author", form.author);
    setForm(null);
    focus(isPupil() ? "save" : "save-open");
  });
}

function isUpToDate() {
  const { title, author } = typed();
  const held = replaceable();
  return held && isSaved() && title === held.title && (!author || author === held.author);
}

function status() {
  const { held } = state;
  const shipped = held?.origin === "shipped";
  const text = shipped ? t("save.shipped", held) : held && words(isSaved() ? "done" : "stale", held);
  const done = !shipped && isSaved();
  return h("span", { id: "saved", class: "hint", role: "status", "data-saved": done }, text);
}

function troubleView() {
  const { place, error } = state.trouble ?? {};
  if (place !== PLACE) return null;
  const own = { story_changed: "save.conflict", not_found: "save.gone" }[error.code];
  return own ? h("div", { role: "alert" }, note("bad", t(own))) : problem(error);
}

function form() {
  const values = typed();
  const held = replaceable();
  const input = (name, maxlength, placeholder) =>
    h("input", {
      id: `story-${name}`,
      value: values[name],
      maxlength,
      placeholder,
      autocomplete: "off",
      oninput: ({ target }) => setForm({ ...state.saving, [name]: target.value }),
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        const same = held && values.title === held.title;
        submit(held && !same ? "save-new" : "save", same ? held.version : undefined);
      },
    });
  const close = () => {
    setForm(null);
    focus("save-open");
  };
  return [
    h(
      "div",
      { class: "fields" },
      field(t("save.title"), input("title", 120, t("save.untitled"))),
      field(words("author"), input("author", 60)),
    ),
    hasEdits() && !currentPlan() && note("warn", t("save.withoutEdits")),
    troubleView(),
    h(
      "div",
      { class: "row" },
      busyButton("save", words(held ? "over" : "new"), () => submit("save", held?.version), {
        class: isPupil() ? "go" : "primary",
        "aria-disabled": Boolean(isUpToDate()),
      }),
      held && !isUpToDate() && busyButton("save-new", words("another"), () => submit("save-new")),
      !isPupil() && busyButton("save-close", t("save.close"), close, { class: "quiet" }),
    ),
  ];
}

export function handInView() {
  return h("div", { id: "hand-in", class: "send saving" }, form(), status());
}

export function saveView() {
  if (!state.service.robots || isPupil() || !state.text.trim()) return null;
  const show = () => {
    setForm({});
    update({ trouble: null });
    focus("story-title");
  };
  return h(
    "div",
    { class: "saving" },
    h(
      "div",
      { class: "row spread" },
      status(),
      !state.saving && busyButton("save-open", t("save.open"), show, { class: "quiet" }),
    ),
    state.saving && form(),
  );
}
