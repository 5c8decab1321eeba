// One step of a goal, as robot_agent/goal_steps.py tries it. A failure does not end the command.

import { settled } from "./devices.js";

/** A node's path in the goal's tree, which holds all of its steps. Readings are not in it. */
const inGoal = (offset) => (path) =>
  Number.isInteger(offset) ? path.replace(/\d+/, (index) => Number(index) + offset) : "";

/** `run(tree, place)` resolves to a routine's outcome, or to null after a halt. So does this. */
export async function tryGoalStep({ routines, offset }, devices, levels, run) {
  const details = [];
  let result = "done";
  for (const tree of routines) {
    const earlier = [...devices.owed];
    let outcome = await run(tree, inGoal(offset));
    if (!outcome) return null;
    if (outcome.cutShort || outcome.result !== "done") {
      const owed = devices.owed.filter((one) => !earlier.includes(one));
      devices.owed = devices.owed.filter((one) => earlier.includes(one));
      outcome = settled({ ...devices, owed }, outcome, levels);
      result = "setback";
    }
    details.push(outcome.detail);
  }
  return { result, detail: details.filter(Boolean).join(", ") || undefined };
}
