// The plan's characters, and once it is asked for, who plays each.

import { h } from "../core/dom.js";
import { listText, t } from "../core/language.js";
import { profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, icon, note } from "../core/widgets.js";
import { busyButton, focus } from "../library/requests.js";
import { showMore } from "../robots/fleet.js";
import { presenceOf, robotName } from "../robots/labels.js";
import { scoreOf } from "../stage/score.js";
import {
  NARRATOR,
  canCast,
  castsRobots,
  charactersOf,
  choose,
  dropStrays,
  players,
  roleName,
  strays,
} from "./choices.js";
import { beginNaming, namingView } from "./naming.js";
import { ownersOf } from "./owners.js";
import { dealAgain, standInId } from "./rehearsal.js";
import { showRefusal } from "./show-view.js";

const MOST_CHARACTERS = 60;
const MOST_NAMED = 6;

function playerChoice({ role, robotId, model }, index) {
  const option = (value, label) => h("option", { key: value, value }, label);
  const robots = castsRobots() ? state.robots : [];
  // A saved cast may name a robot that has gone.
  const listed = !robotId || robots.some(({ id }) => id === robotId) ? robots : [...robots, { id: robotId }];
  const robotOption = (one) => option(`robot:${one.id}`, `${robotName(one.id)} · ${t(presenceOf(one))}`);
  const modelOption = ({ name }) => option(`model:${name}`, t("cast.standIn", { model: profileTitle(name) }));
  const onchange = ({ target }) => {
    const [, kind, name] = /^(\w*):?(.*)$/.exec(target.value);
    choose(role, kind === "robot" ? { robotId: name } : { model: name });
  };
  return h(
    "select",
    {
      id: `player-${index}`,
      "aria-label": t("cast.whoPlays", { name: roleName(role) }),
      value: robotId ? `robot:${robotId}` : model ? `model:${model}` : "",
      onchange,
    },
    listed.length > 0 && h("optgroup", { label: t("nav.robots") }, listed.map(robotOption)),
    h("optgroup", { label: t("cast.standIns") }, state.profiles.map(modelOption)),
    option("", t(role === NARRATOR ? "cast.pageSays" : "cast.nobody")),
  );
}

/** How many gestures a role has in the plan, and how many of them its player cannot make. */
function share(role, isPlayed) {
  const { plan, ensemble, dealing } = state;
  const name = role === NARRATOR ? null : role;
  const isGesture = ({ reason }) => !["bridge", "rest"].includes(reason);
  const bridges = scoreOf(plan).beats.filter((one) => one.reason === "bridge" && one.character === name);
  const gestures = Math.max(0, ownersOf(plan).flat().filter((one) => one === name).length - bridges.length);
  const lines = (plan.lines ?? []).filter(({ character }) => character === name).length;
  const made = ensemble && scoreOf(ensemble).beats.filter((one) => one.role === role && isGesture(one));
  const lost = isPlayed && made && !dealing ? gestures - made.length : 0;
  // A gesture that several make together is listed under the first of them.
  const counts = { gestures: gestures - Math.min(lost, 0), lines };
  return [
    name || counts.gestures || lines ? t("cast.share", counts) : t("cast.tells"),
    lost > 0 && h("span", { class: "lost" }, t("cast.lost", { n: lost })),
  ];
}

function roleRow(player, index) {
  const { role, robotId, model } = player;
  const part = state.ensemble?.parts.find(({ roles }) => roles.includes(role));
  return h(
    "li",
    { key: role, "data-role": role, "data-figure": part?.colour },
    h(
      "div",
      { class: "who" },
      h("b", null, roleName(role)),
      h("small", null, share(role, Boolean(robotId || model))),
    ),
    playerChoice(player, index),
    role !== NARRATOR &&
      busyButton(`correct-${index}`, t("cast.correct"), () => beginNaming(role), {
        class: "quiet",
        "aria-label": t("cast.correctName", { name: role }),
      }),
    namingView(role),
  );
}

function troubles(all) {
  const { dealError } = state;
  const gone = castsRobots() ? strays() : [];
  const drop = () => {
    dropStrays();
    focus("casting");
  };
  const nameFor = (id) => {
    const standIn = all.find((_, index) => standInId(index) === id);
    return standIn ? roleName(standIn.role) : robotName(id);
  };
  return [
    gone.length > 0 &&
      note("warn", t("cast.strays", { names: listText(gone) }), busyButton("drop-strays", t("cast.remove"), drop)),
    dealError && showRefusal(dealError, nameFor, dealError.passing && button(t("plan.timeAgain"), dealAgain)),
    !all.some(({ robotId, model }) => robotId || model) && note("info", t("cast.empty")),
  ];
}

function panel() {
  const all = players();
  return [
    h("p", { class: "hint" }, t(castsRobots() ? "cast.hint" : "cast.hintModels")),
    h("ul", { class: "roles" }, all.map(roleRow)),
    namingView(null),
    h(
      "div",
      { class: "row" },
      all.length <= MOST_CHARACTERS &&
        busyButton("add-character", [icon("add"), t("cast.add")], () => beginNaming(null), { class: "quiet" }),
      castsRobots() && state.more.robots && button(t("cast.moreRobots"), () => showMore("robots"), { class: "quiet" }),
    ),
    troubles(all),
  ];
}

export function castView() {
  const { plan, casting } = state;
  if (!canCast(plan)) return null;
  const names = charactersOf(plan).map(({ name }) => name);
  const more = names.length - MOST_NAMED;
  const shown = listText(more > 0 ? [...names.slice(0, MOST_NAMED), t("cast.more", { n: more })] : names);
  const toggle = () => update({ casting: !casting, naming: null, rehearsing: true, showError: null });
  return h(
    "div",
    { id: "cast", class: casting && "open" },
    h(
      "div",
      { class: "heading" },
      casting
        ? h("h3", { class: "grows" }, t("cast.title"))
        : h("p", { class: "hint grows" }, shown && t("cast.characters", { names: shown })),
      busyButton("casting", t(casting ? "cast.close" : "cast.open"), toggle, {
        class: "quiet",
        "aria-expanded": casting,
      }),
    ),
    casting && panel(),
  );
}
