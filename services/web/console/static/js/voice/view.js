import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { state } from "../core/state.js";
import { button, note, toggleButton } from "../core/widgets.js";
import { scoreOf } from "../stage/score.js";
import { setSoundOn } from "./voice.js";

export function soundButton() {
  const { soundOn } = state;
  return toggleButton(soundOn ? "speak" : "muted", t("player.sound"), soundOn, setSoundOn);
}

/** Why this plan's words are not heard, if they are not. */
export function voiceNote(plan) {
  const { voiceTrouble } = state;
  if (!voiceTrouble || !scoreOf(plan).lines.length) return null;
  const allow = voiceTrouble === "blocked" && button(t("voice.allow"), () => setSoundOn(true));
  const shown = note("info", t(`voice.${voiceTrouble}`), allow);
  return h("div", { id: "voice-note", role: "status" }, shown);
}
