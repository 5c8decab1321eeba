import { h } from "../core/dom.js";

// Scanners need this many light squares around a code.
const MARGIN = 4;

/** `rows` are texts in which 1 is a dark square. */
export function qrCode(rows, label) {
  const size = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index: x }) => `M${x} ${y}h${run.length}v1H${x}z`),
  );
  const viewBox = `${-MARGIN} ${-MARGIN} ${size} ${size}`;
  return h(
    "svg",
    { class: "qr", viewBox, role: "img", "aria-label": label, "shape-rendering": "crispEdges" },
    h("path", { d: runs.join("") }),
  );
}
