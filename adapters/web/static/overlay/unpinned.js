// An unpinned countdown is drawn only for a few seconds after it moves.

import { formerName } from "./news.js";

/** @import { BoardEvent, Countdown } from "./board-types.js" */

const STAY = 8000;
const SLIDE = 500;
const COSMETIC = ["edited", "reordered"];

/** @param {() => void} redraw called when one begins to leave, and when it has left */
export function unpinned(redraw) {
  /** @type {Map<string, { leaving: boolean, timeout?: number }>} */
  let visits = new Map();

  /** @param {string} name */
  function begin(name) {
    clearTimeout(visits.get(name)?.timeout);
    const visit = { leaving: false, timeout: setTimeout(leave, STAY) };
    visits.set(name, visit);

    function leave() {
      Object.assign(visit, { leaving: true, timeout: setTimeout(end, SLIDE) });
      redraw();
    }

    function end() {
      visits = new Map([...visits].filter(([, each]) => each !== visit));
      redraw();
    }
  }

  return {
    /**
     * @param {Countdown[]} countdowns
     * @param {BoardEvent[]} events
     */
    hear(countdowns, events) {
      const names = countdowns.filter(({ pinned }) => pinned === false).map(({ name }) => name);
      const before = visits;
      visits = new Map();
      for (const name of names) {
        const visit = before.get(formerName(name, events));
        if (visit) visits.set(name, visit);
        if (events.some((event) => event.name === name && !COSMETIC.includes(event.type))) begin(name);
      }
    },
    /** @param {Countdown} countdown */
    drawn: ({ name, pinned }) => pinned !== false || visits.has(name),
    /** @param {Countdown} countdown */
    leaving: ({ name }) => visits.get(name)?.leaving ?? false,
  };
}
