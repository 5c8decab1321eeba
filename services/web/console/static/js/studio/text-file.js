// Text files as people save them.

import { call } from "../core/api.js";
import { InputError } from "../core/notices.js";

export const ENCODINGS = [
  ["gb18030", "GBK (简体中文)"],
  ["big5", "Big5 (繁體中文)"],
  ["windows-1252", "Windows-1252"],
];
const DOCUMENTS = [".md", ".markdown", ".html", ".htm", ".xhtml", ".docx", ".doc", ".srt", ".vtt"];
export const TEXT_FILES = [".txt", ...DOCUMENTS, "text/*"].join();
const MOST_BYTES = 20_000_000;
// More than this is over the limit in any encoding, unless most of it is markup.
const MOST_PLAIN_BYTES = 100_000;
const UPLOAD_TIMEOUT_SECONDS = 120;
const BINARY = /[\0-\x08\x0e-\x19]/;

export async function readBytes(file) {
  if (file.size > MOST_BYTES) throw new InputError("file_too_large", file);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new InputError("file_unreadable", file);
  }
}

/** Resolves to {text, encoding}, as `decode` does. The service reads whatever has markup. */
export async function textOf({ bytes, name }, chosen, signal) {
  if (!bytes.length) throw new InputError("file_empty", { name });
  const isDocument = DOCUMENTS.some((suffix) => name.toLowerCase().endsWith(suffix));
  if (!isDocument && bytes.length <= MOST_PLAIN_BYTES) return decode(bytes, name, chosen);
  const query = new URLSearchParams({ name, ...(chosen && { encoding: chosen }) });
  const options = { file: bytes, signal, timeout: UPLOAD_TIMEOUT_SECONDS };
  const { text, guessed_encoding } = await call("POST", `v1/documents?${query}`, options);
  if (!text.trim()) throw new InputError("file_empty", { name });
  const guessed = { cp950: "big5", cp1252: "windows-1252" }[guessed_encoding] ?? guessed_encoding;
  return { text: text.replace(/\r\n?/g, "\n"), encoding: chosen ?? guessed };
}

/** Returns {text, encoding}. The encoding is null for Unicode; any other is a guess, unless given. */
export function decode(bytes, name, chosen) {
  const unicode = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  const legacy = ENCODINGS.map(([label]) => label);
  if (/^zh-(tw|hk|mo|hant)/i.test(navigator.language)) legacy.unshift("big5");
  const encoding = chosen ?? [unicode, ...legacy].find((label) => fits(bytes, label));
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  if (BINARY.test(text) || /^(%PDF-|\{\\rtf)/.test(text))
    throw new InputError("not_text", { name });
  if (!text.trim()) throw new InputError("file_empty", { name });
  return { text, encoding: encoding === unicode ? null : encoding };
}

function fits(bytes, encoding) {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
