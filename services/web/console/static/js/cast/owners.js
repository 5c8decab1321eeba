// Whose each gesture is. The service knows a move only by its segment and action, so the owners of
// an edit are kept here until it has been timed.

const known = new WeakMap();

/** For each segment, the performance's step for each of its actions, if it has one yet. */
function stepsOf({ segments, performance }) {
  const moves = segments.map(() => []);
  for (const step of performance?.steps ?? []) {
    if (step.kind === "move" && step.reason !== "rest") moves[step.segment - 1]?.push(step);
  }
  return segments.map(({ actions }, number) =>
    actions.map((id, index) => (moves[number][index]?.action === id ? moves[number][index] : null)),
  );
}

/** For each segment, a name for each action: null for nobody's, undefined if it is not known. */
export function ownersOf(plan) {
  if (!known.has(plan)) known.set(plan, stepsOf(plan).map((row) => row.map((one) => one?.character)));
  return known.get(plan);
}

export function keepOwners(plan, owners) {
  known.set(plan, owners);
  return plan;
}

/** `plan` with these owners written into its steps. */
export function withOwners(plan, owners) {
  if (!plan.performance || !plan.characters?.length) return plan;
  const names = plan.characters.map(({ name }) => name);
  const changes = new Map();
  stepsOf(plan).forEach((row, number) => {
    row.forEach((step, index) => {
      const character = owners[number]?.[index];
      // The service gives a move that was added by hand to a neighbour, if it is nobody's.
      const fits = character === null ? step?.reason !== "operator" : names.includes(character);
      if (step && fits) changes.set(step, { ...step, character });
    });
  });
  const steps = plan.performance.steps.map((step) => changes.get(step) ?? step);
  return { ...plan, performance: { ...plan.performance, steps } };
}
