// The stage on a projector. The whole page goes full screen, so that Stop and its banners stay.

import { onUpdate, state, update } from "../core/state.js";
import { focus } from "../library/requests.js";
import { showsRobot } from "../stage/moment.js";

update({ presenting: false });

export function setPresenting(presenting) {
  if (presenting === state.presenting) return;
  update({ presenting });
  focus("big-stage");
  // An iPhone has no full screen, and a browser may refuse it. The stage then fills the window.
  if (presenting) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

// In full screen the browser keeps Esc for itself.
document.addEventListener("fullscreenchange", () => document.fullscreenElement || setPresenting(false));

onUpdate(() => state.presenting && state.hash && state.hash !== "#studio" && setPresenting(false));

/** Space is the play button's wherever the focus was left, except on Stop and in a box. */
function onKey(event) {
  if (!state.presenting) return;
  if (event.key === "Escape") setPresenting(false);
  if (event.key !== " " || event.target.closest(".stops, input:not([type=range])")) return;
  event.preventDefault();
  // A robot cannot be paused, and a rehearsal must not take its place on the stage.
  if (event.type === "keydown" && !event.repeat && !showsRobot()) document.getElementById("play")?.click();
}

for (const name of ["keydown", "keyup"]) addEventListener(name, onKey);
