/**
 * A switch that this browser remembers. Where storage is forbidden, it lasts as long as the page.
 * @param {string} name
 * @param {boolean} [initially]
 */
export function preference(name, initially = false) {
  const key = `paizhuo.${name}`;
  let on = initially;
  try {
    const stored = localStorage.getItem(key);
    if (stored) on = stored === "on";
  } catch {
    // The default stands.
  }
  return {
    get on() {
      return on;
    },
    set on(value) {
      on = value;
      try {
        localStorage.setItem(key, value ? "on" : "off");
      } catch {
        // Kept in memory.
      }
    },
  };
}

/** @typedef {ReturnType<typeof preference>} Preference */
