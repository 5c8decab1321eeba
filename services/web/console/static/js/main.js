import { watchShows } from "./cast/show.js";
import { loadKeys } from "./classroom/keys.js";
import { h, render } from "./core/dom.js";
import { keepEdgesClear } from "./core/edges.js";
import { t } from "./core/language.js";
import { noticeView } from "./core/notices.js";
import { actOnce } from "./core/once.js";
import { afterRender, onUpdate, state, update } from "./core/state.js";
import { brand, languageSwitch } from "./core/widgets.js";
import { watchLibrary } from "./library/listing.js";
import { libraryView } from "./library/view.js";
import { watchMemories } from "./memories/keeping.js";
import { memoriesView } from "./memories/view.js";
import { resumePageRobot } from "./page-robot/control.js";
import { watchFleet } from "./robots/fleet.js";
import { stopBanners, stopButtons } from "./robots/stop-view.js";
import { resumeStopping } from "./robots/stop.js";
import { robotsView } from "./robots/view.js";
import { watchSchedules } from "./schedules/listing.js";
import { schedulesView } from "./schedules/view.js";
import { connect, firstContact, forgetKeyButton, keyView, outageView } from "./session.js";
import { animate } from "./stage/animation.js";
import { restoreWork } from "./studio/drafts.js";
import { studioView } from "./studio/view.js";
import { talkView } from "./talk/view.js";

const VIEWS = {
  studio: studioView,
  library: libraryView,
  talk: talkView,
  robots: robotsView,
  schedules: schedulesView,
  memories: memoriesView,
};

const isPupil = () => state.service?.role === "pupil";

function tabs() {
  if (!state.service?.robots) return ["studio"];
  return isPupil() ? ["studio", "library", "talk"] : Object.keys(VIEWS);
}

const currentView = () => tabs().find((name) => state.hash === `#${name}`) ?? "studio";

function header() {
  const tab = (name) =>
    h(
      "a",
      { href: `#${name}`, "aria-current": currentView() === name && "page" },
      t(name === "library" && isPupil() ? "nav.myStories" : `nav.${name}`),
    );
  return h(
    "header",
    { class: "top" },
    h(
      "div",
      { class: "bar" },
      // First in the page, so that one press of Tab reaches it.
      state.service?.robots && stopButtons(),
      brand(),
      h(
        "nav",
        null,
        tabs().map(tab),
        !isPupil() && h("a", { href: "docs", class: "roomy", target: "_blank" }, t("nav.docs")),
      ),
      languageSwitch(),
    ),
    h("div", { class: "banners", role: "status" }, outageView(), stopBanners()),
  );
}

function page() {
  const { phase, service, presenting } = state;
  return [
    header(),
    h(
      "main",
      { class: presenting && currentView() === "studio" && "presenting" },
      phase === "loading" && h("p", { class: "splash" }, t("loading")),
      phase === "key" && keyView(),
      phase === "ready" && VIEWS[currentView()](),
    ),
    h(
      "footer",
      null,
      service && h("span", null, t("footer", service)),
      !isPupil() && h("a", { href: "docs", target: "_blank" }, t("nav.docs")),
      forgetKeyButton(),
    ),
    noticeView(),
  ];
}

onUpdate(() => render(document.getElementById("app"), page()));
addEventListener("hashchange", () => update({ hash: location.hash }));
update({ hash: location.hash });
afterRender(keepEdgesClear);
actOnce();
resumeStopping();
connect();
firstContact.then(() => {
  restoreWork();
  animate();
  if (!state.service.robots) return;
  watchFleet();
  watchLibrary(loadKeys);
  if (isPupil()) return;
  watchSchedules();
  watchMemories();
  resumePageRobot();
  watchShows();
});
