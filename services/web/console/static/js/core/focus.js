// Keeps the keyboard's place when a render takes the focused control away.
//
// The focus goes to what held the control, never to another button: a second press of Enter that
// was meant for Cancel must not land on Replay.

let cameFrom = null;
// A control that is only disabled or hidden for a while gets the focus back from its holder.
let lent = null;

addEventListener("focusin", (event) => (cameFrom = event.relatedTarget));

const isUsable = (node) => Boolean(node?.getBoundingClientRect().height) && !node.disabled;

function holdersOf(node, root) {
  const holder = node?.parentElement;
  return holder && holder !== root ? [holder, ...holdersOf(holder, root)] : [];
}

function give(node) {
  if (node.tabIndex < 0 && !node.hasAttribute("tabindex")) {
    node.tabIndex = -1;
    // A blur also comes when the whole window is left.
    node.onblur = () => node === document.activeElement || node.removeAttribute("tabindex");
  }
  node.focus({ preventScroll: true });
}

/** Runs `change`, which alters what is inside `root`. */
export function keepingFocus(root, change) {
  const focused = document.activeElement;
  if (focused === root || !root.contains(focused)) return change();
  const holders = [...holdersOf(focused, root), ...holdersOf(cameFrom, root), root];
  change();
  if (![focused, document.body].includes(document.activeElement)) return;
  const control = lent?.holder === focused && lent.control;
  const same = [control || null, focused, focused.id ? document.getElementById(focused.id) : null];
  const next = [...same, ...holders].find(isUsable);
  if (!next || next === document.activeElement) return;
  lent = same.includes(next) ? null : { holder: next, control: focused };
  give(next);
}
