// A refusal floats beside its control, so that it moves no button, and stays until the next touch or key.

import { el, prose, set } from "./dom.js";

const GAP = 8;
const bubble = el("p.refusal", { role: "alert" });
let anchor = null;

/** With `play(line)`, each of the `lines` that the refusal offers is a button. Tab plays a lone one, or goes to several. */
export function refuse(control, message, lines = [], play = null) {
  const offer = (line) => {
    const onclick = () => {
      bubble.remove();
      play(line);
    };
    return el("button", { type: "button", onclick }, el("code", {}, line), lines.length === 1 && el("kbd", {}, "Tab"));
  };
  anchor = control;
  bubble.replaceChildren(...prose(message), ...(play ? lines.map(offer) : []));
  (control.closest("dialog[open]") ?? document.body).append(bubble);
  place();
}

/** Waits for a request made from a control, which is busy meanwhile. Its refusal is shown there, and gives null. */
export async function beside(control, request, play) {
  set(control, { "aria-busy": true });
  try {
    return await request;
  } catch (refusal) {
    refuse(control, refusal.message, refusal.suggestions, play);
    return null;
  } finally {
    set(control, { "aria-busy": false });
  }
}

function place() {
  if (!bubble.isConnected) return;
  const box = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const within = (wanted, room) => `${Math.max(GAP, Math.min(wanted, room - GAP))}px`;
  const above = box.top - height - GAP; // A thumb covers what is below.
  bubble.style.left = within(box.left + (box.width - width) / 2, innerWidth - width);
  bubble.style.top = within(above > GAP ? above : box.bottom + GAP, innerHeight - height);
}

function dismiss(event) {
  if (bubble.contains(event.target) && event.key !== "Escape") return;
  const offers = bubble.isConnected ? bubble.querySelectorAll("button") : [];
  if (event.key !== "Tab" || event.shiftKey || !offers.length) return bubble.remove();
  event.preventDefault();
  event.stopPropagation();
  offers[0][offers.length === 1 ? "click" : "focus"]();
}

for (const type of ["pointerdown", "keydown"]) addEventListener(type, dismiss, true);
addEventListener("scroll", place, true);
