// The ways to show so many out of so many. Each is exact at any size, because a numeral always stands beside it.

import { drawing, html, svg, times, write } from "../dom.js";
import { pop } from "../motion.js";
import { wedge } from "./wedge.js";

const MOST_SEGMENTS = 24; // More would blur together on a stream, so the gauge turns smooth.

/** A bar of segments. */
export function track() {
  const element = html("div", { class: "track" }, html("i", {}));
  function show(value, most) {
    element.style.setProperty("--segments", most > MOST_SEGMENTS ? 1 : most);
    element.style.setProperty("--full", value / most);
  }
  return { element, show };
}

/** A circle of segments, filling clockwise from the top. */
export function dial(...hub) {
  const spokes = svg("g", { class: "spokes" });
  const filled = wedge(43, 800);
  const element = drawing(
    "dial",
    svg("circle", { class: "well", r: 43 }),
    filled.element,
    svg("circle", { class: "gloss", r: 43 }),
    spokes,
    svg("circle", { class: "rim", r: 46 }),
    ...hub,
  );
  function show(value, most) {
    const spoke = (index) => svg("line", { y2: -44, transform: `rotate(${(360 * index) / most})` });
    spokes.replaceChildren(...times(most > MOST_SEGMENTS ? 0 : most, spoke));
    spokes.setAttribute("stroke-width", most > 12 ? 1.8 : 3.2);
    filled.show(value / most);
  }
  return { element, show };
}

/** A large numeral for a field of the board, over what it is out of, if anything. */
export function tally(field) {
  const numeral = html("b", { "data-value": field });
  const outOf = html("small", {});
  function show(value, most) {
    if (numeral.textContent !== String(value)) pop(write(numeral, value));
    outOf.textContent = most === undefined ? "" : `of ${most}`;
  }
  return { element: html("div", { class: "tally" }, numeral, outOf), show };
}
