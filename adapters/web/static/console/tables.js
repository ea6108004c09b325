// Going to another table, making a new one, and renaming or deleting this one.

import { openDialog } from "../shared/dialog.js";
import { $, el } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { beside, refuse } from "../shared/refusal.js";

const RULE = "A table's name goes into its links, so it is made of up to 64 of a to z, digits, - and _.";

export function tableSwitcher(api) {
  const button = $("#tables");
  button.textContent = api.table;
  button.setAttribute("aria-label", `Table: ${api.table}`);

  button.onclick = async () => {
    const answer = await beside(button, api.get("/api/tables"));
    if (!answer) return;
    const tables = [...new Set([...answer.tables, ...unplayed(answer.tables), api.table])].sort();
    const link = (table) => el("a", { href: `/console/${table}`, "aria-current": table === api.table }, table);
    const carry = el("input", { type: "checkbox" });
    const played = answer.tables.includes(api.table);
    const next = (label, open) => el("button", { type: "button", onclick: () => (dialog.close(), open()) }, label);
    const create = async (table, field) => {
      if (carry.checked && !(await beside(field, api.post("carry-over", { table })))) return;
      keep("new-tables", [...unplayed(answer.tables), table].join(" "));
      location.assign(`/console/${table}`);
    };
    const dialog = openDialog(
      "Tables",
      el("div.tables", {}, tables.map(link)),
      ...nameForm({ label: "New table", placeholder: "A new table", verb: "Open", taken: tables }, create),
      el("label.flag", { hidden: !played }, carry, "Start it with the preparation of this table"),
      el(
        "div.tables",
        {},
        played && next("Rename this table…", () => renaming(api, tables)),
        (played || tables.length > 1) && next("Delete this table…", () => deleting(api, tables)),
      ),
    );
  };
}

function renaming(api, tables) {
  const rename = async (table, field) => {
    if (await beside(field, api.post("rename", { table }))) leave(api.table, table);
  };
  openDialog(
    `Rename ${api.table}`,
    el("p", {}, "Its seats and settings go with it. The overlay's link and each seat's will need the new name."),
    ...nameForm({ label: "New name", placeholder: "Its new name", verb: "Rename", taken: tables }, rename),
  );
}

function deleting(api, tables) {
  const name = el("input", { type: "text", "aria-label": "The table's name", required: true, autocapitalize: "none" });
  const deletion = () =>
    api.post("delete", { table: api.table }).catch((refusal) => {
      if (refusal.code === "unknown_name") return {}; // Only this browser knew of it.
      throw refusal;
    });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (slug(name.value) !== api.table) return refuse(name, `Type ${api.table} to delete it.`);
    if (await beside(name, deletion())) leave(api.table, tables.find((table) => table !== api.table) ?? "main");
  };
  openDialog(
    `Delete ${api.table}`,
    el("p", {}, "Its log, seats and settings go. A backup is made first, so ", el("code", {}, "doomclock restore"), " can bring it back."),
    el("form.row", { onsubmit }, name, el("button", {}, "Delete")),
    el("p.help", {}, `Type ${api.table} to confirm.`),
  );
}

/** A field for a name that is not `taken`, and its help. `act` is given the name as it will be stored. */
function nameForm({ label, placeholder, verb, taken }, act) {
  const name = el("input", { type: "text", "aria-label": label, placeholder, required: true });
  const help = el("p.help", {}, RULE);
  const fault = (table) => (!table ? RULE : taken.includes(table) && `There is already a table called ${table}.`);
  name.oninput = () => (help.textContent = fault(slug(name.value)) || `It will be called ${slug(name.value)}.`);
  const onsubmit = (event) => {
    event.preventDefault();
    if (name.getAttribute("aria-busy") === "true") return;
    const table = slug(name.value);
    if (fault(table)) refuse(name, fault(table));
    else act(table, name);
  };
  return [el("form.row", { onsubmit }, name, el("button.primary", {}, verb)), help];
}

/** The tables that were made in this browser. The service lists one only once it has been played at. */
function unplayed(played) {
  return kept("new-tables").split(" ").filter((table) => table && !played.includes(table));
}

function leave(gone, next) {
  keep("new-tables", unplayed([gone]).join(" "));
  location.assign(`/console/${next}`);
}

/** "Friday Game" gives "friday-game", and "Zoë's" gives "zoes". A name that would lose a letter gives none. */
function slug(typed) {
  const plain = typed.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  const name = plain.split(/(?:(?![-_])[\s\p{P}])+/u).filter(Boolean).join("-");
  return /^[\w-]{1,64}$/.test(name) ? name : "";
}
