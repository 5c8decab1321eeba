import { h } from "../core/dom.js";
import { inChinese, secondsText, t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { profileNamed, profileTitle } from "../core/profiles.js";
import { state } from "../core/state.js";
import { button, checkbox, field, icon, note, pickFile, select } from "../core/widgets.js";
import { goalButton, offersGoals, startGoal, writesGoal } from "../goals/view.js";
import { saveView } from "../library/saving.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { presenceOf, robotName } from "../robots/labels.js";
import { forLaterNote } from "../schedules/view.js";
import { draftsView } from "./drafts-view.js";
import { readingsOf } from "./encodings.js";
import "./model.js";
import { chooseEncoding, endTyping, openFile, openPlanFile, takeSample, typeText } from "./opening.js";
import { MOST_CHARACTERS, makePlan } from "./plan.js";
import { SAMPLES } from "./samples.js";
import { TEXT_FILES } from "./text-file.js";
import { undoButtons } from "./undo-view.js";
import { MODES, change } from "./work.js";

const TIME_LIMITS = [15, 30, 45, 60, 90, 120, 180, 300, 600];

function samples() {
  const sensors = profileNamed(state.profileName)?.sensors.map((sensor) => sensor.name) ?? [];
  const column = Number(inChinese());
  return h(
    "div",
    { class: "samples" },
    h("span", { class: "hint" }, t("write.try")),
    SAMPLES.filter(({ needs }) => !needs || sensors.includes(needs)).map((sample) =>
      button(sample.title[column], () => takeSample(sample.text[column]), { class: "pill" }),
    ),
  );
}

function options() {
  const set = (name) => (value) => change({ [name]: value });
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
    field(t("model"), select(models, state.profileName, set("profileName"), { id: "model" })),
    field(t("write.mode"), select(modes, state.mode, set("mode"), { id: "mode" })),
    field(t("write.limit"), select(limits, state.maxSeconds, set("maxSeconds"), { id: "limit" })),
  );
}

function encodingChoice({ name, bytes, encoding: chosen }) {
  const choice = ({ encoding, label, preview }) =>
    checkbox([h("b", null, label), h("span", null, preview)], {
      type: "radio",
      name: "encoding",
      value: encoding,
      checked: encoding === chosen,
      onchange: () => chooseEncoding(encoding),
    });
  const props = { id: "encoding", role: "radiogroup", "aria-label": t("write.encoding") };
  return note("warn", t("write.guessed", { name }), h("div", props, readingsOf(bytes).map(choice)));
}

const isRefusedOrder = ({ code }) =>
  state.mode === "auto" && ["unsupported_command", "invalid_routine"].includes(code);

/** For this text alone: the next one is read as before. */
const asStoryButton = () => button(t("plan.asStory"), () => makePlan({ mode: "story" }), { id: "as-story" });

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
        onchange: (event) => change({ narrate: event.target.checked }),
      }),
      checkbox(t("returnToStart"), {
        id: "walk-back",
        checked: state.returnToStart,
        onchange: (event) => change({ returnToStart: event.target.checked }),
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
      undoButtons("write-"),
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
      onbeforeinput: ({ target }) => target.selectionStart === target.selectionEnd || endTyping(),
      oninput: ({ target, isComposing }) => typeText(target.value, isComposing),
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
    draftsView(),
  );
}
