// Keeps the plates on screen in step with the board: new ones enter, changed ones flare, and old ones leave.

import { fitWords, html } from "./dom.js";
import { arrange } from "./layout.js";
import { direction, play } from "./motion.js";
import { rewind } from "./rewind.js";

const room = document.getElementById("room");
const board = document.getElementById("board");
const resizes = new ResizeObserver(place);
let slots = new Map();

resizes.observe(room);
addEventListener("resize", () => fit([...slots.values()]));

/** `stands` says which of the events that the plates were last drawn with are still true. */
export function showPlates(plates, stands) {
  const before = new Map(slots);
  const take = (key) => {
    const slot = before.get(key);
    before.delete(key);
    return slot;
  };
  const known = new Set(slots.values());
  slots = new Map(plates.map(({ key, was = key, art, earlier }) => [key, take(was) ?? mount(art(), earlier)]));
  for (const { key, joined, parted = false, leaving = false } of plates) {
    const { element } = Object.assign(slots.get(key), { joined });
    element.classList.toggle("parted", parted);
    element.classList.toggle("leaving", leaving);
  }
  for (const slot of before.values()) leave(slot);
  const changed = plates.filter(({ key, state, events }) => update(slots.get(key), state, events ?? [], stands));
  fit(changed.map(({ key }) => slots.get(key)));
  place();
  for (const slot of slots.values()) if (!known.has(slot)) arrive(slot);
}

/** A countdown that was already in play is first drawn as it was `earlier`, so that its move is seen. */
function mount({ element: plate, show }, earlier) {
  const element = board.appendChild(html("div", { class: "slot" }, plate));
  if (earlier) {
    show(earlier, []);
    for (const animation of plate.getAnimations({ subtree: true })) animation.finish();
  }
  resizes.observe(element);
  return { element, plate, show, events: [] };
}

/** A new plate comes in from the side, and does not glide to its place from the corner. */
function arrive({ element, plate }) {
  for (const glide of element.getAnimations()) glide.finish();
  play(plate, { opacity: [0, 1], transform: ["translateX(var(--offstage))", "none"] }, 600);
}

/** A plate shows its last events too, such as the dice of a roll, so it is drawn afresh once they are taken back. */
function update(slot, state, events, stands) {
  const shown = JSON.stringify(state);
  if (shown === slot.shown && !events.length && slot.events.every(stands)) return false;
  Object.assign(slot, { shown, events });
  slot.show(state, events);
  if (direction < 0) rewind(slot.element);
  else play(slot.plate, { opacity: [1, 0] }, 1600, { pseudoElement: "::after", easing: "ease-in" });
  return true;
}

function fit(changed) {
  fitWords(changed.flatMap(({ plate }) => [...plate.querySelectorAll("h2, .detail, .status, .gauges .label, .word b")]));
}

/** A plate goes at once and without a trace: the GM may be hiding something that was shown by mistake. */
function leave({ element }) {
  resizes.unobserve(element);
  element.remove();
}

function place() {
  const elements = [...slots.values()].map(({ element }) => element);
  if (!elements.length) return;
  const width = elements[0].offsetWidth;
  const runs = [];
  for (const { element, joined } of slots.values()) joined ? runs.at(-1).push(element) : runs.push([element]);
  const heights = runs.map((run) => run.map((element) => element.offsetHeight));
  const totals = heights.map((run) => run.reduce((sum, height) => sum + height));
  const { scale, places } = arrange(totals, width, room.getBoundingClientRect());
  board.style.transform = `scale(${scale})`;
  places.forEach(({ column, offset }, index) => {
    runs[index].forEach(({ style }, within) => {
      style.setProperty("--x", `${column * width}px`);
      style.setProperty("--y", `${offset}px`);
      offset += heights[index][within];
    });
  });
}
