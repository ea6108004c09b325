// The one way from a control to the log, on every page. `intent.js` decides whether a press was meant, `outbox.js`
// delivers it, and this tells its maker how it stands: beside the control at first, and in the status line after that.

import { set } from "./dom.js";
import { guardPresses } from "./intent.js";
import { outbox } from "./outbox.js";
import { refuse } from "./refusal.js";

const AT_ONCE = 150; // A press that is answered sooner than this would only flicker in the list.
const PROMPTLY = 1500; // For so long a form stays open, in case it is refused.

/** `name` is where the tab keeps what waits. `onReply(reply)` follows every press that lands. */
export function presses(api, name, notice, onReply) {
  const origins = new Map(); // For each press made since the page loaded: its control, and who awaits its outcome.
  const watchers = [];
  let [letters, fault, latest] = [[], "", null];
  const box = outbox(api, name, { onChange, onLanded, onRefused });
  const waiting = () => letters.filter(({ refusal, dropped }) => !refusal && !dropped);

  function onChange(...now) {
    [letters, fault] = now;
    draw();
  }

  function draw() {
    const shown = ({ at, dropped, refusal }) => !dropped && (refusal || fault || Date.now() - at >= AT_ONCE);
    notice.presses(letters.filter(shown), fault, { drop: box.drop, reopen });
    for (const [letter, { control, resolve }] of origins) {
      const count = waiting().filter((each) => origins.get(each)?.control === control).length;
      if (control.hasAttribute("data-counts")) set(control, { "aria-busy": count > 0, "data-waiting": count || null });
      if (fault || !waiting().includes(letter) || Date.now() - waiting()[0].at >= PROMPTLY) resolve({});
      if (!letters.includes(letter)) origins.delete(letter);
    }
    for (const watcher of watchers) watcher(waiting());
  }

  function onLanded(letter, reply) {
    origins.get(letter)?.resolve({ reply });
    onReply(reply);
  }

  function onRefused(letter) {
    const origin = origins.get(letter);
    if (!origin?.awaited || letter !== latest || !origin.attended()) return;
    origin.resolve({ refused: true });
    box.drop(letter);
    refuse(origin.control, letter.refusal, letter.suggestions, origin.playInstead);
  }

  function reopen(letter, control) {
    const { again, playInstead } = origins.get(letter) ?? {};
    if (again) box.drop(letter);
    refuse(again?.() ?? control, letter.refusal, letter.suggestions, playInstead);
  }

  /**
   * Plays a `command`, or a `line` that the service will read. `label` names it for as long as it waits.
   * Resolves soon, to `{ reply }`, to `{ refused: true }` once the cause is shown beside the control, or to `{}` if it
   * is left to the status line. `again()` puts what was typed back for mending, and gives the control that holds it.
   * `playInstead(line)` plays a line that a refusal offers.
   */
  function press({ command = {}, line, label, again, attended, exact, followsRename, playInstead }, control) {
    label = command.by ? `${command.by} · ${label}` : label;
    const letter = box.send({ command: { ...command }, line, exact, followsRename, label });
    const origin = { control, again, playInstead, awaited: true, attended: attended ?? (() => control.checkVisibility?.() ?? true) };
    latest = letter;
    origins.set(letter, origin);
    for (const delay of [AT_ONCE, PROMPTLY]) setTimeout(draw, delay + 10);
    return new Promise((resolve) => {
      origin.resolve = (outcome) => {
        origin.awaited = false;
        resolve(outcome);
      };
    });
  }

  guardPresses();
  return { press, drop: box.drop, mayOwn: box.mayOwn, watch: (watcher) => watchers.push(watcher) };
}
