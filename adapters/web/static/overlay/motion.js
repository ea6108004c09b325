// Whether things move, and which way. Only news moves: a board that comes with no events, or as a correction,
// is simply there.

import { rewinds } from "./news.js";

const MOST_AT_ONCE = 24; // One `advance` may roll 200 countdowns, and tumbling them all would stall the stream.
const calm = () => document.documentElement.hasAttribute("data-calm");
const timers = new WeakMap();

/** 1 as play goes on, −1 in a rewind, and 0 when nothing may move. */
export let direction = 0;

export function cue(events) {
  const quiet = events.every(({ type }) => type === "corrected");
  const still = calm() || quiet || events.length > MOST_AT_ONCE;
  direction = still ? 0 : rewinds(events) ? -1 : 1;
  document.documentElement.dataset.motion = ["backward", "still", "forward"][direction + 1];
}

/** Plays keyframes once. Nothing loops, so an idle overlay draws no frames. */
export function play(element, keyframes, duration, options = {}) {
  if (!direction) return null;
  const easing = "cubic-bezier(0.2, 0.8, 0.3, 1)";
  return element.animate(keyframes, { duration, easing, fill: "backwards", ...options });
}

export function pop(element) {
  play(element, { transform: ["scale(1.45)", "none"], filter: ["brightness(1.8)", "none"] }, 700);
}

/** A timer's last seconds, which are no news, and so move whatever the latest board did. */
export function beat(numerals, plate) {
  if (calm()) return;
  numerals.animate({ transform: ["scale(1.25)", "none"] }, { duration: 400, easing: "ease-out" });
  plate.animate({ opacity: [1, 0] }, { duration: 400, easing: "ease-in", pseudoElement: "::after" });
}

/** Drops something onto the table from above, turning, with one bounce. */
export function drop(element, delay = 0) {
  const keyframes = [
    { transform: "translateY(-150%) rotate(-140deg) scale(1.4)", opacity: 0, easing: "ease-in" },
    { transform: "rotate(-12deg)", opacity: 1, offset: 0.55, easing: "ease-out" },
    { transform: "translateY(-16%) rotate(6deg)", offset: 0.78, easing: "ease-in" },
    { transform: "none", opacity: 1 },
  ];
  play(element, keyframes, 600, { delay, easing: "linear" });
}

/** Gives an element the class `showing` for a while, whether or not things may move. */
export function showFor(element, seconds) {
  clearTimeout(timers.get(element));
  element.classList.add("showing");
  timers.set(element, setTimeout(() => element.classList.remove("showing"), seconds * 1000));
}
