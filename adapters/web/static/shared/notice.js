// One line that is always in sight: the latest event, or else why the page cannot be trusted just now.

import { el, set } from "./dom.js";

export function noticeLine(node) {
  const now = { latest: "Live. The latest event is told here.", offline: false, fault: "", held: 0 };
  const words = el("span", { role: "status" });
  const giveUp = el("button", { type: "button", hidden: true }, "Stop trying");
  node.append(words, giveUp);

  function change(changes) {
    const { latest, offline, fault, held, why } = Object.assign(now, changes);
    const trouble = offline ? "Offline. Reconnecting…" : held ? why : fault;
    const waiting = held ? `${held} ${held === 1 ? "press is" : "presses are"} waiting. ` : "";
    const text = waiting + (trouble || latest);
    if (words.textContent !== text) words.textContent = words.title = text;
    giveUp.hidden = !held;
    set(node, { "data-trouble": Boolean(trouble) });
  }

  return {
    tell: (events) => events.length && change({ latest: events.map((event) => event.text).join(" ") }),
    status: (status) => change({ offline: status !== "live" }),
    fault: (fault) => change({ fault }),
    held(held, why, stop) {
      giveUp.onclick = stop;
      change({ held, why });
    },
  };
}
