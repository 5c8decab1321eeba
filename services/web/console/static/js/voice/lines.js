const HAN = /\p{Script=Han}/u;

/** The `say` steps of a performance, each with its `index` among the steps and its `language`. */
export function linesOf(steps) {
  const lines = steps.flatMap((step, index) => (step.kind === "say" ? [{ ...step, index }] : []));
  const usual = lines.some(({ text }) => HAN.test(text)) ? "zh" : "en";
  // A line of digits alone is said in the story's language.
  const languageOf = (text) => (HAN.test(text) ? "zh" : /[a-z]/i.test(text) ? "en" : usual);
  return lines.map((line) => ({ ...line, language: languageOf(line.text) }));
}
