// Handing a player a seat, and taking it back.

import { openDialog } from "../shared/dialog.js";
import { $, el, keyedList } from "../shared/dom.js";
import { refresher } from "../shared/refresh.js";
import { beside } from "../shared/refusal.js";
import { copyable } from "./copy.js";

const LOOPBACK = /^(127\.[\d.]+|localhost|\[::1\])$/;

export function seats(api) {
  let [players, seated] = [[], []];
  const showRows = keyedList($("#seats ul"), JSON.stringify, row);
  const redraw = () => showRows([...new Set([...players, ...seated])].map((name) => [name, seated.includes(name)]));

  const refresh = refresher(async () => {
    const answer = await api.get("seats");
    $("#loopback").hidden = !LOOPBACK.test(new URL(answer.share).hostname);
    seated = answer.seats;
    redraw();
  });

  function row([name, isSeated]) {
    const button = (label, act) => {
      const node = el("button", { type: "button", "aria-label": `${label}: ${name}` }, label);
      node.onclick = () => act(name, node);
      return node;
    };
    const buttons = isSeated ? [button("New link", grant), button("Revoke", revoke)] : [button("Give a seat", grant)];
    return { node: el("li.row", {}, el("b", {}, name), buttons) };
  }

  async function grant(name, control) {
    const seat = await beside(control, api.post("seats", { name }));
    if (!seat) return false;
    refresh();
    openDialog(
      `${seat.name}'s seat`,
      !$("#loopback").hidden && el("p.warning", {}, ...$("#loopback").cloneNode(true).childNodes),
      el("img.qr", { src: seat.qr, alt: `QR code of ${seat.name}'s link` }),
      copyable("Seat link", seat.link).node,
      el("p.help", {}, "Keep it off the stream: whoever has it plays as them. Any link they had before is now dead."),
    );
    return true;
  }

  async function revoke(name, control) {
    await beside(control, api.post("seats/revoke", { name }));
    refresh();
  }

  $("#seats form").onsubmit = async (event) => {
    event.preventDefault();
    const [name, button] = event.target.elements;
    if (await grant(name.value, button)) name.value = "";
  };
  $("nav [value=seats]").addEventListener("click", refresh);

  return {
    show(controls) {
      players = controls.players;
      redraw();
    },
  };
}
