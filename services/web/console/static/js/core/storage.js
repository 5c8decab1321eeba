// A browser may forbid storage, or have none left. The console then works without remembering.

const FORMAT_VERSION = 1;

function shelf(area) {
  const nameOf = (name) => `storymotion.v${FORMAT_VERSION}.${name}`;
  return {
    get(name) {
      try {
        return JSON.parse(window[area].getItem(nameOf(name)));
      } catch {
        return null;
      }
    },
    /** Of all that is stored, the names that begin so. */
    names(start) {
      try {
        const found = Object.keys(window[area]).filter((key) => key.startsWith(nameOf(start)));
        return found.map((key) => key.slice(nameOf("").length));
      } catch {
        return [];
      }
    },
    /** Returns whether it was stored. */
    set(name, value) {
      try {
        if (value === null) window[area].removeItem(nameOf(name));
        else window[area].setItem(nameOf(name), JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const inBrowser = shelf("localStorage");
export const inTab = shelf("sessionStorage");
