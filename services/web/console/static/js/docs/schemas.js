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

/** Paragraphs stay apart, and `this` becomes code. */
export function prose(text = "") {
  const inline = (part, index) => (index % 2 ? h("code", null, part) : part);
  return text
    .split("\n\n")
    .map((part) => part && h("p", { lang: "en" }, part.split("`").map(inline)));
}

export function typeOf(schema = {}) {
  if (schema.$ref) return h("a", { href: `#${nameIn(schema.$ref)}` }, nameIn(schema.$ref));
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf), " | ");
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
