// Undo and redo name what they will reverse, and send `expect`, so that they never reverse anything else.

import { $, set } from "../shared/dom.js";

export function undoAndRedo(send) {
  return {
    show(controls) {
      for (const verb of ["undo", "redo"]) {
        const [button, subject] = [$(`#${verb}`), controls[verb]];
        button.querySelector("small").textContent = subject ?? `Nothing to ${verb}`;
        set(button, {
          title: subject,
          "aria-disabled": !subject,
          onclick: () => subject && send({ do: verb, expect: controls.seq }, button),
        });
      }
    },
  };
}
