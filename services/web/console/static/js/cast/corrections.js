// A person's corrections of who is in the story, and of who does and says what.

import { state } from "../core/state.js";
import { editPlan } from "../studio/plan.js";
import { charactersOf, playerOf, withPlayer } from "./choices.js";
import { keepOwners, ownersOf, withOwners } from "./owners.js";

function correct(changes, owners = ownersOf(state.plan), choices = {}) {
  const plan = withOwners({ ...state.plan, ...changes, characters_source: "operator" }, owners);
  editPlan(keepOwners(plan, owners), choices);
}

export function giveGesture(segment, index, character) {
  const owners = ownersOf(state.plan);
  correct({}, owners.with(segment, owners[segment].with(index, character)));
}

export function giveLine(index, character) {
  const { lines } = state.plan;
  correct({ lines: lines.with(index, { ...lines[index], character }) });
}

export function addCharacter(name) {
  correct({ characters: [...charactersOf(state.plan), { name }] });
}

/** Gives all that is `from`'s to `to`, which is null for the narrator. */
function handOver(from, to, characters, choices) {
  const { lines, performance } = state.plan;
  const passed = (one) => (one.character === from ? { ...one, character: to } : one);
  const owners = ownersOf(state.plan).map((row) => row.map((one) => (one === from ? to : one)));
  const steps = performance.steps.map(passed);
  correct({ characters, lines: lines.map(passed), performance: { ...performance, steps } }, owners, choices);
}

export function rename(from, to) {
  const characters = state.plan.characters.map((one) => (one.name === from ? { ...one, name: to } : one));
  handOver(from, to, characters, withPlayer(withPlayer(state, from, null), to, playerOf(from)));
}

/** `into` keeps its robot, or else takes the other's. Null takes the character out of the story. */
export function merge(from, into) {
  const [player, kept] = [playerOf(from), playerOf(into)];
  const { aliases = [] } = state.plan.characters.find(({ name }) => name === from);
  const joined = (one) => [...new Set([...(one.aliases ?? []), from, ...aliases])].slice(0, 50);
  const characters = state.plan.characters
    .filter(({ name }) => name !== from)
    .map((one) => (one.name === into ? { ...one, aliases: joined(one) } : one));
  const inherits = kept && !kept.robotId && player.robotId;
  const others = withPlayer(state, from, null);
  handOver(from, into, characters, inherits ? withPlayer(others, into, player) : others);
}
