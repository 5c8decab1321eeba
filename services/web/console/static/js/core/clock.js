// A background tab's own timers may fire only once a minute. A worker's are left alone.

const ADDRESS = new URL("clock-worker.js", import.meta.url).href;
const sleepers = new Map();
let worker;
let lastId = 0;

export const now = () => performance.now() / 1000;

function startWorker() {
  const policy = window.trustedTypes?.createPolicy("clock", { createScriptURL: () => ADDRESS });
  const started = new Worker(policy?.createScriptURL("") ?? ADDRESS);
  started.onmessage = ({ data: id }) => sleepers.get(id)?.();
  return started;
}

/** Resolves after the time, or as soon as `signal` is aborted. */
export function wait(seconds, signal) {
  worker ??= startWorker();
  return new Promise((resolve) => {
    const id = (lastId += 1);
    const wake = () => {
      sleepers.delete(id);
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    // On bad Wi-Fi the worker's file may come late, or never.
    const timer = setTimeout(wake, signal.aborted ? 0 : seconds * 1000);
    sleepers.set(id, wake);
    signal.addEventListener("abort", wake);
    worker.postMessage({ id, seconds });
  });
}
