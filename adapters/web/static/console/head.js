// The head of the log, which the GM posts at the end of a game night so that the players can audit it later.

import { openDialog } from "../shared/dialog.js";
import { el, prose } from "../shared/dom.js";
import { copyable } from "./copy.js";

const WHY = "Post it where the players can see it. `doomclock audit --head` then shows that the log was not rewritten.";

export const headOf = (head) => [copyable("Head", head).node, el("p.help", {}, prose(WHY))];

export function showHead(head) {
  openDialog("The head of tonight's log", el("p.hash", {}, head), ...headOf(head));
}
