// Presses go out one at a time, in order. Each has an id, and is sent again with it until it is answered, so it lands
// exactly once. They are kept in the tab's storage, so a reload loses none.

import { keepInTab, keptInTab } from "./kept.js";
import { pause } from "./refresh.js";

const LONGEST_WAIT = 2000;
const STALE_AFTER = 30 * 60_000; // A tab that is restored next week must not play last week's presses.

// crypto.randomUUID is missing on a phone that reaches the service by plain http.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/**
 * A letter is `{ id, at, label, command }`, with a `line` until the service has read that into the command.
 * One that is `exact` is for the table just as its `expect` says, whoever has played since.
 * It is `sent` once the service may have it, `dropped` if its maker then thought better of it, and has a `refusal`
 * from when it is turned down until it is dropped. `onChange(letters, fault)` hears of every change.
 */
export function outbox(api, name, { onChange, onLanded, onRefused }) {
  let letters = JSON.parse(keptInTab(name) || "[]");
  const own = new Set();
  let [fault, pumping] = ["", false];

  const next = () => letters.find(({ refusal }) => !refusal);
  const write = (fields) => ({ id: newId(), at: Date.now(), ...fields });
  const remove = (letter) => (letters = letters.filter((each) => each !== letter));

  function changed() {
    // `expect` guards against what others do. What this page has played since, its user knows of.
    for (const { command, sent, exact } of letters) while (!sent && !exact && own.has(command.expect + 1)) command.expect++;
    if (!next()) fault = "";
    keepInTab(name, JSON.stringify(letters));
    onChange(letters, fault);
  }

  async function pump() {
    changed();
    if (pumping) return;
    pumping = true;
    for (let letter, wait = 250; (letter = next()); wait = fault ? Math.min(wait * 2, LONGEST_WAIT) : 250) {
      const refusal = await step(letter).then(() => null, (refusal) => refusal);
      fault = refusal?.passing ? refusal.message : "";
      if (refusal && !fault) fail(letter, refusal);
      changed();
      if (fault) await pause(wait);
    }
    pumping = false;
  }

  async function step(letter) {
    const command = { id: letter.id, ...letter.command };
    if (letter.dropped) return takeBack(letter, await api.get("landed", { id: command.id }));
    if (letter.line) {
      const meaning = await api.get("meaning", { line: letter.line });
      return Object.assign(letter, { line: null, command: { ...letter.command, ...meaning.command } });
    }
    letter.sent = true;
    keepInTab(name, JSON.stringify(letters));
    const reply = await api.post("commands", command);
    if (letter.dropped) return takeBack(letter, { landed: true, seq: reply.seq });
    own.add(reply.seq);
    remove(letter);
    for (const { was, name } of reply.events?.filter(({ type }) => type === "renamed") ?? []) followRename(was, name);
    onLanded(letter, reply);
  }

  /** What was pressed on a panel while its rename waited is for that countdown, whatever it has come to be called. */
  function followRename(was, name) {
    for (const { command, followsRename } of letters) if (followsRename && command.name === was) command.name = name;
  }

  /** A request cannot be called back. If a dropped one got through, it is undone by whoever may undo. */
  function takeBack(letter, { landed, seq }) {
    if (!landed) return remove(letter);
    letter.dropped = false;
    if (!seq) return fail(letter, { message: "It had already landed. Ask the GM to undo it." });
    own.add(seq);
    const command = { do: ["undo", "rewind"].includes(letter.command.do) ? "redo" : "undo", expect: seq };
    letters[letters.indexOf(letter)] = write({ label: `Take back ${letter.label}`, command });
  }

  function fail(letter, { message, suggestions }) {
    if (letter.dropped || !letters.includes(letter)) return remove(letter);
    Object.assign(letter, { refusal: message, suggestions });
    onRefused(letter);
  }

  for (const letter of letters.filter(({ at }) => Date.now() - at > STALE_AFTER)) {
    letter.refusal ??= "It had waited too long to be sent unasked. The board shows whether it landed.";
  }
  addEventListener("beforeunload", (event) => next() && event.preventDefault());
  queueMicrotask(pump);

  return {
    /** Whether that record is this page's, or may yet turn out to be. */
    mayOwn: (seq) => own.has(seq) || Boolean(next()?.sent),
    send(fields) {
      const letter = write(fields);
      letters.push(letter);
      queueMicrotask(pump);
      return letter;
    },
    drop(letter) {
      if (letter.sent && !letter.refusal) letter.dropped = true;
      else remove(letter);
      changed();
    },
  };
}
