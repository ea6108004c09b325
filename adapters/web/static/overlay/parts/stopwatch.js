// A stopwatch whose face empties, with a hand at the edge of what is left.

import { drawing, svg, times } from "../dom.js";
import { wedge } from "./wedge.js";

export function stopwatch() {
  const left = wedge(35, 0);
  const hand = svg("path", { class: "needle", d: "M-3.4 0L0 -37L3.4 0A3.4 3.4 0 1 1 -3.4 0Z" });
  const mark = (/** @type {number} */ hour) =>
    svg("line", { y1: -35, y2: hour % 3 ? -31 : -27, transform: `rotate(${hour * 30})` });
  const element = drawing(
    "stopwatch",
    svg("path", { class: "body", d: "M-10 -53H10V-45H4V-36H-4V-45H-10ZM27 -35L36 -26L40 -30L31 -39Z" }),
    svg(
      "g",
      { transform: "translate(0 6)" },
      svg("circle", { class: "body", r: 43 }),
      svg("circle", { class: "gloss", r: 43 }),
      svg("circle", { class: "ink", r: 38.5 }),
      left.element,
      svg("g", { class: "marks" }, ...times(12, mark)),
      hand,
    ),
  );

  /** @param {number} share of the time that is left */
  function show(share) {
    left.show(share);
    hand.setAttribute("transform", `rotate(${360 * share})`);
  }

  return { element, show };
}
