// Going to another table. A table that nobody has played at yet is simply empty.

import { openDialog } from "../shared/dialog.js";
import { $, el } from "../shared/dom.js";
import { beside } from "../shared/refusal.js";

export function tableSwitcher(api) {
  const button = $("#tables");
  button.textContent = api.table;
  button.setAttribute("aria-label", `Table: ${api.table}`);

  button.onclick = async () => {
    const answer = await beside(button, api.get("/api/tables"));
    if (!answer) return;
    const link = (table) => el("a", { href: `/console/${table}`, "aria-current": table === api.table }, table);
    const name = el("input", { type: "text", "aria-label": "New table", required: true, pattern: "[\\w\\-]{1,64}" });
    name.placeholder = name.title = "A new table: a-z, 0-9, - and _";
    const onsubmit = (event) => {
      event.preventDefault();
      location.assign(`/console/${name.value.toLowerCase()}`);
    };
    openDialog(
      "Tables",
      el("div.tables", {}, answer.tables.map(link)),
      el("form.row", { onsubmit }, name, el("button.primary", {}, "Open")),
    );
  };
}
