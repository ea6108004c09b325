// A panel's numerals as text, which for a timer count down by themselves.

/** @import { Panel } from "./types.js" */

import { clockFace, everySecond } from "./timer-face.js";

const URGENT = 10; // Seconds.

/**
 * Keeps `node` showing a panel's numerals. A timer also drains the gauge in `holder`, and marks it near the end.
 * @param {HTMLElement} node @param {Panel} panel @param {HTMLElement} holder
 */
export function showReading(node, panel, holder) {
  const { meters = [], seconds, until = null, left = null } = panel;
  if (!seconds) {
    const alone = meters.length === 1;
    node.textContent = meters.map(({ value, most, text }) => text ?? (most && alone ? `${value}/${most}` : value)).join(" · ");
    return;
  }
  const text = new Text(); // Changing a text node's data does not wake the page's mutation observers.
  node.replaceChildren(text);
  everySecond(node, { seconds, until, left }, (remaining) => {
    text.data = clockFace(remaining);
    holder.style.setProperty("--left", `${Math.min(100, (100 * remaining) / (meters[0]?.most ?? seconds))}%`);
    holder.toggleAttribute("data-urgent", Boolean(until) && remaining <= URGENT);
  });
}
