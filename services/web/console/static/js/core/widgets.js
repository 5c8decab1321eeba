import { h } from "./dom.js";
import { inChinese, switchLanguage, t } from "./language.js";

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  close: "M7 7l10 10M17 7L7 17",
  earlier: "M14 7l-5 5 5 5",
  later: "M10 7l5 5-5 5",
  undo: "M9 14L4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  add: "M12 6v12M6 12h12",
  send: "M21 3L10 14M21 3l-7 18-4-7-7-4z",
  speak: "M4 10v4h4l5 4V6l-5 4zM17 9q3 3 0 6",
  muted: "M4 10v4h4l5 4V6l-5 4zM17 9l5 6M22 9l-5 6",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  spark: "M12 3l2 7 7 2-7 2-2 7-2-7-7-2 7-2z",
};

export function icon(name) {
  const props = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": true };
  return h("svg", props, h("path", { d: ICONS[name] }));
}

export function button(label, onclick, props) {
  return h("button", { type: "button", onclick: () => onclick(), ...props }, label);
}

export function iconButton(name, label, onclick, props) {
  return button(icon(name), onclick, {
    class: "bare",
    "aria-label": label,
    title: label,
    ...props,
  });
}

export function toggleButton(picture, label, on, onchange, more) {
  const props = { class: "quiet", "aria-pressed": Boolean(on), "aria-label": label, ...more };
  return button([icon(picture), h("span", { class: "roomy" }, label)], () => onchange(!on), props);
}

export function field(label, control) {
  return h("label", { class: "field" }, h("span", null, label), control);
}

export function checkbox(label, props) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...props }), label);
}

/** `options` are [value, label] pairs. */
export function select(options, value, onchoice, props) {
  return h(
    "select",
    { value: String(value), onchange: (event) => onchoice?.(event.target.value), ...props },
    options.map(([one, label]) => h("option", { key: one, value: String(one) }, label)),
  );
}

export function note(tone, text, ...extra) {
  return h("div", { class: `note ${tone}` }, h("div", null, text), extra);
}

export function pickFile(accept, onfile) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", accept });
  input.onchange = () => input.files[0] && onfile(input.files[0]);
  input.click();
}

export function brand() {
  return h(
    "a",
    { class: "brand", href: "./#studio", "aria-label": "storymotion" },
    h("img", { src: "console/favicon.svg", alt: "" }),
    h("span", null, "storymotion"),
  );
}

export function languageSwitch() {
  return button(t("otherLanguage"), switchLanguage, {
    id: "language",
    class: "quiet",
    lang: inChinese() ? "en" : "zh-CN",
  });
}
