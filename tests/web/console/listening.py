"""What a page says. It logs to the browser's storage, which a reload and other tabs share."""

from tests.support.processes import wait_until

_LOG = """
window.heard = () => JSON.parse(localStorage.heard ?? "[]");
window.note = (entry) => {
  localStorage.heard = JSON.stringify([...heard(), entry]);
};
"""
# Listens to the real audio element.
EARS = (
    _LOG
    + """
window.Audio = class extends Audio {
  constructor() {
    super();
    window.player = this;
    this.onplaying = () => note({ seconds: this.duration, from: this.currentTime });
  }
};
"""
)
# Run in a page with EARS. `loudness()` is then the peak of the samples that the element puts out.
METER = """() => {
  const context = new AudioContext();
  const meter = context.createAnalyser();
  context.createMediaElementSource(player).connect(meter).connect(context.destination);
  const samples = new Float32Array(meter.fftSize);
  window.loudness = () => (meter.getFloatTimeDomainData(samples), Math.max(...samples));
}"""
# Headless Chromium has no voices. This one speaks for `window.pace` seconds, or until `finish()`.
BROWSER_VOICE = (
    _LOG
    + """
let current = null;
window.pace = 0.2;
window.sounding = () => current !== null;
window.finish = (utterance = current) => {
  if (utterance !== current) return;
  current = null;
  utterance.onend({});
};
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const languages = ["de-DE", "zh-HK", "zh-CN", "en-GB"];
speechSynthesis.getVoices = () =>
  languages.map((lang) => ({ lang, localService: true, default: false }));
speechSynthesis.cancel = () => { current = null; };
speechSynthesis.speak = (utterance) => {
  current = utterance;
  note({ text: utterance.text, lang: utterance.voice.lang, pitch: utterance.pitch });
  utterance.onstart();
  setTimeout(() => finish(utterance), pace * 1000);
};
"""
)


def heard(console, field, at_least=0):
    wait_until(lambda: len(console.page.evaluate("heard()")) >= at_least)
    return [entry.get(field) for entry in console.page.evaluate("heard()")]


def steps_of(plan, kind):
    return [step for step in plan["performance"]["steps"] if step["kind"] == kind]


def lines_of(plan):
    return [step["text"] for step in steps_of(plan, "say")]
