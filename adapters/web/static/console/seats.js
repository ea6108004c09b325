// Handing out seats, each with its role, and taking them back.

import { openDialog } from "../shared/dialog.js";
import { $, el, keyedList } from "../shared/dom.js";
import { refresher } from "../shared/refresh.js";
import { beside, refuse } from "../shared/refusal.js";
import { copyable } from "./copy.js";
import { farAway } from "./far-away.js";
import { sameName } from "./people.js";
import { seatButtons } from "./seat-buttons.js";

const LOOPBACK = /^(127\.[\d.]+|localhost|\[::1\])$/;
const ROLES = {
  player: {
    label: "Player",
    about: "A player sees the public board, and presses what is theirs, from their own phone.",
    risk: "plays as them",
  },
  crew: {
    label: "Crew",
    about: "The crew moves every public countdown and the pools, and sees no secret. It suits a shared screen.",
    risk: "can move everything that is public",
  },
  gm: {
    label: "GM",
    about: "Another GM sees every secret at this table, and can do everything here but give seats.",
    risk: "sees every secret at this table",
  },
  viewer: {
    label: "Viewer",
    about: "A viewer sees the overlay and plays nothing. It suits a friend far away, or an OBS on their computer.",
    risk: "can watch this table",
  },
  button: {
    label: "Buttons",
    about: "A button seat plays exactly the lines that you give it. It suits a guest, a chat bot or a Stream Deck.",
    risk: "can press these buttons",
  },
};

export function seats(api, roster) {
  let [people, rows] = [[], []];
  const [form, help] = [$("#seats form"), $("#seats > .help")];
  const [input, give] = [form.querySelector("input"), form.querySelector("button")];
  const choices = Object.entries(ROLES).map(([role, { label }]) => new Option(label, role));
  const [keys, far] = [seatButtons(), farAway(api, () => refresh())];
  let given = {};
  const explain = () => {
    help.textContent = ROLES[choice.value].about;
    keys.node.hidden = choice.value !== "button";
  };
  const choice = el("select", { "aria-label": "Role", onchange: explain }, choices);
  const showRows = keyedList($("#seats ul"), JSON.stringify, row);
  input.after(choice);
  form.after(help, keys.node);
  $("#seats").append(far.node);
  explain();

  const refresh = refresher(async () => {
    const { roles, share, share_address: address, buttons, may_give: mayGive } = await api.get("seats");
    given = buttons;
    const held = Object.entries(roles);
    const roleOf = (name) => held.find(([holder]) => sameName(holder, name))?.[1];
    const others = held.filter(([holder]) => !people.some(({ name }) => sameName(holder, name)));
    const everyone = [...people.map(({ name }) => [name, roleOf(name)]), ...others];
    rows = everyone.map(([name, role]) => ({ name, role, mayGive }));
    $("#loopback").hidden = !mayGive || !LOOPBACK.test(new URL(share).hostname);
    form.hidden = !mayGive;
    if (!mayGive) help.textContent = "Only the GM who runs the service can give or revoke a seat.";
    showRows(rows.filter(({ role }) => role || mayGive));
    await far.show(address, mayGive);
  });

  roster.watch((answer) => {
    people = answer.people;
    refresh();
  });

  function row({ name, role, mayGive }) {
    const button = (label, act) => {
      const node = el("button", { type: "button", "aria-label": `${label}: ${name}` }, label);
      node.onclick = () => act(name, node, role ?? "player");
      return node;
    };
    const buttons = role ? [button("New link", grant), button("Revoke", revoke)] : [button("Give a seat", grant)];
    const held = role && el("small", {}, ROLES[role].label);
    return { node: el("li.row", {}, el("b", { dir: "auto" }, name), held, mayGive && buttons) };
  }

  async function grant(name, control, role, buttons = given[name]) {
    const seat = await beside(control, api.post("seats", { name, role, ...(role === "button" && buttons) }));
    if (!seat) return false;
    roster.refresh();
    openDialog(
      `${seat.name}'s ${role === "player" ? "seat" : `seat, as ${{ gm: "a GM", viewer: "a viewer", button: "buttons" }[role] ?? "crew"}`}`,
      !$("#loopback").hidden && el("p.warning", {}, ...$("#loopback").cloneNode(true).childNodes),
      el("img.qr", { src: seat.qr, alt: `QR code of ${seat.name}'s link` }),
      copyable("Seat link", seat.link).node,
      el("p.help", {}, `Keep it off the stream: whoever has it ${ROLES[role].risk}. Any link they had before is dead.`),
    );
    return true;
  }

  async function revoke(name, control) {
    await beside(control, api.post("seats/revoke", { name }));
    roster.refresh();
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    const known = rows.find(({ name }) => sameName(name, input.value));
    if (known?.role === choice.value && known.role !== "button") return refuse(input, `${known.name} has a seat. Press New link to replace it.`);
    if (!(await grant(known?.name ?? input.value, give, choice.value, keys.read()))) return;
    form.reset(); // The next person must not become a GM by an oversight.
    explain();
  };
  $("nav [value=seats]").addEventListener("click", roster.refresh);
}
