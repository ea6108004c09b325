// Points as things on the table: each new one drops into its place.

import { html } from "../dom.js";
import { drop } from "../motion.js";
import { sigil } from "./sigils.js";

const STAGGER = 500;

/** Up to `most` tokens are drawn, and `place` may give the nth a style. Each is held, pending or an empty socket. */
export function tokens(shape, most, place = () => "") {
  const element = html("div", { class: `tokens ${shape}s` });

  function show(held, pending = 0, sockets = 0) {
    const count = Math.min(most, Math.max(sockets || held + pending, held));
    while (element.children.length > count) element.lastChild.remove();
    while (element.children.length < count) {
      element.append(html("i", { style: place(element.children.length) }, sigil(shape)));
    }
    element.style.setProperty("--count", count);

    const all = [...element.children];
    const gained = all.slice(0, held).filter((token) => token.className !== "held");
    const standing = (index) => (index < held ? "held" : index < held + pending ? "pending" : "socket");
    all.forEach((token, index) => (token.className = standing(index)));
    gained.forEach((token, index) => drop(token.firstChild, (index * STAGGER) / gained.length));
  }

  return { element, show };
}
