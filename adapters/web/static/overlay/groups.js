// Sets the countdowns' plates under their groups' headings.

import { html, write } from "./dom.js";

/** @import { Countdown } from "./board-types.js" */

/**
 * Those with no group come first, and each group stands where its first countdown does. A plate that is `joined`
 * shares a column with the one before it, so that no heading is left alone at the end of one. One that is `parted`
 * stands a little way from it.
 * @template {{ state: Countdown, leaving: boolean }} Plate
 * @param {Plate[]} plates
 * @param {boolean} upward whether the board is stacked from the bottom, so that a heading is laid after its group
 */
export function grouped(plates, upward) {
  const inGroup = (/** @type {string | null} */ group) => plates.filter(({ state }) => (state.group ?? null) === group);
  const groups = [...new Set(plates.flatMap(({ state }) => state.group ?? []))].map((group) => {
    const [first, ...others] = inGroup(group);
    const leaving = [first, ...others].every((plate) => plate.leaving);
    const title = { key: `group ${group}`, art: heading, state: group, leaving };
    if (upward) return [{ ...first, parted: true }, ...others, { ...title, joined: true }];
    return [{ ...title, parted: true }, { ...first, joined: true }, ...others];
  });
  return [...inGroup(null), ...groups.flat()];
}

function heading() {
  const title = html("span", { dir: "auto" });
  const element = html("header", { class: "plate group" }, title);
  return {
    element,
    /** @param {string} group */
    show(group) {
      element.dataset.group = group;
      write(title, group);
    },
  };
}
