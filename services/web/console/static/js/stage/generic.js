// The figure for a robot that the console cannot draw. It shows an action's class, and its name.

import { h } from "../core/dom.js";
import { face } from "./face.js";

const MOVEMENTS = {
  interaction: (beat) => `rotate(${9 * beat})`,
  expression: (beat) => `skewX(${9 * beat})`,
  posture: (beat, strength) => `scale(${1 + 0.12 * strength} ${1 - 0.3 * strength})`,
  high_intensity: (beat) => `translate(0 ${-26 * Math.abs(beat)}) rotate(${7 * beat})`,
  locomotion: (beat) => `translate(0 ${-4 * Math.abs(beat)})`,
};

/** About how wide a bold text is at 15 px. */
export const widthOf = (text) =>
  [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 15 : 9.5), 0);

export function generic(action, time, emotion, label) {
  const strength = action ? Math.max(0, Math.min(1, time * 4, (action.seconds - time) * 4)) : 0;
  const movement = MOVEMENTS[action?.class]?.(strength * Math.sin(time * 7), strength);
  const width = 24 + widthOf(label);
  return h(
    "g",
    { class: "generic" },
    h(
      "g",
      { transform: movement },
      h("path", { class: "mast", d: "M0-104v-16" }),
      h("circle", { class: "knob", cy: -122, r: 6 }),
      [-26, 26].map((cx) => h("circle", { class: "knob", cx, cy: -13, r: 13 })),
      h("rect", { class: "case", x: -48, y: -104, width: 96, height: 86, rx: 26 }),
      face(emotion, "translate(0 -64) scale(1.5)"),
    ),
    label && [
      h("rect", { class: "plate", x: -width / 2, y: -184, width, height: 28, rx: 14 }),
      h("text", { y: -165 }, label),
    ],
  );
}
