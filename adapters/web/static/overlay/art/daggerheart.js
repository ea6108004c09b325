// A Daggerheart countdown: a number in a ring that empties.

import { svg, write } from "../dom.js";
import { play, pop } from "../motion.js";
import { dial } from "../parts/gauges.js";
import { joined } from "../parts/words.js";

export function daggerheart() {
  const numeral = svg("text", { "data-value": "value" });
  const ring = dial(svg("circle", { class: "hub", r: 31 }), numeral);
  return {
    emblem: ring.element,
    show({ value, start, pace, loop }, events) {
      if (numeral.textContent !== String(value)) pop(write(numeral, value));
      ring.show(value, start);
      if (events.some(({ type }) => type === "countdown_looped")) {
        play(ring.element, { transform: ["rotate(-1turn) scale(1.3)", "none"] }, 1100);
      }
      const sort = pace === "standard" ? "Countdown" : pace.replace("_", "-");
      return joined(sort, loop ? `loops from ${start}` : `from ${start}`);
    },
  };
}
