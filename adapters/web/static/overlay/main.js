// The overlay: one table's public board, drawn as it changes. It holds no secret and no rule of any game.

import { follow, tableOfPage } from "../shared/live.js";
import { recount } from "../shared/timer-face.js";
import { showPlates } from "./board.js";
import { showCaption, withdrawCaption } from "./caption.js";
import { showMoments, withdrawMoments } from "./moment.js";
import { cue } from "./motion.js";
import { keepOf, withdrawn } from "./news.js";
import { nameKey, readOptions } from "./options.js";
import { platesOf } from "./plates.js";
import { sound } from "./sound.js";
import { following } from "./subject.js";
import { unpinned } from "./unpinned.js";

const options = readOptions(location.search);
const root = document.documentElement;
const subjectOf = following(options.only);
const visits = unpinned(() => showPlates(platesOf(chosen, chosen, [], options, visits), () => true));
let drawn = null;
let chosen = null;

Object.assign(root.dataset, { theme: options.theme, corner: options.corner, show: options.show, layout: options.layout });
root.toggleAttribute("data-calm", !options.motion);
root.style.setProperty("--scale", options.scale);

/** First takes down whatever is no longer true, and then tells the news. */
function draw(board, events, frame) {
  // After a new connection, anything said before may have been taken back unheard.
  const keep = events.length ? keepOf(events) : -1;
  const before = drawn ?? board;
  const gone = withdrawn(before, board);
  const stands = ({ version, name }) => version <= keep && !gone.has(name);
  // A sentence may mention a countdown that its event does not name.
  withdrawCaption((event) => stands(event) && !gone.size);
  withdrawMoments(stands);

  const earlier = chosen;
  chosen = choose(frame);
  const named = new Set([...chosen.countdowns, ...(earlier?.countdowns ?? [])].map(({ name }) => name));
  const everyOne = options.countdowns && !options.only && !options.group;
  const news = events.filter((event) => ("name" in event ? everyOne || named.has(event.name) : options.pools));
  cue(events);
  visits.hear(chosen.countdowns, events);
  showPlates(platesOf(chosen, earlier ?? chosen, events, options, visits), stands);
  recount();
  if (options.captions) showCaption(events, options.hold);
  if (options.moments) showMoments(news);
  if (options.sound) sound(news, before, board);
  drawn = board;
  root.dataset.version = board.version;
}

/** The board with only the countdowns that the link asks for. */
function choose(frame) {
  const only = options.only && subjectOf(frame);
  const countdowns = frame.board.countdowns
    .filter(({ name }) => options.countdowns && (!only || nameKey(name) === only))
    .filter(({ group }) => !options.group || nameKey(group ?? "") === options.group)
    .map((countdown) => (options.unpinned ? { ...countdown, pinned: true } : countdown));
  return { ...frame.board, countdowns };
}

follow(tableOfPage(), {
  // As a viewer, the page is sent the public board whatever its token, so no link can put the GM's on air.
  query: { as: "viewer", ...(options.grace && { grace: options.grace }) },
  token: new URLSearchParams(location.hash.slice(1)).get("token"),
  onBoard: (board, events, frame) => "seq" in board || draw(board, events, frame),
  // While the service is away, the audience keeps the last picture and sees no error.
  onStatus: (status) => (root.dataset.link = status),
});
