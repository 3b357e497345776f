import { recall, remember } from "../common/storage.js";

/**
 * A switch that this browser remembers.
 * @param {string} name
 * @param {boolean} initially
 */
export function preference(name, initially) {
  const kept = recall(name);
  let on = typeof kept === "boolean" ? kept : initially;
  return {
    get on() {
      return on;
    },
    set on(value) {
      on = value;
      remember(name, value);
    },
  };
}

/** @typedef {ReturnType<typeof preference>} Preference */
