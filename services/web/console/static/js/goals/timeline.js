// A goal's proposals, refusals and results.

import { h } from "../core/dom.js";
import { t, timeText, wordFor } from "../core/language.js";
import { detailOf } from "../core/messages.js";
import { profileNamed } from "../core/profiles.js";

const orderOf = ({ timeline }, step) =>
  timeline.find((event) => event.type === "proposed" && event.step === step)?.orders[0];

/** Its words and its detail, or nothing for an event that says nothing new. */
function entry(event, command) {
  const { type, result } = event;
  const detail = detailOf(event);
  if (type === "proposed") return [t("goal.proposed", { orders: event.orders.join(" → ") })];
  if (type === "refused") return [t("goal.refused"), detail];
  if (type === "answered") return [t("goal.answered", { answer: event.detail })];
  if (type !== "step") return [wordFor("state", type), type !== "done" && detail];
  if (result === "started") return null;
  const order = orderOf(command, event.step);
  if (order) return [t("goal.result", { order, result: wordFor("result", result) }), detail];
  return detail && [t(["done", "setback"].includes(result) ? "goal.readings" : "goal.report"), detail];
}

export function goalTimeline(command) {
  const line = (event) => {
    const [words, detail] = entry(event, command) || [];
    return (
      words &&
      h(
        "li",
        { "data-event": event.result ?? event.type },
        h("time", { datetime: event.at }, timeText(event.at)),
        h("span", null, words),
        detail && h("span", { class: "specifics" }, detail),
      )
    );
  };
  return h("ol", { class: "events", tabindex: 0 }, command.timeline.map(line));
}

/** What a running goal waits for. A list's summary has no timeline, and so may not know. */
export function goalActivity(command) {
  const { progress, complete, timeline, plan } = command;
  if (complete) return t("goal.resting");
  if (progress.done === progress.steps) return t("goal.thinking");
  if (!timeline) return null;
  const senses = profileNamed(plan.profile)?.sensors.length > 0;
  return orderOf(command, progress.done + 1) ?? t(senses ? "goal.reading" : "goal.preparing");
}
