import { h } from "../core/dom.js";

const OPEN_EYES = "M-10-6v5M10-6v5";
const FACES = new Map([
  ["calm", [OPEN_EYES, "M-4 7q4 3 8 0"]],
  ["happy", ["M-14-2q4-7 8 0M6-2q4-7 8 0", "M-7 5q7 9 14 0z"]],
  ["grateful", ["M-14-5q4 5 8 0M6-5q4 5 8 0", "M-6 6q6 5 12 0"]],
  ["sad", ["M-14-2l7-4M14-2l-7-4", "M-5 10q5-5 10 0"]],
  ["nervous", [OPEN_EYES, "M-8 8l4-2 4 2 4-2 4 2"]],
  ["scared", ["M-14-8l7 4-7 4M14-8l-7 4 7 4", "M-5 10q5-8 10 0z"]],
  ["angry", ["M-14-7l8 5M14-7l-8 5", "M-6 9q6-3 12 0"]],
  ["surprised", ["M-10-9v8M10-9v8", "M0 4a3 3.5 0 1 0 .01 0"]],
]);

/** A visor that shows an emotion, centred on the origin. */
export function face(emotion, transform) {
  const [eyes, mouth] = FACES.get(emotion) ?? FACES.get("calm");
  return h(
    "g",
    { transform },
    h("rect", { class: "visor", x: -23, y: -16, width: 46, height: 32, rx: 12 }),
    h("path", { class: "eyes", d: eyes }),
    h("path", { class: "mouth", d: mouth }),
  );
}
