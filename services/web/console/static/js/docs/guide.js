// How to call the API from a web page of one's own. A test runs the examples as they are shown.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { inline } from "./schemas.js";

const ROBOT_ID = "my-robot";

const opening = () => `const robot = "${new URL(`v1/robots/${ROBOT_ID}`, location.href)}";
const headers = { "X-API-Key": prompt("${t("guide.askKey")}") };
`;

const sending = () => `${opening()}
const reply = await fetch(\`\${robot}/commands\`, {
  method: "POST",
  headers: { ...headers, "Content-Type": "application/json" },
  body: JSON.stringify({ text: "${t("guide.order")}" }),
});
const answer = await reply.json();
if (!reply.ok) throw new Error(\`\${answer.code}: \${answer.error}\`);
console.log(answer.command_id, answer.state);`;

const following = () => `${opening()}
const reply = await fetch(\`\${robot}/events\`, { headers });
if (!reply.ok) throw new Error((await reply.json()).error);
const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
let unfinished = "";
for (let part = await reader.read(); !part.done; part = await reader.read()) {
  const messages = (unfinished + part.value).split("\\n\\n");
  unfinished = messages.pop();
  for (const message of messages) {
    const [, name, data] = /^event: (.*)\\ndata: (.*)$/s.exec(message) ?? [];
    if (name) console.log(name, JSON.parse(data));
  }
}`;

function step(name, code) {
  const paragraph = (key) => h("p", null, inline(t(key, { id: ROBOT_ID })));
  return h(
    "div",
    { id: `guide-${name}`, class: "stack" },
    h("h3", null, t(`guide.${name}`)),
    paragraph(`guide.${name}.before`),
    h("pre", null, code),
    paragraph(`guide.${name}.after`),
  );
}

export const guide = () => [
  step("origin", "CORS_ORIGINS=http://127.0.0.1:5173"),
  step("send", sending()),
  step("events", following()),
];
