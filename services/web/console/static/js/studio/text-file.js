// Text files as people save them.

import { call } from "../core/api.js";
import { InputError } from "../core/notices.js";
import { decode, guessEncoding } from "./encodings.js";

const DOCUMENTS = [".md", ".markdown", ".html", ".htm", ".xhtml", ".docx", ".doc", ".srt", ".vtt"];
export const TEXT_FILES = [".txt", ...DOCUMENTS, "text/*"].join();
const MOST_BYTES = 20_000_000;
// More than this is over the limit in any encoding, unless most of it is markup.
const MOST_PLAIN_BYTES = 100_000;
const UPLOAD_TIMEOUT_SECONDS = 120;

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
  const guessed = { cp950: "big5", cp1252: "windows-1252" }[guessed_encoding] ?? guessed_encoding;
  // The service's guess needs more text than a short file has.
  const likeliest = !chosen && guessed && guessEncoding(bytes);
  if (likeliest && likeliest !== guessed) return textOf({ bytes, name }, likeliest, signal);
  if (!text.trim()) throw new InputError("file_empty", { name });
  return { text: text.replace(/\r\n?/g, "\n"), encoding: chosen ?? guessed };
}
