// A timer: a stopwatch that empties, beside the time that is left.

import { clockFace } from "../../shared/timer-face.js";
import { play } from "../motion.js";
import { stopwatch } from "../parts/stopwatch.js";
import { timeLeft } from "../parts/time-left.js";
import { joined } from "../parts/words.js";

/** @import { BoardEvent, Timer } from "../board-types.js" */

export function timer() {
  const watch = stopwatch();
  const left = timeLeft(watch.show);
  return {
    emblem: watch.element,
    gauge: left.gauge,
    aside: left.numerals,
    /**
     * @param {Timer} state
     * @param {BoardEvent[]} events
     */
    show(state, events) {
      left.show(state);
      if (events.some(({ type }) => type === "timer_looped")) {
        play(watch.element, { transform: ["rotate(-1turn) scale(1.3)", "none"] }, 1100);
      }
      return joined(state.stage, state.lap && `Every ${clockFace(state.lap)}`);
    },
  };
}
