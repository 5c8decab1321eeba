// The header and the notice lie over the page's edges. The page makes room for both.

// The focused control, and the buttons that a view is for.
const NEEDED = "main :is(:focus:not([tabindex='-1']), button.go, button.primary, #send)";

function overlap(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function keepEdgesClear() {
  const [header, notice] = [".top", ".notice"].map((name) => document.querySelector(name));
  const observer = new ResizeObserver(() => {
    const { style } = document.documentElement;
    style.setProperty("--header", `${header.offsetHeight}px`);
    style.setProperty("--notice", `${notice.offsetHeight}px`);
    if (!notice.offsetHeight) return;
    for (const control of document.querySelectorAll(NEEDED)) {
      if (overlap(control, notice)) control.scrollIntoView({ block: "nearest" });
    }
  });
  observer.observe(header);
  observer.observe(notice);
}
