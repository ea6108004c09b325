// The few events that stop the show: a title card across the screen, gone again in five seconds.

import { html, times, write } from "./dom.js";
import { rewinds, showFor } from "./motion.js";
import { hourglass } from "./parts/hourglass.js";
import { sigil } from "./parts/sigils.js";

const SECONDS = 5;
const SPARKS = 28;
const LONGEST_LIST = 80;

// By an event's type or else by the status that it brings, which is all that a veiled countdown tells.
const MOMENTS = {
  hand_of_doom_played: { title: "The Hand of Doom", crest: () => sigil("hand") },
  victory: { title: "Victory", crest: () => sigil("laurel") },
  catastrophe: { title: "Catastrophe", crest: () => sigil("shattered") },
  fudge_expired: { title: "The last tick", crest: () => sigil("skull") },
  expired: { title: "Time runs out", crest: () => hourglass().element },
  complete: { title: "Complete", crest: () => sigil("star") },
  stabilised: { title: "Stabilised", crest: () => sigil("shield") },
  sequence_expired: null, // An ability that is used up is no tragedy.
};

const stage = document.getElementById("moment");

export function showMoment(events) {
  const kind = events.map(kindOf).find((each) => MOMENTS[each]);
  if (!kind) return;
  const names = events.filter((event) => kindOf(event) === kind).flatMap(({ name }) => name ?? []);
  stage.replaceChildren(titleCard(kind, names));
  showFor(stage, SECONDS);
}

/** A moment must not outlast an undo, or the countdown that it names. */
export function cutMoment(events) {
  if (rewinds(events) || events.some(({ type }) => type === "vanished")) stage.replaceChildren();
}

function kindOf({ type, status }) {
  return type in MOMENTS ? type : status;
}

function titleCard(kind, names) {
  const { title, crest } = MOMENTS[kind];
  const list = names.join(" · ");
  const subject = names.length > 1 && list.length > LONGEST_LIST ? `${names.length} countdowns` : list;
  return html(
    "section",
    { "data-moment": kind },
    html("div", { class: "crest" }, html("div", { class: "rays" }), ...times(SPARKS, spark), crest()),
    html("div", { class: "band" }, html("h1", {}, title), write(html("p", { dir: "auto" }), subject)),
  );
}

/** Steps of the golden angle scatter them evenly, with no pattern to see. */
function spark(index) {
  return html("i", { style: `--angle: ${index * 137.5}deg; --reach: ${0.45 + ((index * 7) % 11) / 18}` });
}
