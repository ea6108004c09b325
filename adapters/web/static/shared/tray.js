// Buttons that each add an item to one command's list, such as the dice of a roll. Nothing is played until it is sent.

/** @import { Control } from "./types.js" */

/**
 * Gives `controls`, which turns a drawer's controls into those to show, and `take`, which says whether a press was the
 * tray's own. `redraw` is called when the tray changes.
 * @param {() => void} redraw
 */
export function tray(redraw) {
  /** @type {Control[]} */
  let added = [];

  /** @param {Control[]} given @returns {Control[]} */
  function controls(given) {
    const first = given.find(({ adds }) => adds);
    if (!first?.adds) return given;
    if (first.legal === false) added = [];
    const [verb, field] = [first.command.do, first.adds];
    const items = added.flatMap(({ command }) => command[field]);
    const send = { label: "Report it", does: added.map(({ label }) => label).join(", "), slot: "send" };
    const shown = given.map((control) => {
      const count = added.filter(({ label }) => label === control.label).length;
      if (control.adds) return count ? { ...control, does: `${count} in this roll`, chosen: true } : control;
      if (control.command.do !== verb || control.asks) return control;
      // The button for an empty list sends the full one.
      return items.length ? { ...send, command: { ...control.command, [field]: items }, chosen: true } : { ...control, slot: "send" };
    });
    return items.length ? [...shown, { label: "Start again", command: { do: "" }, asks: true }] : shown;
  }

  /** @param {Control} control */
  function take(control) {
    const own = Boolean(control.adds) || !control.command.do;
    added = control.adds ? [...added, control] : [];
    redraw();
    return own;
  }

  return { controls, take };
}
