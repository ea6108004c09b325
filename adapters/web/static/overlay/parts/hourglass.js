// An hourglass whose sand has run as far as a countdown has.

import { drawing, svg } from "../dom.js";

const GLASS = "M-25 -39H25C27 -14 5 -9 4 0C5 9 27 14 25 39H-25C-27 14 -5 9 -4 0C-5 -9 -27 -14 -25 -39Z";

export function hourglass() {
  const element = drawing(
    "hourglass",
    svg("path", { class: "glass", d: GLASS }),
    svg("path", { class: "sand above", d: "M-21 -31H21C18 -14 3 -10 0 0C-3 -10 -18 -14 -21 -31Z" }),
    svg("path", { class: "sand stream", d: "M-1 -2H1V38H-1Z" }),
    svg("path", { class: "sand below", d: "M-23 38Q-21 20 0 9Q21 20 23 38Z" }),
    svg("path", { class: "gloss", d: GLASS }),
    svg("path", { class: "frame", d: "M-34 -47H34L30 -39H-30ZM-34 47H34L30 39H-30Z" }),
  );
  return { element, show: (value, most) => element.style.setProperty("--full", value / most) };
}
