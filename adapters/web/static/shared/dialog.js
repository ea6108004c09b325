// A modal dialog. Updates to the board never touch one, so what is typed in it is safe.

import { el } from "./dom.js";

export function openDialog(title, ...content) {
  const close = el("button.close", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  const dialog = el("dialog", { "aria-label": title }, el("header", {}, el("h2", {}, title), close), ...content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("form input[type=text]:not([readonly])")?.focus();
  return dialog;
}
