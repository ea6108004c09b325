// Who did what, newest first, as it now stands. A line can be mended, or opened to see the board as it stood then.

import { $, el, keyedList, prose, set } from "../shared/dom.js";
import { refresher } from "../shared/refresh.js";
import { beside } from "../shared/refusal.js";
import { standing } from "./mending.js";
import { showMoment } from "./moment.js";

export function timeline(api, mend) {
  const pages = []; // Where each older page that has been turned to ends.
  const showLines = keyedList($("#timeline ol"), ({ seq }) => seq, row);

  const refresh = refresher(async () => {
    const { lines } = await api.get("timeline", pages.length ? { before: pages.at(-1) } : {});
    showLines(lines);
    $("#timeline .help").hidden = lines.length > 0;
    set($("#newer"), { hidden: !pages.length, onclick: () => turn(pages.pop()) });
    set($("#older"), { hidden: !(lines.at(-1)?.seq > 1), onclick: () => turn(pages.push(lines.at(-1).seq)) });
  });
  const turn = () => refresh().then(() => $("aside").scrollTo(0, 0));

  function row({ seq, at }) {
    const day = new Date(at).toDateString() !== new Date().toDateString() && { day: "numeric", month: "short" };
    const time = new Date(at).toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit" });
    const [button, mends] = [el("button.line", { type: "button" }), el("div.mends")];
    const node = el("li", { "data-seq": seq }, button, mends);

    function update(line) {
      const { text, by } = standing(line);
      const facts = [`#${seq}`, time, by, line.seat && `pressed by ${line.seat}`, line.clock && "by the clock"].filter(Boolean).join(" · ");
      button.replaceChildren(el("span", {}, prose(text)), el("small", {}, facts, marksOf(line)));
      if (text !== line.text) button.lastChild.before(el("s", {}, prose(line.text)));
      button.onclick = () => open(line, button);
      mends.replaceChildren(...mend.buttons(line));
      set(node, { "data-undone": line.undone });
    }

    return { node, update };
  }

  async function open(line, button) {
    const then = await beside(button, api.get("preview", { at: line.seq }));
    if (then) showMoment(line, then, mend);
  }

  return { show: refresh };
}

function marksOf({ public: aired, undone, struck, amended, now, events }) {
  return [
    !aired && el("em.secret", {}, "GM only"),
    undone && el("em", {}, struck ? "struck" : "undone"),
    now && el("em.amended", {}, amended ? "corrected" : "follows a correction"),
    !now && events.some(({ type }) => type === "piece_refused") && el("em", {}, "set piece refused"),
  ].filter(Boolean);
}
