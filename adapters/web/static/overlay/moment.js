// The few events that stop the show: a title card across the screen, gone again in five seconds. Each waits its turn.

import { fitWords, html, times, write } from "./dom.js";
import { dial } from "./parts/gauges.js";
import { hourglass } from "./parts/hourglass.js";
import { rays } from "./parts/rays.js";
import { sigil } from "./parts/sigils.js";
import { stopwatch } from "./parts/stopwatch.js";

const SECONDS = 5;
const SPARKS = 22;
const LONGEST_LIST = 80;
const MOST_WAITING = 4; // Beyond this many cards the show would be stopped for too long, so they share one.

// By an event's type or else by the status that it brings, which is all that a veiled countdown tells.
const MOMENTS = new Map([
  ["hand_of_doom_played", { title: "The Hand of Doom", crest: () => sigil("hand") }],
  ["victory", { title: "Victory", crest: () => sigil("laurel") }],
  ["catastrophe", { title: "Catastrophe", crest: () => sigil("shattered") }],
  ["fudge_expired", { title: "The last tick", crest: () => sigil("skull") }],
  ["expired", { title: "Time runs out", crest: () => hourglass().element }],
  ["complete", { title: "Complete", crest: () => sigil("star") }],
  ["filled", { title: "It comes to pass", crest: () => crestOf(dial(), 8, 8) }],
  ["timer_expired", { title: "Time is up", crest: () => crestOf(stopwatch(), 0) }],
  ["stabilised", { title: "Stabilised", crest: () => sigil("shield") }],
  ["sequence_expired", null], // An ability that is used up is no tragedy.
  ["halted", null],
]);

const stage = document.getElementById("moment");
let waiting = [];
let showing = [];
let timer = null;

/** The kind of card that an event deserves, if any. An ending of no known kind is titled with its status. */
export function momentOf({ type, status, ended, tone }) {
  // A full clock may be the villain's, so it is a triumph only if the event says so.
  const kind = MOMENTS.has(type) ? type : ended && (status === "complete" && tone !== "good" ? "filled" : status);
  return MOMENTS.get(kind) === null ? null : kind;
}

export function showMoments(events) {
  waiting.push(...events.filter(momentOf));
  if (!showing.length) next();
}

/** A card loses the names that no longer stand, and goes with the last of them. */
export function withdrawMoments(stands) {
  waiting = waiting.filter(stands);
  if (showing.every(stands)) return;
  showing = showing.filter(stands);
  if (showing.length) name();
  else next();
}

function next() {
  const kinds = new Set(waiting.map(momentOf));
  const [kind] = kinds.size > MOST_WAITING ? ["ended"] : kinds;
  showing = waiting.filter((event) => kind === "ended" || momentOf(event) === kind);
  waiting = waiting.filter((event) => !showing.includes(event));
  clearTimeout(timer);
  stage.replaceChildren();
  if (!kind) return;
  const light = rays();
  stage.append(titleCard(kind, light.element));
  light.paint();
  name();
  timer = setTimeout(next, SECONDS * 1000);
}

function name() {
  const names = [...new Set(showing.flatMap((event) => event.name ?? []))];
  const list = names.join(" · ");
  write(stage.querySelector("p"), names.length > 1 && list.length > LONGEST_LIST ? `${names.length} countdowns` : list);
  fitWords([...stage.querySelectorAll("h1, p")]);
}

function titleCard(kind, light) {
  const { title, crest } = MOMENTS.get(kind) ?? { title: kind, crest: () => sigil("compass") };
  return html(
    "section",
    { "data-moment": MOMENTS.has(kind) ? kind : "ended" },
    html("div", { class: "crest" }, light, ...times(SPARKS, spark), crest()),
    html("div", { class: "band" }, write(html("h1", { dir: "auto" }), title), html("p", { dir: "auto" })),
  );
}

function crestOf({ element, show }, ...reading) {
  show(...reading);
  return element;
}

/** Steps of the golden angle scatter them evenly, with no pattern to see. */
function spark(index) {
  return html("i", { style: `--angle: ${index * 137.5}deg; --reach: ${0.45 + ((index * 7) % 11) / 18}` });
}
