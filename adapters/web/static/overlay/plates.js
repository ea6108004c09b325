// Which plates a board puts on screen, and which art draws each.
//
// Art is a function that returns { element, show(state, events) }. The art of a countdown returns its pieces in
// place of an element, and art/countdown.js sets them around the name.

import { clock } from "./art/clock.js";
import { cohort, hasNews } from "./art/cohort.js";
import { framed } from "./art/countdown.js";
import { daggerheart } from "./art/daggerheart.js";
import { fear } from "./art/fear.js";
import { fudge } from "./art/fudge.js";
import { goal } from "./art/goal.js";
import { line } from "./art/line.js";
import { plain } from "./art/plain.js";
import { pool } from "./art/pool.js";
import { scene } from "./art/scene.js";
import { sequence } from "./art/sequence.js";
import { tides } from "./art/tides.js";
import { timer } from "./art/timer.js";
import { veiled } from "./art/veiled.js";
import { grouped } from "./groups.js";
import { formerName } from "./news.js";

const KINDS = { scene, goal, sequence, fudge, pool, clock, countdown: daggerheart, timer, veiled };

/** `before` is the board that the events changed, and `visits` says which of the unpinned countdowns are drawn. */
export function platesOf(board, before, events, options, visits) {
  const countdowns = board.countdowns.filter(visits.drawn).map((countdown) => {
    const kind = countdown.kind ?? "veiled";
    const was = formerName(countdown.name, events);
    return {
      key: `${kind} ${countdown.name}`,
      was: `${kind} ${was}`,
      art: () => framed(kind, options.layout === "slim" ? line(kind) : (KINDS[kind] ?? plain)()),
      state: countdown,
      earlier: before.countdowns.find((each) => each.name === was && each.kind === countdown.kind),
      leaving: visits.leaving(countdown),
      events: events.filter(({ name }) => name === countdown.name),
    };
  });
  return [...(options.pools ? poolsInUse(board) : []), ...grouped(countdowns, options.corner.startsWith("bottom"))];
}

function poolsInUse(board) {
  const { phase, traits, effects, stress } = board.tides;
  const troubles = { traits, effects, stress };
  return [
    phase !== "idle" && { key: "tides", art: tides, state: board.tides },
    phase !== "idle" && hasNews(troubles) && { key: "cohort", art: cohort, state: troubles },
    board.fear !== null && { key: "fear", art: fear, state: board.fear },
  ].filter(Boolean);
}
