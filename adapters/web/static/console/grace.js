// With a grace, how long is left to undo the latest public press before it airs.

import { $ } from "../shared/dom.js";

/** `seconds()` promises the table's grace. */
export function graceTimer(seconds) {
  let [presses, grace, timer] = [[], 0, null]; // When each press that the service still holds was made, oldest first.

  function draw() {
    clearTimeout(timer);
    presses = presses.filter((time) => time + grace > performance.now());
    const left = presses.at(-1) + grace - performance.now();
    $("#grace").textContent = presses.length ? `${Math.ceil(left / 1000)} s` : "";
    if (presses.length) timer = setTimeout(draw, left % 1000);
  }

  return {
    async hear([first]) {
      if (!first || first.type === "rewound") presses = [];
      else if (first.type === "undone") presses.pop();
      else presses.push(performance.now());
      if (presses.length) grace = 1000 * (await seconds());
      draw();
    },
  };
}
