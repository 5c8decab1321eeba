// The API's documentation, drawn from /openapi.json.

import { call, sleep } from "../core/api.js";
import { h, render } from "../core/dom.js";
import { WORDS, inChinese, t, wordFor } from "../core/language.js";
import { onUpdate, state, update } from "../core/state.js";
import { brand, languageSwitch, note } from "../core/widgets.js";
import { guide } from "./guide.js";
import { fieldsTable, nameIn, prose, schemaTable, table, typeOf } from "./schemas.js";

const jsonOf = (message) => message?.content?.["application/json"]?.schema;

function curl({ method, path, security, requestBody, responses }, body) {
  const samples = Object.entries(body?.properties ?? {})
    .filter(([name, one]) => one.examples || body.required?.includes(name))
    .map(([name, one]) => [name, one.examples?.[0] ?? name.toUpperCase()]);
  const url = new URL(
    `.${path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase())}`,
    location.href,
  );
  return [
    `curl ${responses[200]?.content["text/event-stream"] ? "-N " : ""}-X ${method} ${url}`,
    security?.[0].apiKey && '-H "X-API-Key: $API_AUTH_KEY"',
    body && `-d '${JSON.stringify(Object.fromEntries(samples))}'`,
    requestBody && !body && "--data-binary @FILE",
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

function route(operation, schemas) {
  const { method, path, summary, description, parameters, requestBody, responses } = operation;
  const body = jsonOf(requestBody) && schemas[nameIn(jsonOf(requestBody).$ref)];
  const reply = ([status, response]) => [
    status,
    status < 300
      ? jsonOf(response)
        ? typeOf(jsonOf(response))
        : Object.keys(response.content).join()
      : response.description.split("\n").map((line) => prose(line.replace(/^- /, ""))),
  ];
  const id = operation.operationId;
  const label = t("docs.link", { route: `${method} ${path}` });
  const details = h(
    "details",
    { class: "route", id },
    h(
      "summary",
      null,
      h("b", { "data-method": method }, method),
      h("code", null, path),
      h("span", { lang: "en" }, summary.replaceAll("`", "")),
    ),
    h(
      "div",
      { class: "stack" },
      prose(description),
      parameters.length > 0 && [h("h3", null, t("docs.parameters")), fieldsTable(parameters)],
      body && [h("h3", null, t("docs.body")), prose(body.description), schemaTable(body)],
      h("h3", null, t("docs.replies")),
      table(["docs.status", "docs.meaning"], Object.entries(responses).map(reply)),
      h("pre", null, curl(operation, body)),
    ),
  );
  const link = h("a", { href: `#${id}`, "aria-label": label, title: label }, "#");
  return h("div", { class: "linked" }, details, link);
}

function reference({ info, paths, components: { schemas }, "x-errors": errors }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, one]) => ({
      ...one,
      path,
      method: method.toUpperCase(),
    })),
  );
  const section = (id, title, ...content) =>
    h("section", { id, class: "card" }, h("h2", null, title), content);
  const tags = [...new Set(operations.map((one) => one.tags[0]))];
  const idOf = (tag) => `routes-${tag.toLowerCase().replace(/\W+/g, "-")}`;
  const group = (tag) => {
    const own = operations.filter((one) => one.tags[0] === tag);
    return section(
      idOf(tag),
      wordFor("tag", tag),
      h(
        "div",
        null,
        own.map((one) => route(one, schemas)),
      ),
    );
  };
  const error = ([code, { status, description }]) => [
    h("code", null, code),
    status,
    [
      inChinese() && WORDS.has(`error.${code}`) && h("p", null, t(`error.${code}`)),
      prose(description),
    ],
  ];
  const schema = ([name, one]) =>
    h(
      "div",
      { id: name, class: "stack" },
      h("h3", null, name),
      prose(one.description),
      schemaTable(one),
    );
  return [
    h("h1", null, t("docs.title", info)),
    h("p", null, t("docs.intro")),
    prose(info.description),
    h(
      "p",
      { id: "contents", class: "row" },
      h("a", { href: "#guide" }, t("guide.title")),
      tags.map((tag) => h("a", { href: `#${idOf(tag)}` }, wordFor("tag", tag))),
      h("a", { href: "#errors" }, t("docs.errors")),
      h("a", { href: "#schemas" }, t("docs.schemas")),
      h("a", { href: "openapi.json" }, "openapi.json"),
    ),
    tags.map(group),
    section("guide", t("guide.title"), guide()),
    section(
      "errors",
      t("docs.errors"),
      h("pre", null, '{"error": "…", "code": "…"}'),
      table(["docs.code", "docs.status", "docs.meaning"], Object.entries(errors).map(error)),
    ),
    section("schemas", t("docs.schemas"), Object.entries(schemas).map(schema)),
  ];
}

function page() {
  const links = h("nav", null, h("a", { href: "./" }, t("docs.back")));
  const waiting = state.outage
    ? note("warn", t("outage"))
    : h("p", { class: "splash" }, t("loading"));
  return [
    h("header", { class: "top" }, h("div", { class: "bar" }, brand(), links, languageSwitch())),
    h("main", { class: "docs stack" }, state.document ? reference(state.document) : waiting),
  ];
}

async function load() {
  while (!state.document) {
    try {
      update({ document: await call("GET", "openapi.json") });
    } catch (outage) {
      update({ outage });
      await sleep(2);
    }
  }
}

function showLinked() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches("details")) target.open = true;
  target?.scrollIntoView();
}

onUpdate(() => render(document.getElementById("app"), page()));
addEventListener("hashchange", showLinked);
load().then(showLinked);
