// Who acts next. The choice lasts for one accepted press, so that no later one is put in the wrong name on air.

import { $, el, keyedList, set } from "../shared/dom.js";

export function who() {
  let players = [];
  let chosen = null;
  const showPlayers = keyedList($("#who div"), ({ name }) => name, ({ name }) => {
    const node = el("button", { type: "button", onclick: () => choose(chosen === name ? null : name) }, name);
    return { node, update: ({ pressed }) => set(node, { "aria-pressed": String(pressed) }) };
  });

  function choose(name) {
    chosen = players.includes(name) ? name : null;
    showPlayers(players.map((name) => ({ name, pressed: name === chosen })));
  }

  return {
    show(controls) {
      players = controls.players;
      $("#who").hidden = !players.length;
      choose(chosen);
    },
    async sign(command, send) {
      const by = chosen;
      choose(null);
      const reply = await send(by ? { by, ...command } : command);
      if (!reply && !chosen) choose(by);
      return reply;
    },
  };
}
