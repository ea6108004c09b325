// A countdown's colour as a form's field: a swatch for each name, and a picker for any other.

import { el, set, titled } from "./dom.js";
import { tint } from "./marks.js";

let made = 0;

/** @param {{ options: string[] }} spec @param {string | undefined} given */
export function swatches({ options }, given) {
  const name = `colour-${++made}`;
  const other = el("input", { type: "color", "aria-label": "Another colour", title: "Another colour" });
  let chosen = given;

  /** @type {HTMLInputElement[]} */
  const radios = ["", ...options].map((value) => {
    const label = titled(value || "no colour");
    const radio = el("input", { type: "radio", name, value, "aria-label": label, title: label });
    tint(radio, value);
    return radio;
  });
  const node = el("fieldset.swatches", {}, el("legend", {}, "Colour"), el("div", {}, radios, other));

  /** @param {string | undefined} colour */
  function show(colour) {
    chosen = colour;
    for (const radio of radios) radio.checked = radio.value === (colour ?? "");
    set(other, { "data-chosen": colour?.startsWith("#") });
    if (colour?.startsWith("#")) other.value = colour;
  }

  node.addEventListener("input", (/** @type {{ target: HTMLInputElement }} */ { target }) => show(target.value));
  show(given);
  return { node, show, read: () => chosen ?? undefined };
}
