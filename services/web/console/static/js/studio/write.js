import { h } from "../core/dom.js";
import { inChinese, secondsText, t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { profileNamed, profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { inBrowser, inTab } from "../core/storage.js";
import { button, checkbox, field, icon, note, pickFile, select } from "../core/widgets.js";
import { goalButton, offersGoals, startGoal, writesGoal } from "../goals/view.js";
import { saveView } from "../library/saving.js";
import { remodelPageRobot } from "../page-robot/control.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { presenceOf, robotName } from "../robots/labels.js";
import { forLaterNote } from "../schedules/view.js";
import { chooseEncoding, openFile, openPlanFile, replaceText, setText } from "./opening.js";
import { MOST_CHARACTERS, makePlan } from "./plan.js";
import { SAMPLES } from "./samples.js";
import { ENCODINGS, TEXT_FILES } from "./text-file.js";

const MODES = ["auto", "story", "command"];
const TIME_LIMITS = [15, 30, 45, 60, 90, 120, 180, 300, 600];

update({ mode: "auto", maxSeconds: "", returnToStart: false, ...inTab.get("options") });
addEventListener("pagehide", () => {
  const { mode, maxSeconds, returnToStart } = state;
  inTab.set("options", { mode, maxSeconds, returnToStart });
});
update({ narrate: inBrowser.get("narrate") ?? true });

function setNarrate(narrate) {
  inBrowser.set("narrate", narrate);
  update({ narrate });
}

function samples() {
  const sensors = profileNamed(state.profileName)?.sensors.map((sensor) => sensor.name) ?? [];
  const column = Number(inChinese());
  const take = (sample) => {
    replaceText(sample.text[column]);
    update({ mode: "auto" });
    makePlan();
  };
  return h(
    "div",
    { class: "samples" },
    h("span", { class: "hint" }, t("write.try")),
    SAMPLES.filter(({ needs }) => !needs || sensors.includes(needs)).map((sample) =>
      button(sample.title[column], () => take(sample), { class: "pill" }),
    ),
  );
}

function chooseModel(profileName) {
  update({ profileName });
  if (state.robot?.profile_source !== "set") remodelPageRobot(state.robotId, profileName);
}

function options() {
  const set = (name) => (value) => update({ [name]: value });
  const robots = () =>
    listedRobots().map((one) => [one.id, `${robotName(one.id)} · ${t(presenceOf(one))}`]);
  const models = state.profiles.map(({ name }) => [name, profileTitle(name)]);
  const offered = offersGoals() ? [...MODES, "goal"] : MODES;
  const modes = offered.map((mode) => [mode, t(`mode.${mode}`)]);
  // A story from the library may have any limit.
  const seconds = [...new Set([...TIME_LIMITS, Number(state.maxSeconds)])].filter(Boolean);
  const limits = [["", t("write.noLimit")], ...seconds.map((n) => [n, secondsText(n)])];
  return h(
    "div",
    { class: "fields" },
    state.robotId &&
      field(t("write.robot"), select(robots(), state.robotId, selectRobot, { id: "robot" })),
    field(t("model"), select(models, state.profileName, chooseModel, { id: "model" })),
    field(t("write.mode"), select(modes, state.mode, set("mode"), { id: "mode" })),
    field(t("write.limit"), select(limits, state.maxSeconds, set("maxSeconds"), { id: "limit" })),
  );
}

function encodingChoice({ name, encoding }) {
  const props = { id: "encoding", "aria-label": t("write.encoding") };
  return note(
    "warn",
    t("write.guessed", { name }),
    select(ENCODINGS, encoding, chooseEncoding, props),
  );
}

const isRefusedOrder = ({ code }) =>
  state.mode === "auto" && ["unsupported_command", "invalid_routine"].includes(code);

/** For this text alone: the next one is read as before. */
const asStoryButton = () => button(t("plan.asStory"), () => makePlan("story"), { id: "as-story" });

function planRow() {
  const { planning } = state;
  return h(
    "div",
    { class: "row spread" },
    h(
      "div",
      { class: "checks" },
      checkbox(t("write.narrate"), {
        id: "narrate",
        checked: state.narrate,
        onchange: (event) => setNarrate(event.target.checked),
      }),
      checkbox(t("returnToStart"), {
        checked: state.returnToStart,
        onchange: (event) => update({ returnToStart: event.target.checked }),
      }),
    ),
    button([icon("spark"), t(planning ? "write.planning" : "write.plan")], makePlan, {
      id: "make-plan",
      class: "primary",
      title: "Ctrl+Enter",
      "aria-busy": planning,
    }),
  );
}

export function writeView() {
  const { text, planError, guessedFile } = state;
  const isGoal = writesGoal();
  const length = [...text].length;
  return h(
    "section",
    { id: "write", class: "card" },
    h(
      "div",
      { class: "heading" },
      h("h2", null, t("write.title")),
      button(t(state.reading ? "write.reading" : "write.open"), () => pickFile(TEXT_FILES, openFile), {
        class: "quiet",
        "aria-busy": state.reading,
      }),
      button(t("plan.load"), () => pickFile(".json", openPlanFile), { class: "quiet" }),
    ),
    h("textarea", {
      id: "text",
      class: state.dragging && "dragging",
      rows: 5,
      "aria-label": t("write.label"),
      placeholder: t(isGoal ? "goal.placeholder" : "write.placeholder"),
      value: text,
      oninput: (event) => setText(event.target.value),
      onkeydown: (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) (isGoal ? startGoal : makePlan)();
      },
    }),
    length > MOST_CHARACTERS * 0.9 &&
      h("p", { class: "hint" }, t("write.length", { length, most: MOST_CHARACTERS })),
    guessedFile && encodingChoice(guessedFile),
    samples(),
    options(),
    isGoal ? h("div", { class: "row spread" }, h("span"), goalButton()) : planRow(),
    planError &&
      (forLaterNote(planError, text, asStoryButton()) ??
        problem(planError, isRefusedOrder(planError) && asStoryButton())),
    !isGoal && saveView(),
  );
}
