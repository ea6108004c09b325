// A sector of a circle, clockwise from the top. It is a filled path, because Chromium misdraws a thick dashed circle.

import { svg } from "../dom.js";
import { play } from "../motion.js";

/**
 * @param {number} radius
 * @param {number} duration the milliseconds that it takes to sweep to a new share, or 0 to jump there
 */
export function wedge(radius, duration) {
  const element = svg("path", { class: "filled" });
  /** @type {number | null} */
  let target = null;
  let from = 0;
  /** @type {Animation | null} */
  let sweep = null;

  const progress = () => sweep?.effect?.getComputedTiming().progress ?? 1;
  const reached = () => from + ((target ?? 0) - from) * progress();

  /** @param {number} share from 0 to 1 */
  function show(share) {
    if (share === target) return;
    const sweeps = duration && target !== null;
    [from, target] = [reached(), share];
    const mine = (sweep = sweeps ? play(element, null, duration, { easing: "ease-out" }) : null);
    (function frame() {
      if (mine !== sweep) return;
      element.setAttribute("d", outline(radius, reached()));
      if (progress() < 1) requestAnimationFrame(frame);
    })();
  }

  return { element, show };
}

/**
 * In two arcs, since one cannot make a whole circle.
 * @param {number} radius
 * @param {number} share
 */
function outline(radius, share) {
  const arcs = [share * Math.PI, share * 2 * Math.PI].map(
    (angle) => `A${radius} ${radius} 0 0 1 ${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`,
  );
  return `M0 0V${-radius}${arcs.join("")}Z`;
}
