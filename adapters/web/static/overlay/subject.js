// The one countdown that a link asks for, followed through its renaming.

import { nameKey } from "./options.js";

/** @import { BoardEvent, Countdown } from "./board-types.js" */

/**
 * Gives a function that takes each frame in turn, and returns the key of the name that the countdown has in it.
 * @param {string} asked the key of the name in the link
 */
export function following(asked) {
  let later = /** @type {string[]} */ ([]);

  /** @param {{ board: { countdowns: Countdown[] }, events: BoardEvent[], renamed?: Record<string, string> }} frame */
  return ({ board, events, renamed = {} }) => {
    const renamings = events.filter(({ type }) => type === "renamed").map(({ was = "", name = "" }) => [was, name]);
    for (const [was, name] of [...Object.entries(renamed), ...renamings].map((names) => names.map(nameKey))) {
      if ([asked, ...later].includes(was)) later = [name, ...later.filter((each) => each !== name)];
    }
    // An earlier name comes back when a renaming is undone.
    const present = new Set(board.countdowns.map(({ name }) => nameKey(name)));
    return [asked, ...later].find((name) => present.has(name)) ?? asked;
  };
}
