// The routine tree, as robot_agent/routine.py runs it.

const CAP_SLACK_SECONDS = 0.5;
const COMPARISONS = {
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

class End {
  constructor(result, detail, more = {}) {
    this.outcome = { result, detail, ...more };
  }
}

/** Yields {node, path, seconds, detail} for each thing to do, and returns {result, detail}. The
 * caller lets the seconds pass. `now()` is in seconds, and `read(sensor)` gives a number. `place`
 * is kept at the first unfinished step, as robot_agent/place.py is. */
export function* walkRoutine(tree, now, read = () => 0, place = {}) {
  const cap = now() + tree.max_seconds;
  const readings = new Map();
  const latest = new Map(); // each sensor's latest reading, as a person reads it
  let endless = false;
  place.passes = [];

  const done = () => new End("done", [...latest.values()].join(", ") || undefined);

  function capped() {
    const limit = `time limit of ${tree.max_seconds} s`;
    return endless
      ? new End("done", `the loop ran until its ${limit}`, { cutShort: true })
      : new End("failed", `the routine was cut short by its ${limit}`);
  }

  function checkTime(needed = 0) {
    if (now() + needed > cap + CAP_SLACK_SECONDS) throw capped();
  }

  function* waitUntil(moment, report, reachesCap = false) {
    const cut = reachesCap || moment > cap + CAP_SLACK_SECONDS;
    yield { ...report, seconds: Math.max(0, (cut ? cap : moment) - now()) };
    if (cut) throw capped();
  }

  function* perform(node, path) {
    checkTime(node.seconds);
    yield { node, path, seconds: node.seconds, detail: node.name };
  }

  function* passes(times, path) {
    const around = place.passes;
    for (let pass = 0; pass < times; pass += 1) {
      Object.assign(place, { node: `${path}.body.0`, passes: [...around, pass] });
      yield pass;
    }
    Object.assign(place, { node: path.replace(/\d+$/, (index) => Number(index) + 1), passes: around });
  }

  const operations = {
    action: perform,
    skill: perform,
    wait: (node, path) =>
      waitUntil(now() + node.seconds, { node, path, detail: `wait ${node.seconds} s` }),
    *repeat(node, path) {
      const loop = passes(node.times, path);
      while (!loop.next().done) yield* block(node.body, `${path}.body`);
    },
    *every(node, path) {
      const times = node.times ?? Infinity;
      endless ||= times === Infinity;
      let due = now();
      for (const pass of passes(times, path)) {
        if (pass) {
          due = Math.max(due + node.seconds, now());
          yield* waitUntil(due, { node, path }, times === Infinity && due >= cap);
        }
        yield* block(node.body, `${path}.body`);
      }
    },
    *read(node, path) {
      const value = read(node.sensor);
      if (!Number.isFinite(value)) throw new End("failed", `reading ${node.sensor} gave no number`);
      readings.set(node.sensor, value);
      latest.set(node.sensor, `${node.sensor} = ${value} ${node.unit}`.trim());
      yield { node, path, seconds: 0, detail: latest.get(node.sensor), reading: value };
    },
    *if(node, path) {
      if (!readings.has(node.sensor)) {
        throw new End("failed", `${node.sensor} is compared before it is read`);
      }
      const holds = COMPARISONS[node.compare](readings.get(node.sensor), node.value);
      const branch = holds ? "then" : "else";
      yield* block(node[branch], `${path}.${branch}`);
    },
    *exit(node, path) {
      yield { node, path, seconds: 0, detail: "exit" };
      throw done();
    },
  };

  function* block(nodes, prefix) {
    checkTime();
    for (const [index, node] of nodes.entries()) {
      place.node = `${prefix}.${index}`;
      yield* operations[node.op](node, `${prefix}.${index}`);
      checkTime();
    }
  }

  try {
    if (![1, 2].includes(tree.version)) throw new End("failed", "the routine's version is unknown");
    yield* block(tree.body, "body");
    return done().outcome;
  } catch (error) {
    if (error instanceof End) return error.outcome;
    throw error;
  }
}
