// Keeps the plates on screen in step with the board: new ones enter, changed ones flare, and old ones leave.

import { html } from "./dom.js";
import { arrange } from "./layout.js";
import { direction, play } from "./motion.js";
import { rewind } from "./rewind.js";

const room = document.getElementById("room");
const board = document.getElementById("board");
const resizes = new ResizeObserver(place);
let slots = new Map();

resizes.observe(room);

export function showPlates(plates) {
  const before = slots;
  slots = new Map(plates.map(({ key, art }) => [key, before.get(key) ?? mount(art())]));
  for (const [key, slot] of before) if (!slots.has(key)) leave(slot);
  for (const { key, state, events } of plates) update(slots.get(key), state, events);
  place();
  for (const [key, slot] of slots) if (!before.has(key)) arrive(slot);
}

function mount({ element: plate, show }) {
  const element = board.appendChild(html("div", { class: "slot" }, plate));
  resizes.observe(element);
  return { element, plate, show };
}

/** A new plate comes in from the side, and does not glide to its place from the corner. */
function arrive({ element, plate }) {
  for (const glide of element.getAnimations()) glide.finish();
  play(plate, { opacity: [0, 1], transform: ["translateX(var(--offstage))", "none"] }, 600);
}

function update(slot, state, events = []) {
  const shown = JSON.stringify(state);
  if (shown === slot.shown && !events.length) return;
  slot.shown = shown;
  slot.show(state, events);
  if (direction < 0) rewind(slot.element);
  else play(slot.plate, { opacity: [1, 0] }, 1600, { pseudoElement: "::after", easing: "ease-in" });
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
  const heights = elements.map((element) => element.offsetHeight);
  const { scale, places } = arrange(heights, width, room.getBoundingClientRect());
  board.style.transform = `scale(${scale})`;
  places.forEach(({ column, offset }, index) => {
    elements[index].style.setProperty("--x", `${column * width}px`);
    elements[index].style.setProperty("--y", `${offset}px`);
  });
}
