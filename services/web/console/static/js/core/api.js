import { state, update } from "./state.js";
import { inBrowser, inTab } from "./storage.js";

let apiKey = inTab.get("key") ?? inBrowser.get("key");

/** `code` is the service's, or "offline" where no answer came. `details` is the rest of its reply. */
export class ApiError extends Error {
  constructor(code, message = "", status = 0, details = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.details = details;
  }

  /** Whether the same request may pass a moment later. */
  get passing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const hasKey = () => Boolean(apiKey);

export const isPupilKey = (key = apiKey) => Boolean(key?.startsWith("pupil_"));

export function setKeyOfTab(key) {
  apiKey = key;
  inTab.set("key", key);
  inTab.set("keySince", key && Date.now());
}

export function setKey(key, remember) {
  setKeyOfTab(key);
  inBrowser.set("key", remember ? key : null);
}

let pupil = null;

/** Pupils who share a key are told apart by a secret that each browser makes. */
function keyHeaders(key) {
  if (!isPupilKey(key)) return { "X-API-Key": key };
  if (!pupil) inBrowser.set("pupil", (pupil = inBrowser.get("pupil") ?? randomHex(16)));
  return { "X-API-Key": key, "X-Pupil": pupil };
}

export const robotPath = (id, rest = "") => `v1/robots/${encodeURIComponent(id)}${rest}`;

// crypto.randomUUID does not exist on plain http.
export function randomHex(bytes) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}

export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

export const isAbort = (error) => error.name === "AbortError";

/** Resolves to what `read` makes of the reply. `read` may call its second argument to renew the
 * time-out. Throws an ApiError, or an AbortError if `signal` ended the request. */
export async function call(method, path, options = {}) {
  const { body, file, headers, signal, timeout = 8, read = (reply) => reply.json() } = options;
  const keyUsed = apiKey;
  const controller = new AbortController();
  const abort = () => controller.abort();
  let timer;
  const renew = () => {
    clearTimeout(timer);
    timer = setTimeout(abort, timeout * 1000);
  };
  renew();
  signal?.addEventListener("abort", abort);
  try {
    if (signal?.aborted) abort();
    const reply = await fetch(path, {
      method,
      headers: {
        ...(keyUsed && path.startsWith("v1/") && keyHeaders(keyUsed)),
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
      body: file ?? (body && JSON.stringify(body)),
      // Else the browser holds a GET back until an equal one has ended.
      cache: "no-store",
      signal: controller.signal,
    });
    if (reply.ok) return await read(reply, renew);
    // A proxy's error page is not JSON.
    const { code = "offline", error, ...details } = await reply.json().catch(() => ({}));
    if (code === "api_key_required" && keyUsed === apiKey && state.phase !== "key") {
      update({ phase: "key", keyRefused: hasKey() });
    }
    throw new ApiError(code, error, reply.status, details);
  } catch (error) {
    if (signal?.aborted) throw new DOMException("The request was given up.", "AbortError");
    throw error instanceof ApiError ? error : new ApiError("offline");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
