// Who plays whom. `cast` has a robot for each role, and is saved with a story. `standIns` has a
// model for each role that is only rehearsed, or "" for one that nobody plays.

import { t } from "../core/language.js";
import { profileNamed } from "../core/profiles.js";
import { state } from "../core/state.js";
import { change } from "../studio/work.js";

export const NARRATOR = "narrator";
const NARRATORS = /^((narrator|storyteller|narration) ?\d?|旁白|解说员?|叙述者|画外音)$/;
const USUAL_FIGURES = 4;

export const canCast = (plan) => plan?.kind === "story" && !plan.routine;

export const isCasting = () => state.casting && canCast(state.plan);

export const castsRobots = () => state.service.robots && state.service.role === "teacher";

export const charactersOf = (plan) => plan.characters ?? [];

export const roleName = (role) => (!role || role === NARRATOR ? t("cast.narrator") : role);

const plain = (name) => name.normalize("NFKC").trim().toLowerCase().replace(/^(the|an?) /, "");

/** The role that a name stands for. A saved cast may use any of a character's names. */
export function roleCalled(name, plan = state.plan) {
  const wanted = plain(name);
  if (NARRATORS.test(wanted)) return NARRATOR;
  const characters = charactersOf(plan);
  const found =
    characters.find((one) => plain(one.name) === wanted) ??
    characters.find((one) => one.aliases?.some((alias) => plain(alias) === wanted));
  return found?.name;
}

const byRole = (table) => new Map(Object.entries(table).map(([name, one]) => [roleCalled(name), one]));

/** {role, robotId, model} for each role. With neither of the last two, nobody plays it. */
export function players() {
  const names = charactersOf(state.plan).map(({ name }) => name);
  const [cast, standIns] = [byRole(castsRobots() ? state.cast : {}), byRole(state.standIns)];
  return [...names, NARRATOR].map((role, index) => {
    const robotId = cast.get(role);
    if (robotId) return { role, robotId };
    const isUsual = role === NARRATOR ? names.length === 0 : index < USUAL_FIGURES;
    const model = standIns.get(role) ?? (isUsual ? state.plan.profile : "");
    return { role, model: profileNamed(model)?.name };
  });
}

/** Names in the cast that this plan does not have. */
export const strays = () => Object.keys(state.cast).filter((name) => !roleCalled(name));

const without = (table, isGone) =>
  Object.fromEntries(Object.entries(table).filter(([name]) => !isGone(name)));

export const dropStrays = () => change({ cast: without(state.cast, (one) => !roleCalled(one)) });

/** The choices with this player. Without a robot or a model, nobody plays the role. With `null`, no
 * choice is left for it. */
export function withPlayer({ cast, standIns }, role, player) {
  const isIt = (name) => name === role || roleCalled(name) === role;
  return {
    cast: { ...without(cast, isIt), ...(player?.robotId && { [role]: player.robotId }) },
    standIns: { ...without(standIns, isIt), ...(player && !player.robotId && { [role]: player.model ?? "" }) },
  };
}

export const choose = (role, player) => change(withPlayer(state, role, player));

export const playerOf = (role) => players().find((one) => one.role === role);
