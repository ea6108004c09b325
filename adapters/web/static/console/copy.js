// A value with a button that copies it.

import { el } from "../shared/dom.js";

export function copyable(label, value = "") {
  const input = el("input", { type: "text", readonly: true, "aria-label": label, value });
  input.onfocus = () => input.select();
  const button = el("button.primary", { type: "button", onblur: () => (button.textContent = "Copy") }, "Copy");

  button.onclick = async () => {
    input.select();
    // navigator.clipboard is missing on plain http, where the old way still works.
    const written = navigator.clipboard?.writeText(input.value).then(() => true, () => false);
    const copied = (await written) || document.execCommand("copy");
    if (copied) button.focus();
    button.textContent = copied ? "Copied" : "Copy by hand";
  };

  return { node: el("div.row", {}, input, button), input };
}
