// The latest sentence, as a lower third. A long one is set smaller and stays longer, and none is ever cut.

import { html } from "./dom.js";
import { play, rewinds, showFor } from "./motion.js";

const LETTERS_A_SECOND = 20;
const LONGEST_READ = 2000;
const MOST_OF_THE_SCREEN = 0.4;
const SMALLEST = 0.1;

const caption = document.getElementById("caption");
const lowerThird = document.getElementById("lower-third");

addEventListener("resize", fit);

export function showCaption(events, hold) {
  if (!events.length) return;
  caption.replaceChildren(...events.flatMap((event) => [" ", ...sentence(event)]).slice(1));
  caption.classList.toggle("rewinding", rewinds(events));
  showFor(lowerThird, hold + Math.min(caption.textContent.length, LONGEST_READ) / LETTERS_A_SECOND);
  fit();
  play(caption, { opacity: [0, 1], transform: ["translateY(0.5rem)", "none"] }, 450);
}

/** A name or a note may run right to left, and must not turn the sentence around it. */
function sentence({ text, name, note }) {
  const own = note ? text : name;
  return own ? text.split(own).flatMap((part) => [html("bdi", {}, own), part]).slice(1) : [text];
}

function fit() {
  const alone = document.documentElement.dataset.show === "captions";
  const tallest = innerHeight * (alone ? 2 : 1) * MOST_OF_THE_SCREEN;
  for (let size = 1; size > SMALLEST; size *= 0.92) {
    caption.style.setProperty("--fit", size);
    if (caption.offsetHeight <= tallest) break;
  }
}
