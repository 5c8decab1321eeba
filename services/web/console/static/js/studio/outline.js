import { h } from "../core/dom.js";
import { localized, t } from "../core/language.js";
import { detailOf } from "../core/messages.js";
import { nodeAt } from "../stage/routine.js";

export const runningOutline = ({ plan, progress, details }) => outlineView(plan, progress, details);

/** A routine as a tree, with the node under way. A reading is over in a moment, so its value stays. */
export function outlineView(plan, progress = {}, earlier = {}) {
  const { node } = progress;
  // A report without a code of its own is the step's name, which its line has already.
  const current = progress.code !== "common.outside" && progress;
  const report = (path) =>
    detailOf((path === node ? current : nodeAt(plan.routine, path)?.op === "read" && earlier[path]) || {});
  const line = (one) =>
    h(
      "li",
      {
        vars: { depth: one.depth },
        "aria-level": one.depth + 1,
        "data-node": one.node,
        "aria-current": one.node === node && "step",
        class: node?.startsWith(`${one.node}.`) && "enclosing",
      },
      h("span", null, localized(one, "text")),
      report(one.node) && h("samp", null, report(one.node)),
    );
  return h("ol", { class: "outline", "aria-label": t("kind.routine") }, plan.outline.map(line));
}
