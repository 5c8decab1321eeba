import { roleName } from "../cast/choices.js";
import { h } from "../core/dom.js";
import { listText, localized, nameOf, t } from "../core/language.js";
import { generic, widthOf } from "./generic.js";
import { humanoid } from "./humanoid.js";
import { hasMotion, poseAt, travelled } from "./poses.js";

const WIDTH = 640;
const HEIGHT = 300;
const FLOOR = 254;
const MARGIN = 85;
const MOST_MARKS = 7;
const MOST_SKILLS = 5;
const FULL_SIZE = 1.12;
// The room that a figure of full size needs, with its arms out.
const FIGURE_WIDTH = 170;

/** One picture of the stage: of one robot, or of a show's `figures`. `place` is where the action
 * began, in moves from the start, and `reach` is the furthest that the robot gets. */
export function scene(moment) {
  const { action, figures, skills = [], emotion = "calm" } = moment;
  const doing = (one) => (one.action ? nameOf(one.action) : t("stage.idle"));
  const told = figures?.map((one) => `${titleOf(one)}: ${doing(one)}`) ?? [doing(moment), ...skills.map(skillText)];
  return h(
    "svg",
    {
      class: "scene",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "xMidYMax meet",
      role: "img",
      "aria-label": told.join("; "),
      "data-emotion": emotion,
      "data-action": action?.name,
      "data-lit": skills.some(({ on }) => on),
    },
    h("rect", { class: "floor", x: -2 * WIDTH, y: FLOOR - 26, width: 5 * WIDTH, height: HEIGHT }),
    figures ? sideBySide(figures, emotion) : alone(moment, emotion),
    skills.slice(-MOST_SKILLS).map(skillPlate),
  );
}

const skillText = ({ line }) => localized(line, "text");

/** A skill takes no time, so what it last did stays beside the figure, with a lamp. */
function skillPlate(skill, index) {
  const [left, room, padding] = [WIDTH / 2 + 75, WIDTH / 2 - 85, 50];
  const size = Math.min(1.25, (room - padding) / widthOf(skillText(skill)));
  return h(
    "g",
    { class: "skill", "data-on": skill.on?.toString(), transform: `translate(${left} ${72 + 36 * index})` },
    h("rect", { y: -16, width: widthOf(skillText(skill)) * size + padding, height: 32, rx: 16 }),
    h("circle", { cx: 18, r: 9 }),
    h("text", { transform: `translate(36 0) scale(${size.toFixed(2)})`, y: 5 }, skillText(skill)),
  );
}

const titleOf = ({ roles }) => listText(roles.map(roleName));

const placeNow = ({ action, time = 0, place = 0 }) =>
  place + (action ? action.moves * travelled(action, time) : 0);

function performer({ profile, action, time = 0 }, emotion, x, size, lit = true) {
  const drawable = profile.figure === "duos" && (!action || hasMotion(action));
  const pool = 93 * size;
  return h(
    "g",
    { class: "performer", transform: `translate(${x.toFixed(1)} ${FLOOR})` },
    lit && h("path", { class: "beam", d: `M-10-700h20L${pool} 2H${-pool}z` }),
    lit && h("ellipse", { class: "pool", rx: pool, ry: 15 * size, cy: 2 }),
    h("ellipse", { class: "shadow", rx: 39 * size, ry: 6 * size, cy: 2 }),
    h(
      "g",
      { transform: `scale(${size})` },
      drawable
        ? humanoid(poseAt(action, time), emotion)
        : generic(action, time, emotion, action ? nameOf(action) : ""),
    ),
  );
}

function alone(moment, emotion) {
  const { profile, reach = 0 } = moment;
  const extent = Math.max(Math.min(profile.stage ?? 0, MOST_MARKS), reach, 2);
  const xOf = (moves) => WIDTH / 2 + (moves * (WIDTH / 2 - MARGIN)) / extent;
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
  return [
    places.filter((moves) => moves % Math.ceil(extent / MOST_MARKS) === 0).map(mark),
    performer(moment, emotion, xOf(placeNow(moment)), FULL_SIZE),
  ];
}

/** Each figure keeps to its own strip of the floor. The light is on those who move or speak. */
function sideBySide(figures, emotion) {
  const strip = WIDTH / figures.length;
  const size = FULL_SIZE * Math.min(1, strip / FIGURE_WIDTH);
  return figures.map((figure, index) => {
    const middle = strip * (index + 0.5);
    const x = middle + (placeNow(figure) * strip * 0.25) / Math.max(figure.reach, 2);
    const lit = Boolean(figure.action) || figure.speaking;
    return h(
      "g",
      {
        class: "figure",
        "data-figure": figure.colour,
        "data-model": figure.profile.name,
        "data-action": figure.action?.name,
        "data-speaking": figure.speaking,
      },
      performer(figure, lit ? emotion : "calm", x, size, lit),
      namePlate(titleOf(figure), middle, strip),
    );
  });
}

/** A name that is too long for its strip is set smaller, and then cut. */
function namePlate(title, x, strip) {
  const [largest, smallest, padding] = [1.4, 0.9, 22];
  const room = strip - padding - 6;
  const letters = [...title];
  const shown = () => letters.join("") + (letters.join("") === title ? "" : "…");
  while (letters.length > 1 && widthOf(shown()) * smallest > room) letters.pop();
  const size = Math.min(largest, room / widthOf(shown()));
  const width = widthOf(shown()) * size + padding;
  return h(
    "g",
    { class: "name", transform: `translate(${x} ${FLOOR + 27})` },
    h("rect", { x: -width / 2, y: -15, width, height: 30, rx: 15 }),
    h("text", { transform: `scale(${size.toFixed(2)})`, y: 5 }, shown()),
  );
}
