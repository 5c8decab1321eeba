// A routine's readings: a plot for each sensor, since their units differ, and a table.

import { h } from "../core/dom.js";
import { nameOf, t, timeText } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button } from "../core/widgets.js";

const MOST_DOTS = 60;
const ROWS = 100;
const seriesOf = new WeakMap();

update({ readingRows: {} });

export function quantityText(value, unit) {
  return `${Number(value.toPrecision(10))} ${unit}`.trim();
}

function series(readings) {
  if (!seriesOf.has(readings)) {
    const sensors = [...new Set(readings.map((one) => one.sensor))];
    const own = (sensor) => readings.filter((one) => one.sensor === sensor);
    seriesOf.set(readings, sensors.map(own).map(placed));
  }
  return seriesOf.get(readings);
}

/** The points lie in a square of 100. A range with no extent puts them in its middle. */
function placed(readings) {
  const [times, values] = [readings.map(({ at }) => Date.parse(at)), readings.map((r) => r.value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const share = (n, from, to) => (from === to ? 50 : (100 * (n - from)) / (to - from)).toFixed(2);
  const points = values.map(
    (value, index) => `${share(times[index], times[0], times.at(-1))} ${share(value, high, low)}`,
  );
  const dotted = points.length > MOST_DOTS ? points.slice(-1) : points;
  const [line, dots] = [`M${points.join("L")}`, dotted.map((point) => `M${point}h0`).join("")];
  return { first: readings[0], last: readings.at(-1), n: readings.length, low, high, line, dots };
}

function plot({ first, last, n, low, high, line, dots }, name) {
  const text = (value) => quantityText(value, last.unit);
  const label = t("readings.plot", { name, n, low: text(low), high: text(high) });
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  const labels = (texts) => [...new Set(texts)].map((one) => h("span", null, one));
  return h(
    "figure",
    { key: last.sensor, class: "plot", "data-sensor": last.sensor },
    h("figcaption", null, h("span", null, name), h("b", null, text(last.value))),
    n > 1 && [
      h("div", { class: "values", "aria-hidden": true }, labels([text(high), text(low)])),
      h(
        "svg",
        { ...box, role: "img", "aria-label": label },
        h("path", { class: "line", d: line }),
        h("path", { class: "dots", d: dots }),
      ),
      h("div", { class: "times" }, labels([timeText(first.at), timeText(last.at)])),
    ],
  );
}

function table({ command_id: id, readings }, nameFor) {
  const count = state.readingRows[id] ?? 0;
  const show = (rows) => () => update({ readingRows: { [id]: rows } });
  const row = (cell, texts, key) => h("tr", { key }, texts.map((text) => h(cell, null, text)));
  const rowOf = ({ number, at, sensor, value, unit }) =>
    row("td", [timeText(at), nameFor(sensor), quantityText(value, unit)], number);
  const label = t("readings.table", { n: readings.length });
  return [
    button(label, show(count ? 0 : ROWS), { class: "quiet", "aria-expanded": count > 0 }),
    count > 0 &&
      h(
        "div",
        { class: "rows", tabindex: 0, role: "region", "aria-label": label },
        h(
          "table",
          null,
          h("thead", null, row("th", [t("readings.time"), t("readings.sensor"), t("readings.value")])),
          h("tbody", null, readings.slice(0, count).map(rowOf)),
        ),
        count < readings.length && button(t("more"), show(count * 4), { class: "quiet" }),
      ),
  ];
}

export function readingsView(command, { withTable = false } = {}) {
  const { readings, readings_taken: taken } = command;
  if (!readings?.length) return null;
  const sensors = profileNamed(command.profile)?.sensors ?? [];
  const nameFor = (name) => nameOf(sensors.find((one) => one.name === name) ?? { name });
  const cut = readings.at(-1).number > readings.length;
  return h(
    "div",
    { class: "readings" },
    series(readings).map((one) => plot(one, nameFor(one.last.sensor))),
    cut && h("p", { class: "hint" }, t("readings.cut", { n: readings.length, taken })),
    withTable && table(command, nameFor),
  );
}
