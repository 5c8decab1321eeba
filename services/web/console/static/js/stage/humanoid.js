// Draws a pose. Joints are placed in three dimensions (x right, y up, z towards the audience), and
// the parts are painted from back to front.

import { h } from "../core/dom.js";
import { face } from "./face.js";

const LEG_BONE = 29;
const ARM_BONE = 27;
const SOLE = 8;
const LOOKING_DOWN = 0.1;

const add = (a, b) => a.map((value, axis) => value + b[axis]);
const flat = ([x, y, z]) => [x, z * LOOKING_DOWN - y];
const written = (point) => point.map((value) => value.toFixed(1)).join(" ");
const through = (points) => `M${points.map((point) => written(flat(point))).join("L")}`;

function turning(yaw, pitch = 0, roll = 0) {
  const spin = (a, b, degrees) => {
    const angle = (degrees * Math.PI) / 180;
    return [a * Math.cos(angle) + b * Math.sin(angle), b * Math.cos(angle) - a * Math.sin(angle)];
  };
  return ([x, y, z]) => {
    [x, y] = spin(x, y, roll);
    [z, y] = spin(z, y, pitch);
    [x, z] = spin(x, z, yaw);
    return [x, y, z];
  };
}

function limb(root, directions, side, bone, turn) {
  const along = ([x, y, z]) => {
    const scale = bone / Math.hypot(x, y, z);
    return turn([side * x * scale, y * scale, z * scale]);
  };
  const middle = add(root, along(directions.slice(0, 3)));
  return [root, middle, add(middle, along(directions.slice(3)))];
}

/** A thick line with rounded ends, over a slightly thicker outline. */
function solid(d, width, paint) {
  return [
    h("path", { d, class: "edge", "stroke-width": width + 3.5 }),
    h("path", { d, class: paint, "stroke-width": width }),
  ];
}

function convexHull(points) {
  const turnsLeft = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
  const half = (sorted) => {
    const kept = [];
    for (const point of sorted) {
      while (kept.length > 1 && !turnsLeft(kept.at(-2), kept.at(-1), point)) kept.pop();
      kept.push(point);
    }
    return kept.slice(0, -1);
  };
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}

function box(centre, [width, height, depth], rounding, turn) {
  const corners = [-width, width].flatMap((x) =>
    [-height, height].flatMap((y) => [-depth, depth].map((z) => add(centre, turn([x, y, z])))),
  );
  const outline = `M${convexHull(corners.map(flat)).map(written).join("L")}Z`;
  return solid(outline, 2 * rounding, "shell filled");
}

/** The transform that lays a drawing on a part's front, or null if that faces away. */
function front(centre, depth, turn) {
  const [right, down] = [flat(turn([1, 0, 0])), flat(turn([0, -1, 0]))];
  if (right[0] * down[1] - right[1] * down[0] < 0.05) return null;
  return `matrix(${[...right, ...down, ...flat(add(centre, turn([0, 0, depth])))].join(" ")})`;
}

function trunk(pose, emotion, lean) {
  const nod = turning(pose.headYaw, pose.headPitch, pose.headRoll);
  const look = (point) => lean(nod(point));
  const chest = lean([0, 26, 0]);
  const neck = lean([0, 55, 0]);
  const onHead = (point) => add(neck, look(point));
  const head = onHead([0, 24, 0]);
  const [badge, visor] = [front(chest, 13, lean), front(head, 16, look)];
  const tip = onHead([0, 59, 0]);
  const antenna = [
    solid(through([onHead([0, 47, 0]), tip]), 2, "joint"),
    solid(through([tip, tip]), 9, "trim"),
  ];
  const tipInFront = tip[2] > head[2] + 5;
  return [
    solid(through([chest, neck]), 13, "joint"),
    box(chest, [12, 14, 4], 12, lean),
    badge && h("circle", { class: "badge-light", r: 7.5, cy: -4, transform: badge }),
    !tipInFront && antenna,
    solid(through([onHead([-28, 24, 0]), onHead([28, 24, 0])]), 15, "trim"),
    box(head, [15, 8, 6], 15, look),
    visor && face(emotion, visor),
    tipInFront && antenna,
  ];
}

export function humanoid(pose, emotion) {
  const turn = turning(pose.yaw);
  const lean = turning(pose.yaw, pose.pitch, pose.roll);
  const parts = [{ key: "trunk", depth: 0, shapes: trunk(pose, emotion, lean) }];
  let lowest = 0;
  for (const [name, side] of Object.entries({ left: 1, right: -1 })) {
    const leg = limb(turn([12 * side, 0, 0]), pose[`${name}Leg`], side, LEG_BONE, turn);
    const arm = limb(lean([29 * side, 42, 0]), pose[`${name}Arm`], side, ARM_BONE, lean);
    const foot = [add(leg[2], turn([0, 0, -2])), add(leg[2], turn([3 * side, 0, 11]))];
    lowest = Math.min(lowest, leg[2][1]);
    parts.push(
      {
        key: `${name}Leg`,
        depth: leg[0][2] - 100,
        shapes: [solid(through(leg), 15, "limb"), solid(through(foot), 16, "trim")],
      },
      {
        key: `${name}Arm`,
        // By the shoulder, so that an arm does not pop through the body as it swings.
        depth: turn([29 * side, 0, 0])[2] + 12,
        shapes: [solid(through(arm), 12, "limb"), solid(through([arm[2], arm[2]]), 16, "trim")],
      },
    );
  }
  return h(
    "g",
    {
      class: "humanoid",
      transform: `translate(${written([pose.sway, lowest - SOLE - pose.hop])})`,
    },
    parts.sort((a, b) => a.depth - b.depth).map(({ key, shapes }) => h("g", { key }, shapes)),
  );
}
