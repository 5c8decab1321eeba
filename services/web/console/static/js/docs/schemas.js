// JSON schemas as tables of fields.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";

const BOUNDS = {
  minimum: "≥",
  exclusiveMinimum: ">",
  maximum: "≤",
  maxLength: "length ≤",
  maxItems: "items ≤",
  pattern: "~",
};

const joined = (parts, between) => parts.map((part, index) => [index > 0 && between, part]);

export const nameIn = (reference) => reference.split("/").at(-1);

/** `This` becomes code. */
export const inline = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", null, part) : part));

/** The document's own paragraphs, which are English. */
export const prose = (text = "") =>
  text.split("\n\n").map((part) => part && h("p", { lang: "en" }, inline(part)));

export function typeOf(schema = {}) {
  if (schema.$ref) return h("a", { href: `#${nameIn(schema.$ref)}` }, nameIn(schema.$ref));
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return joined(choices.map(typeOf), " | ");
  const values = schema.additionalProperties ?? Object.values(schema.patternProperties ?? {})[0];
  if (typeof values === "object") return ["{string: ", typeOf(values), "}"];
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  const bounds = Object.entries(BOUNDS)
    .filter(([name]) => name in schema)
    .map(([name, sign]) => `${sign} ${schema[name]}`);
  const items = schema.prefixItems ?? [schema.items];
  const shape = schema.type === "array" ? ["[", joined(items.map(typeOf), ", "), "]"] : schema.type;
  return [shape ?? "any", bounds.length > 0 && h("small", null, ` (${bounds.join(", ")})`)];
}

export function table(headings, rows) {
  return h(
    "table",
    null,
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        headings.map((word) => h("th", null, t(word))),
      ),
    ),
    h(
      "tbody",
      null,
      rows.map((cells) =>
        h(
          "tr",
          null,
          cells.map((cell) => h("td", null, cell)),
        ),
      ),
    ),
  );
}

/** Each field is {name, schema, required, description, in}. */
export function fieldsTable(fields) {
  const row = ({ name, schema, required, description, in: place }) => [
    [
      h("code", null, name),
      h("small", null, [place, required && t("docs.required")].filter(Boolean).join(", ")),
    ],
    typeOf(schema),
    [
      prose(description),
      "default" in schema &&
        h("small", null, t("docs.default", { value: JSON.stringify(schema.default) })),
    ],
  ];
  return fields.length > 0 && table(["docs.field", "docs.type", "docs.meaning"], fields.map(row));
}

export function schemaTable({ properties = {}, required = [] }) {
  return fieldsTable(
    Object.entries(properties).map(([name, schema]) => ({
      name,
      schema,
      required: required.includes(name),
      description: schema.description,
    })),
  );
}
