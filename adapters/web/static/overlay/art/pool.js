// A dice pool: its d6s are rolled in their rows, and those that are lost burn away.

import { drawing, html, svg, times } from "../dom.js";
import { drop } from "../motion.js";
import { die } from "../parts/die.js";
import { tally } from "../parts/gauges.js";
import { joined } from "../parts/words.js";

// Where the pips of each face lie, in a grid of nine read row by row.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const STAGGER = 300;

export function pool() {
  const rows = html("div", { class: "d6s" });
  const [cube, left] = [die(null, () => ""), tally("dice")];
  return {
    emblem: cube.element,
    gauge: rows,
    aside: left.element,
    show({ dice, size, speed, stage }, events) {
      const roll = events.find(({ type }) => type === "pool_rolled");
      // In rising order, so that the dice that are lost come last, where the pool is empty.
      const faces = [...(roll?.faces ?? [])].sort();
      const fate = (index) => (index < dice ? "held" : index < faces.length ? "lost" : "socket");
      rows.replaceChildren(...times(size, (index) => d6(fate(index), faces[index])));
      rows.style.setProperty("--columns", Math.max(7, Math.ceil(2 * Math.sqrt(size))));
      faces.forEach((_, index) => drop(rows.children[index], (index * STAGGER) / faces.length));
      cube.show(6, "d6");
      left.show(dice, size);
      return joined(stage, `${speed} pool`);
    },
  };
}

function d6(fate, face = 0) {
  const square = (name) => svg("rect", { class: name, x: -46, y: -46, width: 92, height: 92, rx: 18 });
  const pip = (place) => svg("circle", { cx: ((place % 3) - 1) * 24, cy: (Math.floor(place / 3) - 1) * 24, r: 10 });
  const element = drawing(fate, square("body"), square("gloss"), ...PIPS[face].map(pip));
  if (face) element.dataset.face = face;
  return element;
}
