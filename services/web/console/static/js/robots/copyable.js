import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { notify } from "../core/notices.js";
import { button } from "../core/widgets.js";

export function copyable(id, text) {
  const copy = () => {
    getSelection().selectAllChildren(document.getElementById(id));
    // navigator.clipboard does not exist on plain http.
    notify(document.execCommand("copy") ? "copied" : "copyByHand");
  };
  const shown = h("pre", { id, tabindex: 0 }, text);
  return h("div", { class: "copyable" }, shown, button(t("copy"), copy));
}
