/** Keeps the screen lit while a hand is played, in a browser that has wake locks. */

export function createWakeLock() {
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let lock = null;
  let wanted = false;

  function follow() {
    const due = wanted && !document.hidden; // hiding the page ends a lock, so coming back needs a new one
    if (due && !lock && navigator.wakeLock) {
      lock = navigator.wakeLock.request("screen").catch(() => null); // refused, as on a low battery
    } else if (!due && lock) {
      lock.then((held) => held && held.release());
      lock = null;
    }
  }

  document.addEventListener("visibilitychange", follow);

  /** @param {boolean} on */
  return function keepAwake(on) {
    wanted = on;
    follow();
  };
}
