// One story in the list, with what can be done to it.

import { roleName } from "../cast/choices.js";
import { showRefusal, showView } from "../cast/show-view.js";
import { startShow } from "../cast/show.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, timeText } from "../core/language.js";
import { notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { icon } from "../core/widgets.js";
import { refresh } from "../robots/fleet.js";
import { robotName, stateBadge } from "../robots/labels.js";
import { hasUnsavedWork, letGo, open } from "./held.js";
import { reload } from "./listing.js";
import { act, ask, busyButton, focus, postOnce, question, storyPath } from "./requests.js";

// `unfolded` is the story whose whole text shows. `performed` has each story's latest command or show.
update({ unfolded: null, performed: {} });

/** A story that has changed since has not been performed. */
const performanceOf = ({ story_id: id, version }) => state.performed[`${id} ${version}`];

function notePerformed({ story_id: id, version }, performanceId) {
  update({ performed: { ...state.performed, [`${id} ${version}`]: performanceId } });
}

/** A story that has changed or gone is refused, and the list then shows why. */
async function orReload(request) {
  try {
    return await request;
  } catch (error) {
    if (error.code === "story_changed") update({ unfolded: null });
    if (error.code === "not_found") notify("library.gone");
    if (["story_changed", "not_found"].includes(error.code)) await reload();
    throw error;
  }
}

const isCast = (story) => Object.keys(story.cast).length > 0;

async function performShow(story) {
  const { story_id: id, version, cast } = story;
  const started = startShow(storyPath(id, "/perform"), { version }, Object.values(cast));
  notePerformed(story, await orReload(started));
}

async function perform(story) {
  const { story_id: id, version } = story;
  const body = { robot_id: state.robotId, version };
  const { command_id: commandId } = await orReload(postOnce(storyPath(id, "/perform"), body));
  notePerformed(story, commandId);
  update({ rehearsing: false });
  refresh();
}

async function unfold({ story_id: id, version }) {
  const story = await orReload(call("GET", storyPath(id)));
  if (story.version !== version) await reload();
  update({ unfolded: story });
}

async function copy({ story_id: id }) {
  const story = await orReload(postOnce(storyPath(id, "/copy"), {}));
  update({ origin: "" });
  await reload();
  notify("library.copied", story);
  focus(`open-${story.story_id}`);
}

async function remove(story) {
  await orReload(call("DELETE", storyPath(story.story_id, `?version=${story.version}`)));
  if (state.held?.story_id === story.story_id) letGo();
  await reload();
  notify("library.deleted", story);
  focus("story-count");
}

function facts(story) {
  const cast = Object.entries(story.cast).map(([who, robot]) => `${roleName(who)} → ${robotName(robot)}`);
  return [
    story.author,
    story.updated_at && timeText(story.updated_at),
    story.edited && t("library.edited"),
    ...cast,
  ];
}

function badges(story) {
  const { origin, performed_at: performed } = story;
  const command = state.commands?.find((one) => one.command_id === performanceOf(story));
  const waiting = origin === "pupil" && !performed && !performanceOf(story);
  const whose = origin === "pupil" && state.service.role === "pupil" ? "own" : origin;
  return [
    origin !== "teacher" && h("span", { class: "badge", "data-new": waiting }, t(`origin.${whose}`)),
    command ? stateBadge(command.state) : performed && h("span", { class: "badge" }, t("library.sent")),
  ];
}

export function storyRow(story) {
  const { story_id: id, title } = story;
  const teacher = state.service.role === "teacher";
  const whole = state.unfolded?.story_id === id && state.unfolded.version === story.version;
  const run = (name, work) => () => act(id, `${name}-${id}`, () => work(story));
  const opening = run("open", () => orReload(open(id)));
  const button = (name, label, work, props) =>
    busyButton(`${name}-${id}`, label, work, { "aria-describedby": `read-${id}`, ...props });
  const [label, start] = isCast(story) ? ["show.perform", performShow] : ["library.perform", perform];
  const toggle = whole ? () => update({ unfolded: null }) : run("read", unfold);
  return h(
    "li",
    { key: id, class: "story", "data-story": id },
    h(
      "div",
      { class: "row" },
      busyButton(`read-${id}`, h("b", null, title), toggle, {
        class: "title",
        "aria-expanded": whole,
      }),
      badges(story),
    ),
    h(
      "p",
      { class: whole ? "whole" : "excerpt", lang: story.language === "zh" ? "zh-CN" : "en" },
      whole ? state.unfolded.text : story.excerpt,
    ),
    h(
      "div",
      { class: "row actions" },
      h("span", { class: "specifics" }, facts(story).filter(Boolean).join(" · ")),
      button("open", t("library.open"), () => (hasUnsavedWork() ? ask(`open-${id}`) : opening()), {
        class: "quiet",
      }),
      teacher && button("copy", t("library.copy"), run("copy", copy), { class: "quiet" }),
      story.origin !== "shipped" &&
        button("delete", t("library.delete"), () => ask(`delete-${id}`), { class: "quiet" }),
      teacher &&
        button("perform", [icon("play"), t(label)], run("perform", start), {
          class: "go",
        }),
    ),
    question(`open-${id}`, t("library.openAsk"), t("library.openAnyway"), opening),
    question(`delete-${id}`, t("library.deleteAsk", story), t("library.delete"), run("delete", remove)),
    state.trouble?.place === id && showRefusal(state.trouble.error),
    state.show && state.show.show_id === performanceOf(story) && showView(`perform-${id}`),
  );
}
