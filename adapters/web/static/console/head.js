// The head of the log, which the GM posts at the end of a game night so that the players can audit it later.

import { openDialog } from "../shared/dialog.js";
import { $, el, prose } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { copyable } from "./copy.js";

const WHY = "Post it where the players can see it. `doomclock audit --head` then shows that the log was not rewritten.";

const headOf = (table) => [copyable("Head", kept(`head.${table}`)).node, el("p.help", {}, prose(WHY))];

export function showHead(table, head) {
  keep(`head.${table}`, head);
  showLastHead(table);
  openDialog("The head of tonight's log", el("p.hash", {}, head), ...headOf(table));
}

/** Under Export, for a GM who closed the dialog too soon. */
export function showLastHead(table) {
  if (!kept(`head.${table}`)) return;
  $("#last-head").replaceChildren(el("h2", {}, "The last game night's head"), ...headOf(table));
}
