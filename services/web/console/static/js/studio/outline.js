import { h } from "../core/dom.js";
import { localized, t } from "../core/language.js";

/** A routine as a tree. `progress` is {node, detail}, where it is under way. */
export function outlineView(plan, { node, detail } = {}) {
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
      one.node === node && detail && h("output", null, detail),
    );
  return h("ol", { class: "outline", "aria-label": t("kind.routine") }, plan.outline.map(line));
}
