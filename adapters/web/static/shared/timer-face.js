// What a timer reads, by the service's clock.

import { serviceTime } from "./service-time.js";

/** @typedef {{ seconds: number, until: string | null, left: number | null }} Timer */

/** @type {Map<Element, { timeout: number, count: () => void }>} */
const counting = new Map();

/**
 * The whole seconds that are left, rounded up, so that it reads 0:00 only when it is over.
 * @param {Timer} timer
 */
export function secondsLeft(timer) {
  return Math.min(timer.seconds, Math.ceil(millisecondsLeft(timer) / 1000));
}

/**
 * "0:09", "12:30" or "1:00:00".
 * @param {number} seconds
 */
export function clockFace(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, "0"))].join(":");
}

/**
 * Calls `draw` now and whenever the reading changes, until the element leaves the page or is given another timer.
 * @param {Element} element
 * @param {Timer} timer
 * @param {(seconds: number) => void} draw
 */
export function everySecond(element, timer, draw) {
  let drawn = -1;

  function count() {
    clearTimeout(counting.get(element)?.timeout);
    counting.delete(element);
    if (drawn >= 0 && !element.isConnected) return;
    const left = millisecondsLeft(timer);
    if (drawn !== secondsLeft(timer)) draw((drawn = secondsLeft(timer)));
    if (timer.until && left) counting.set(element, { timeout: setTimeout(count, Math.ceil(left % 1000) || 1000), count });
  }

  count();
}

/** Brings every timer up to date at once, for when the service's time may have jumped. */
export function recount() {
  for (const { count } of [...counting.values()]) count();
}

/** @param {Timer} timer */
function millisecondsLeft({ until, left }) {
  return Math.max(0, until ? Date.parse(until) - serviceTime() : (left ?? 0) * 1000);
}
