// In place of the page, when its token is missing or no longer good.

import { $, el } from "./dom.js";

export function showGate(title, ...content) {
  if ($(".gate")) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.classList.add("gated");
  document.body.append(el("section.gate", { role: "alert" }, el("h1", {}, title), ...content));
}
