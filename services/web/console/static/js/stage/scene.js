import { h } from "../core/dom.js";
import { nameOf, t } from "../core/language.js";
import { generic } from "./generic.js";
import { humanoid } from "./humanoid.js";
import { hasMotion, poseAt, travelled } from "./poses.js";

const WIDTH = 640;
const HEIGHT = 300;
const FLOOR = 254;
const MARGIN = 85;
const MOST_MARKS = 7;

/** One picture of the stage. `place` is where the action began, in moves from the start, and
 * `reach` is the furthest that the robot gets. */
export function scene({ profile, action, time = 0, emotion = "calm", place = 0, reach = 0 }) {
  const extent = Math.max(Math.min(profile.stage ?? 0, MOST_MARKS), reach, 2);
  const xOf = (moves) => WIDTH / 2 + (moves * (WIDTH / 2 - MARGIN)) / extent;
  const now = place + (action ? action.moves * travelled(action, time) : 0);
  const drawable = profile.figure === "duos" && (!action || hasMotion(action));
  const places = Array.from({ length: 2 * extent + 1 }, (_, index) => index - extent);
  const mark = (moves) =>
    h(
      "g",
      {
        class: Math.abs(moves) > (profile.stage ?? Infinity) ? "mark beyond" : "mark",
        transform: `translate(${xOf(moves)} ${FLOOR})`,
      },
      h("ellipse", { rx: 13, ry: 3.5, cy: 2 }),
      h("text", { y: 31 }, moves ? `${moves > 0 ? "+" : "−"}${Math.abs(moves)}` : t("stage.start")),
    );
  return h(
    "svg",
    {
      class: "scene",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "xMidYMax meet",
      role: "img",
      "aria-label": action ? nameOf(action) : t("stage.idle"),
      "data-emotion": emotion,
      "data-action": action?.name,
    },
    h("rect", { class: "floor", x: -2 * WIDTH, y: FLOOR - 26, width: 5 * WIDTH, height: HEIGHT }),
    places.filter((moves) => moves % Math.ceil(extent / MOST_MARKS) === 0).map(mark),
    h(
      "g",
      { class: "performer", transform: `translate(${xOf(now).toFixed(1)} ${FLOOR})` },
      h("path", { class: "beam", d: "M-10-700h20L104 2H-104z" }),
      h("ellipse", { class: "pool", rx: 104, ry: 17, cy: 2 }),
      h("ellipse", { class: "shadow", rx: 44, ry: 7, cy: 2 }),
      h(
        "g",
        { transform: "scale(1.12)" },
        drawable
          ? humanoid(poseAt(action, time), emotion)
          : generic(action, time, emotion, action ? nameOf(action) : ""),
      ),
    ),
  );
}
