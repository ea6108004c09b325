// Undo and redo name what they will reverse, and send `expect`, so that they never reverse anything else.
// While a press waits, that press is the last thing done, so Undo drops it.

import { $, set, titled } from "../shared/dom.js";
import { settle } from "../shared/intent.js";

/** What Undo and Redo will reverse once the undos and redos that wait have landed. */
function stacksOnceSent({ seq, undo, redo, named_ahead: named }, waiting) {
  const stack = (names, further) => [...names, ...(names.length < named ? [] : waiting.map(() => further))];
  const stacks = { undo: stack(undo, "An earlier move"), redo: stack(redo, "A later move") };
  for (const { command, sent } of waiting) {
    if (sent && command.expect < seq) continue; // It has landed, and only its answer is still to come.
    const [from, to] = command.do === "undo" ? [stacks.undo, stacks.redo] : [stacks.redo, stacks.undo];
    if (command.do in stacks) to.unshift(...from.splice(0, 1));
  }
  return stacks;
}

export function undoAndRedo(outbox) {
  let [controls, waiting] = [null, []];
  const droppable = () => waiting.findLast(({ command, exact }) => exact || command.expect === undefined);

  function draw() {
    const [last, { undo, redo }] = [droppable(), stacksOnceSent(controls, waiting)];
    const subjects = { undo: last ? `Drop ${last.label}` : undo[0], redo: last ? undefined : redo[0] };
    for (const [verb, subject] of Object.entries(subjects)) {
      const [words, text] = [$(`#${verb} small`), subject ?? `Nothing to ${verb}`];
      if (words.textContent !== text) words.textContent = text;
      set($(`#${verb}`), { title: subject, "aria-disabled": !subject && !waiting.length });
    }
  }

  for (const verb of ["undo", "redo"]) {
    const button = $(`#${verb}`);
    button.onclick = () => {
      if (!controls) return;
      if (verb === "undo" && droppable()) return outbox.drop(droppable());
      outbox.press({ command: { do: verb, expect: controls.seq }, label: titled(verb) }, button);
    };
  }

  outbox.watch((now) => {
    waiting = now;
    if (controls) draw();
  });

  return {
    show(latest) {
      // Someone else's press has become what Undo would take back, and the GM has not yet read that.
      if (controls && latest.seq !== controls.seq && !outbox.mayOwn(latest.seq)) settle($("#undo"));
      controls = latest;
      draw();
    },
  };
}
