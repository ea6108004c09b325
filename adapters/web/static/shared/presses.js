// From a press on a control to its reply, or to its refusal in words beside that control.

import { set } from "./dom.js";
import { outbox } from "./outbox.js";
import { beside, refuse } from "./refusal.js";

/** Gives `press(command, control)`, which resolves to the reply, or to null if there is none. */
export function presses(api, notice, onReply) {
  const post = outbox(api, (count, why) => notice.held(count, why, () => post.giveUp()));

  return async function press(command, control) {
    // Three quick presses are three points. But a GM who presses again because nothing happened means one.
    if (post.isHeld() && control.hasAttribute("aria-busy")) {
      refuse(control, "That press is waiting, and is sent as soon as the service answers.");
      return null;
    }
    set(control, { "aria-busy": true });
    const reply = await beside(control, post.send(command));
    set(control, { "aria-busy": false });
    if (reply) onReply(reply);
    return reply;
  };
}
