// Words and actions to scale, under the arc of the story's emotions.

import { h } from "../core/dom.js";
import { localized, nameOf, secondsText, t, wordFor } from "../core/language.js";
import { state } from "../core/state.js";
import { showsRobot } from "../stage/moment.js";
import { seek } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";

const MOODS = new Map(
  Object.entries({
    happy: 1,
    grateful: 0.8,
    surprised: 0.5,
    nervous: -0.5,
    angry: -0.8,
    scared: -0.9,
    sad: -1,
  }),
);

function arc(plan, { passages, seconds }) {
  const points = passages.map(({ segment, at }, index) => {
    const { emotion, intensity } = plan.segments[segment];
    const [start, end] = [index ? at : 0, passages[index + 1]?.at ?? seconds];
    const width = (100 * (end - start)) / seconds;
    const y = 64 - 24 * (MOODS.get(emotion) ?? 0) * (0.4 + intensity / 5);
    return { emotion, width, y, x: (100 * start) / seconds + width / 2 };
  });
  const curve = points.slice(1).map(({ x, y }, index) => {
    const middle = (points[index].x + x) / 2;
    return `C${middle} ${points[index].y} ${middle} ${y} ${x} ${y}`;
  });
  return h(
    "div",
    { class: "arc" },
    points.map(({ emotion, width, y }) =>
      h(
        "div",
        { "data-emotion": emotion, vars: { width, y } },
        h("span", null, wordFor("emotion", emotion)),
      ),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      h("path", { d: `M0 ${points[0].y}H${points[0].x}${curve.join("")}H100` }),
    ),
  );
}

export function timelineView(plan) {
  const score = scoreOf(plan);
  const placed = ({ at, seconds }) => ({
    left: (100 * at) / score.seconds,
    width: (100 * seconds) / score.seconds,
  });
  const bar = (line, index) =>
    h("div", { "aria-current": state.onStage.line === index && "step", vars: placed(line) });
  const block = ({ action, node, at, seconds, isSkill }, index) => {
    const step = plan.outline.find((one) => one.node === node);
    const name = action ? nameOf(action) : step && localized(step, "text");
    return (
      (seconds > 0 || isSkill) &&
      h(
        "div",
        {
          "data-class": isSkill ? "skill" : (action?.class ?? "rest"),
          "aria-current": state.onStage.beat === index && "step",
          title: name && `${name} · ${secondsText(seconds)}`,
          vars: placed({ at, seconds }),
        },
        h("span", null, seconds > 0 && name),
      )
    );
  };
  const row = ({ beats, colour }) =>
    h(
      "div",
      { class: "beats", "data-figure": colour },
      beats.map((beat) => block(beat, score.beats.indexOf(beat))),
    );
  return h(
    "div",
    { class: "timeline", vars: { rows: score.figures?.length ?? 1 } },
    plan.kind === "story" && score.passages.length > 0 && arc(plan, score),
    score.lines.length > 0 && h("div", { class: "lines" }, score.lines.map(bar)),
    (score.figures ?? [score]).map(row),
    h("input", {
      id: "seek",
      type: "range",
      max: score.seconds.toFixed(1),
      step: 0.1,
      "aria-label": t("player.seek"),
      disabled: showsRobot(),
      oninput: (event) => seek(Number(event.target.value)),
      onkeydown: (event) => {
        const by = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
        if (!by) return;
        event.preventDefault();
        seek(Math.max(0, Math.min(score.seconds, Number(event.target.value) + by)));
      },
    }),
  );
}
