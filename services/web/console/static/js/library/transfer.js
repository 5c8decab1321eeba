// The whole library as one file.

import { call } from "../core/api.js";
import { InputError, notify } from "../core/notices.js";
import { filterBy } from "./listing.js";

const LARGEST_FILE = 40_000_000;
const FORMAT_VERSION = 1;
const TIMEOUT_SECONDS = 600;

export async function exportLibrary() {
  const options = { read: (reply) => reply.blob(), timeout: TIMEOUT_SECONDS };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await call("GET", "v1/stories/export", options));
  link.download = `storymotion-library-${new Date().toLocaleDateString("sv")}.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Only for the wording of a refusal: the service is what checks a file. */
async function faultOf(file) {
  const head = await file.slice(0, 200).text();
  const [, version] = /"format_version"\s*:\s*(\d+)/.exec(head) ?? [];
  const values = { name: file.name, version };
  if (!head.includes("storymotion-library")) return new InputError("not_a_library", values);
  return new InputError(version > FORMAT_VERSION ? "plan_version" : "library_damaged", values);
}

export async function importLibrary(file) {
  if (file.size > LARGEST_FILE) throw new InputError("not_a_library", { name: file.name });
  try {
    const counts = await call("POST", "v1/stories/import", { file, timeout: TIMEOUT_SECONDS });
    notify("library.imported", counts);
  } catch (error) {
    if (![400, 413].includes(error.status)) throw error;
    throw Object.assign(await faultOf(file), { message: error.message, details: error.details });
  } finally {
    filterBy({ search: "", origin: "" });
  }
}
