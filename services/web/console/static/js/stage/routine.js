// When a routine does what. Loops are worked out and not unrolled, so one of any length is exact.
// What follows a reading is unknown until it runs, so a routine that reads has no schedule.

const MOST_BEATS = 400;
// As a robot does, a step may pass the routine's time limit by this much.
const CAP_SLACK_SECONDS = 0.5;

const reads = (nodes = []) => nodes.some((node) => node.op === "read" || node.op === "if" || reads(node.body));

/** {items, seconds, moves, count, exits}. An item's `at` and `place` count from the block's start. */
function blockOf(nodes, prefix, facts) {
  const block = { items: [], seconds: 0, moves: 0, count: 0, exits: false };
  for (const [index, node] of nodes.entries()) {
    const path = `${prefix}.${index}`;
    const own = node.body
      ? loopOf(node, blockOf(node.body, `${path}.body`, facts), facts.cap)
      : { seconds: node.seconds ?? 0, moves: facts.movesOf(node), count: 1, exits: node.op === "exit" };
    block.items.push({ ...own, node, path, at: block.seconds, place: block.moves });
    for (const name of ["seconds", "moves", "count"]) block[name] += own[name];
    block.exits = own.exits;
    if (own.exits) break;
  }
  return block;
}

/** `period` is from one pass to the next. No wait follows the last one, unless the loop is endless. */
function loopOf(node, pass, cap) {
  const period = Math.max(pass.seconds, node.op === "every" ? node.seconds : 0);
  const isEndless = !node.times && !pass.exits;
  const times = pass.exits ? 1 : (node.times ?? Math.ceil(cap / period));
  const seconds = isEndless ? times * period : (times - 1) * period + pass.seconds;
  const count = times * (pass.count + Number(period > pass.seconds));
  return { pass, period, times, seconds, count, moves: times * pass.moves, exits: pass.exits || isEndless };
}

/** Yields {node, path, at, seconds, place} in order. `passesOf(loop)` chooses the passes to go into;
 * a loop for which it gives none is yielded whole. */
function* stepsOf(block, passesOf, start = 0, from = 0) {
  for (const item of block.items) {
    const step = { ...item, at: start + item.at, place: from + item.place };
    const passes = item.pass ? passesOf(step) : [];
    if (!passes.length) yield step;
    for (const number of passes) {
      const { pass, period } = item;
      const [at, place] = [step.at + number * period, step.place + number * pass.moves];
      yield* stepsOf(pass, passesOf, at, place);
      const seconds = Math.min(period, item.seconds - number * period) - pass.seconds;
      if (seconds > 1e-9) yield { ...step, at: at + pass.seconds, seconds, place: place + pass.moves };
    }
  }
}

/** {seconds, reach, steps, stepsUpTo(time)}. If `steps` would be too many, each loop is one of them. */
export function scheduleOf({ body, max_seconds: cap }, movesOf = () => 0) {
  const block = blockOf(reads(body) ? [] : body, "body", { cap, movesOf });
  const seconds = block.seconds > cap + CAP_SLACK_SECONDS ? cap : block.seconds;
  const steps = (passesOf) => [...stepsOf(block, passesOf)].filter(({ at }) => at <= seconds);
  const every = ({ times }) => (block.count > MOST_BEATS ? [] : Array.from({ length: times }, (_, n) => n));
  const outermost = steps(({ times }) => [...new Set([0, times - 1])]);
  // The pass before the one under way has set each device last, if this one has not.
  const latest = (time) => (loop) => {
    const number = Math.min(loop.times - 1, loop.period ? Math.floor((time - loop.at) / loop.period) : Infinity);
    return [number - 1, number].filter((one) => one >= 0);
  };
  return {
    seconds,
    reach: outermost.reduce((most, { place }) => Math.max(most, Math.abs(place)), Math.abs(block.moves)),
    steps: steps(every).map((step) => ({ ...step, seconds: Math.min(step.seconds, seconds - step.at) })),
    stepsUpTo: (time) => steps(latest(time)).filter(({ at }) => at <= time),
  };
}

/** The skills that a robot at `path` has just used, for certain. At a loop, it waits after a pass. */
export function skillsBefore(tree, path) {
  const [, prefix, index] = /^(.*)\.(\d+)$/.exec(path ?? "") ?? [];
  const own = nodeAt(tree, path);
  if (!own) return [];
  const [block, nodes] = own.body ? [`${path}.body`, own.body] : [prefix, nodeAt(tree, prefix).slice(0, Number(index) + 1)];
  const first = nodes.findLastIndex((node) => node.body || node.op === "if") + 1;
  return nodes.map((node, n) => ({ node, path: `${block}.${n}` })).filter(({ node }, n) => n >= first && node.op === "skill");
}

export const nodeAt = (tree, path) => path?.split(".").reduce((part, name) => part?.[name], tree);
