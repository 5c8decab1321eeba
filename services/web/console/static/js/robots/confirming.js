import { t } from "../core/language.js";
import { attempt } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, note } from "../core/widgets.js";
import { refresh } from "./fleet.js";

/** A button that asks before its `work`. It asks in the page: a dialog would put Stop out of reach. */
export function guarded(word, work, warning = t(`${word}.warning`)) {
  const ask = (confirming) => () => update({ confirming });
  const open = state.confirming === word;
  const confirm = () => {
    update({ confirming: null });
    attempt(work).then(refresh);
  };
  return [
    button(t(word), ask(open ? null : word), { "aria-expanded": open }),
    open && note("warn", warning, button(t("confirm"), confirm), button(t("keep"), ask(null))),
  ];
}
