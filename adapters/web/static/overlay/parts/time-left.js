// A timer's numerals and its gauge. They change once a second and are still in between, until the last few seconds.

import { clockFace, everySecond } from "../../shared/timer-face.js";
import { html, write } from "../dom.js";
import { beat, pop } from "../motion.js";
import { track } from "./gauges.js";

/** @import { Timer } from "../board-types.js" */

const LAST_SECONDS = 10;

/** @param {(share: number) => void} [alsoShow] draws the share of the time that is left somewhere else too */
export function timeLeft(alsoShow) {
  const numerals = html("b", { "data-value": "left" });
  const gauge = track();
  /** @type {Timer | undefined} */
  let shown;

  /** @param {Timer} timer */
  function show(timer) {
    if (shown && timer.seconds !== shown.seconds) pop(numerals);
    shown = timer;
    everySecond(numerals, timer, (left) => {
      const plate = numerals.closest(".plate");
      write(numerals, clockFace(left));
      gauge.element.style.setProperty("--segments", "1");
      gauge.element.style.setProperty("--full", left / timer.full);
      alsoShow?.(left / timer.full);
      plate?.setAttribute("data-urgency", urgencyOf(left, timer));
      if (plate && left && urgencyOf(left, timer) === "last") beat(numerals, plate);
    });
  }

  return { numerals: html("div", { class: "tally time" }, numerals), gauge: gauge.element, show };
}

/**
 * @param {number} left
 * @param {Timer} timer
 */
function urgencyOf(left, { full, until }) {
  if (!until) return "none";
  if (left <= Math.min(LAST_SECONDS, full / 3)) return "last";
  if (left <= full / 10) return "high";
  return left <= full / 4 ? "low" : "none";
}
