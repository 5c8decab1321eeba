// Turns the page into a robot, and back.

import { h } from "../core/dom.js";
import { nameOf, t } from "../core/language.js";
import { InputError, attempt, notify } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { soleTab } from "../core/tabs.js";
import { button, field } from "../core/widgets.js";
import { selectRobot } from "../robots/fleet.js";
import { onForgetKey } from "../session.js";
import { Agent } from "./agent.js";
import { Journal } from "./journal.js";
import { answerOtherTabs, askOtherTabs, markTaken } from "./other-tabs.js";

const FIRST_READING = "1";
let agent = null;

update({ pageRobotId: null, readings: {} });

const tab = soleTab("robot", () => {
  if (!agent) return;
  agent.abandon();
  switchedOff();
  notify("pageRobot.moved");
});

answerOtherTabs(() => agent && (agent.isBusy ? "busy" : "idle"));
addEventListener("pagehide", () => agent && markTaken(false));
addEventListener("pageshow", () => agent && markTaken(true));
onForgetKey(retirePageRobot);

function switchedOff() {
  agent = null;
  inTab.set("pageRobot", null);
  update({ pageRobotId: null });
}

const readingOf = (sensor) => state.readings[sensor] ?? FIRST_READING;

async function start(profile) {
  const journal = new Journal();
  if (!journal.write({})) throw new InputError("no_storage");
  tab.claim();
  markTaken(true);
  agent?.abandon();
  agent = new Agent(journal, (sensor) => Number.parseFloat(readingOf(sensor)));
  if (state.stopping.includes(journal.data.id)) agent.hold();
  await agent.start(profile, state.service.require_robot_tokens);
  inTab.set("pageRobot", profile);
  update({ pageRobotId: journal.data.id });
}

export async function resumePageRobot() {
  const profile = inTab.get("pageRobot");
  if (!profileNamed(profile)) return;
  // A tab that is duplicated inherits what its original kept.
  if (await askOtherTabs()) switchedOff();
  else attempt(() => start(profile));
}

/** Resolves once its last reports are sent, or given up. */
export async function retirePageRobot() {
  const retired = agent?.retire();
  if (agent) markTaken(false);
  switchedOff();
  await retired;
}

/** Unlike a real robot, the page can turn into another model. */
export function remodelPageRobot(robotId, profile) {
  if (!agent || robotId !== state.pageRobotId) return;
  agent.announce(profile);
  inTab.set("pageRobot", profile);
}

export function holdPageRobot(robotId) {
  if (robotId === agent?.id) agent.hold();
}

export function releasePageRobot(robotId, halt) {
  if (robotId === agent?.id) agent.release(halt?.state === "sent" ? halt.command_id : null);
}

export function becomeRobotButton(props) {
  const become = async () => {
    if ((await askOtherTabs()) === "busy") throw new InputError("robot_in_other_tab");
    await start(state.plan?.profile ?? state.profileName);
    selectRobot(state.pageRobotId);
  };
  return button(t("pageRobot.start"), () => attempt(become), props);
}

export const retireButton = () => button(t("pageRobot.end"), retirePageRobot);

/** The values that the page's pretended sensors give. */
export function sensorInputs() {
  const { robot, pageRobotId, readings } = state;
  const sensors = robot?.id === pageRobotId ? (profileNamed(robot.profile)?.sensors ?? []) : [];
  const input = (sensor) =>
    field(
      t("pageRobot.sensor", { name: nameOf(sensor), unit: sensor.unit }),
      h("input", {
        type: "number",
        step: "any",
        value: readingOf(sensor.name),
        onchange: ({ target }) =>
          update({ readings: { ...readings, [sensor.name]: target.value } }),
      }),
    );
  return sensors.length > 0 && h("div", { class: "fields" }, sensors.map(input));
}
