// All that the views show. Each module adds its own fields with update().

export const state = {};

const listeners = [];
let pending = false;

export function update(changes) {
  Object.assign(state, changes);
  if (pending) return;
  pending = true;
  queueMicrotask(() => {
    pending = false;
    for (const listener of listeners) listener();
  });
}

export function onUpdate(listener) {
  listeners.push(listener);
}

/** Runs `work` once the page shows the latest update. */
export function afterRender(work) {
  queueMicrotask(work);
}
