import { keysView } from "../classroom/keys.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { state } from "../core/state.js";
import { button, field, note, pickFile, select } from "../core/widgets.js";
import { listedRobots, selectRobot } from "../robots/fleet.js";
import { isOutOfTouch, presenceOf, progressView, robotName } from "../robots/labels.js";
import { stage } from "../stage/animation.js";
import { passageView } from "../stage/passage.js";
import { voiceNote } from "../voice/view.js";
import { filterBy, reload, searchFor, showMoreStories } from "./listing.js";
import { act, busyButton, focus, troubleAt } from "./requests.js";
import { storyRow } from "./row.js";
import { exportLibrary, importLibrary } from "./transfer.js";

const ORIGINS = ["", "pupil", "teacher", "shipped"];

/** The shipped stories come in both languages, and the page's own is enough until one is sought. */
function listed() {
  const { stories, search, origin, language } = state;
  const all = search.trim() || origin;
  return stories.filter((one) => all || one.origin !== "shipped" || one.language === language);
}

function transferButtons() {
  const choose = () =>
    pickFile(".json", (file) => act("transfer", "import", () => importLibrary(file)));
  const download = () => act("transfer", "export", exportLibrary);
  return [
    busyButton("import", t("library.import"), choose, { class: "quiet" }),
    busyButton("export", t("library.export"), download, { class: "quiet" }),
  ];
}

function finder(teacher) {
  const robots = listedRobots().map((one) => [
    one.id,
    `${robotName(one.id)} · ${t(presenceOf(one))}`,
  ]);
  const search = h("input", {
    id: "search",
    type: "search",
    maxlength: 200,
    value: state.search,
    oninput: ({ target }) => searchFor(target.value),
  });
  const pill = (origin) =>
    button(t(`origin.${origin || "all"}`), () => filterBy({ origin }), {
      class: "pill",
      "aria-pressed": origin === state.origin,
    });
  return [
    h(
      "div",
      { class: "fields" },
      field(t("library.search"), search),
      teacher &&
        field(t("library.robot"), select(robots, state.robotId, selectRobot, { id: "performer" })),
    ),
    teacher && h("div", { class: "samples" }, ORIGINS.map(pill)),
  ];
}

function countLine() {
  const { stories, moreStories, news, search, origin } = state;
  const n = stories && listed().length;
  const none = search.trim() ? "library.noMatch" : `library.none.${origin || "teacher"}`;
  const count = n ? t(moreStories ? "library.first" : "library.count", { n }) : t(none);
  const show = () => {
    reload();
    focus("story-count");
  };
  return h(
    "div",
    { class: "row spread count", role: "status" },
    h("span", { id: "story-count", class: "hint", tabindex: -1 }, stories ? count : t("loading")),
    news > 0 && busyButton("news", t("library.news", { n: news }), show, { class: "pill news" }),
  );
}

function storiesView(teacher) {
  const { stories, moreStories, listError, outage, robot } = state;
  const absent = teacher && robot && !robot.online;
  return h(
    "section",
    { id: "stories", class: "card" },
    h(
      "div",
      { class: "heading" },
      h("h2", null, t(teacher ? "library.title" : "nav.myStories")),
      teacher && transferButtons(),
    ),
    troubleAt("transfer"),
    finder(teacher),
    absent && note("info", t("send.absent", { name: robotName(robot.id) })),
    countLine(),
    listError && !outage && problem(listError),
    stories && h("ul", null, listed().map(storyRow)),
    moreStories && button(t("more"), showMoreStories, { class: "quiet" }),
  );
}

function onRobotView() {
  const { live, robotId, onRobot } = state;
  const passage = live?.plan.segments[onRobot.segment] && passageView(live.plan, onRobot);
  return h(
    "section",
    { id: "on-robot", class: "card", "data-live": Boolean(live) },
    h("h2", null, robotName(robotId)),
    h("div", { class: "theatre" }, stage("robot-stage")),
    h("p", { class: "words" }, live ? passage || live.title : t("library.idle")),
    live && isOutOfTouch() && note("warn", t("fleet.lastHeard")),
    live && [h("div", { class: "row" }, progressView(live)), voiceNote(live.plan)],
  );
}

export function libraryView() {
  const teacher = state.service.role === "teacher";
  return h(
    "div",
    { class: "library", key: "library" },
    storiesView(teacher),
    teacher && h("div", { class: "stack" }, keysView(), onRobotView()),
  );
}
