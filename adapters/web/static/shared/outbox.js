// Presses go out in order. Each has an id, and is sent again with it until it is answered, so it lands exactly once.

import { Refusal } from "./api.js";
import { pause } from "./refresh.js";

const LONGEST_WAIT = 2000;

// crypto.randomUUID is missing on a phone that reaches the service by plain http.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/** `onHeld(count, why)` hears how many presses wait behind a fault, and 0 when they are through. */
export function outbox(api, onHeld) {
  const waiting = new Set();
  let last = Promise.resolve();
  let fault = null;
  const report = () => onHeld(fault ? waiting.size : 0, fault?.message);

  async function deliver(letter) {
    for (let wait = 250; waiting.has(letter); wait = Math.min(wait * 2, LONGEST_WAIT)) {
      try {
        return await api.post("commands", letter);
      } catch (refusal) {
        if (refusal.code !== "unavailable") throw refusal;
        fault = refusal;
        report();
        await pause(wait);
      }
    }
    throw new Refusal({ code: "unavailable", message: "No longer being sent. The board shows whether it landed." });
  }

  addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());

  return {
    isHeld: () => fault !== null,
    send(command) {
      const letter = { id: newId(), ...command };
      waiting.add(letter);
      report();
      const reply = last.then(() => deliver(letter)).finally(() => {
        waiting.delete(letter);
        fault = null;
        report();
      });
      last = reply.catch(() => {});
      return reply;
    },
    giveUp() {
      waiting.clear();
      report();
    },
  };
}
