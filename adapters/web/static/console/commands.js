// Every command there is, each a press away from its form.

import { openDialog } from "../shared/dialog.js";
import { $, el, prose, titled } from "../shared/dom.js";

export function allCommands(catalogue, desk) {
  const sorted = [...catalogue].sort((one, other) => one.verb.localeCompare(other.verb));

  $("#commands").onclick = () => {
    const entry = (spec) => {
      const onclick = () => {
        dialog.close();
        desk.ask({ do: spec.do });
      };
      const words = [el("b", {}, titled(spec.verb)), el("small", {}, prose(spec.summary))];
      return el("button", { type: "button", "aria-label": titled(spec.verb), onclick }, words);
    };
    const entries = sorted.map(entry);
    const search = el("input", { type: "text", "aria-label": "Find a command", placeholder: "Find a command" });
    search.oninput = () => {
      for (const each of entries) each.hidden = !each.textContent.toLowerCase().includes(search.value.toLowerCase());
    };
    const dialog = openDialog("All commands", search, el("div.catalogue", {}, entries));
  };
}
