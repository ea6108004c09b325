// What every countdown's plate shares: its name, a line of detail, its status unless it is running, and a mark
// on a roll that was typed in.

import { cssColour } from "../../shared/colours.js";
import { html, write } from "../dom.js";
import { pop } from "../motion.js";
import { joined } from "../parts/words.js";

/** A kind's art is an `emblem`, perhaps a `gauge` and an `aside`, and a `show` that may return a line of detail. */
export function framed(kind, { emblem, gauge = "", aside = "", show }) {
  const name = html("h2", { dir: "auto" });
  const detail = html("p", { class: "detail", dir: "auto" });
  const status = html("p", { class: "status", dir: "auto" });
  const physical = html("p", { class: "physical" });
  const element = html(
    "article",
    { class: "plate countdown", "data-kind": kind },
    html("div", { class: "emblem" }, emblem),
    html("div", { class: "middle" }, name, gauge, detail, status),
    aside,
    physical,
  );

  return {
    element,
    show(countdown, events) {
      if (countdown.status !== element.dataset.status) pop(status);
      Object.assign(element.dataset, { name: countdown.name, status: countdown.status });
      element.style.setProperty("--tint", cssColour(countdown.colour));
      element.toggleAttribute("data-colour", Boolean(countdown.colour));
      write(name, countdown.name);
      write(detail, joined(countdown.owner !== countdown.name && countdown.owner, show(countdown, events)));
      physical.textContent = events.some((event) => event.physical) ? "Physical dice" : "";
      status.textContent = countdown.status === "running" ? "" : countdown.status;
    },
  };
}
