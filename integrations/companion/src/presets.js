// Ready-made keys, made from the buttons that the service offers this link. The module knows no game's rules.

import { ask } from "./connection.js";
import { variableId } from "./variables.js";

/** @import { CompanionPresetDefinition, CompanionPresetSection } from "@companion-module/base" */
/** @import { Frame, Link } from "./connection.js" */
/**
 * @typedef {{ label: string, command: object | string, group?: string, asks?: boolean, adds?: string }} Control
 * @typedef {{ name: string, controls?: Control[], meters?: { label: string }[] }} Panel
 * @typedef {{ parts: Panel[], countdowns: Panel[] }} Panels
 */

export const COLOURS = { text: 0xffffff, key: 0x1b1b24, ended: 0x7a1020, refused: 0xc42020, offline: 0x555555 };

/**
 * The panels that a link's own page would show.
 * @param {Link} link
 * @returns {Promise<Panels>}
 */
export async function panelsFor(link) {
  const role = link.token.match(/^(?:(\w+)-)?[0-9a-f]{32}$/);
  switch (role && (role[1] ?? "player")) {
    case "viewer":
      return { parts: [], countdowns: [] };
    case "crew":
      return ask(link, "crew/controls");
    case "button": {
      const /** @type {string[]} */ lines = (await ask(link, "buttons")).buttons;
      return { parts: [{ name: "Buttons", controls: lines.map((line) => ({ label: line, command: line })) }], countdowns: [] };
    }
    case "player":
      return ask(link, "seat/controls").then(
        ({ yours }) => ({ parts: yours, countdowns: [] }),
        () => gmPanels(link), // A GM may have chosen a token that looks like a player's.
      );
    default:
      return gmPanels(link);
  }
}

/** @param {Link} link */
async function gmPanels(link) {
  const { parts, countdowns } = await ask(link, "controls");
  const controls = ["undo", "redo"].map((line) => ({ label: line.toUpperCase(), command: line }));
  return { parts: [{ name: "Slips", controls }, ...parts], countdowns };
}

/**
 * Only public countdowns get keys, since a deck is often in shot.
 * @param {string} label the connection's, by which a key names its variables
 * @param {Frame} frame
 * @param {Panels} panels
 */
export function presetsFor(label, { board, values }, { parts, countdowns }) {
  const /** @type {CompanionPresetSection[]} */ sections = [];
  const /** @type {Record<string, CompanionPresetDefinition>} */ presets = {};
  const variable = (/** @type {string} */ key) => `$(${label}:${variableId(key)})`;

  /**
   * @param {string} name
   * @param {CompanionPresetDefinition[]} keys
   */
  function section(name, keys) {
    const id = `section-${sections.length}`;
    keys.forEach((each, index) => (presets[`${id}-${index}`] = each));
    if (keys.length) sections.push({ id, name, definitions: keys.map((_, index) => `${id}-${index}`) });
  }

  const keys = Object.keys(values);
  const pools = keys.filter((each) => typeof values[each] === "number" && !each.includes("."));
  section("Pools", pools.map((pool) => key(`${pool.toUpperCase()}\n${variable(pool)}`)));

  // The values come in the order of the board, and each countdown has one that ends in ".status".
  const prefixes = keys.filter((each) => each.endsWith(".status")).map((each) => each.slice(0, -"status".length));
  board.countdowns.forEach(({ name }, index) => {
    const meters = keys.filter((each) => each.startsWith(prefixes[index]) && !each.endsWith(".status"));
    const status = `${prefixes[index]}status`;
    const reading = (meters.length ? meters : [status]).map(variable).join(" / ");
    const presses = pressable(countdowns.find((panel) => panel.name === name));
    const shown = key(`${plain(name)}\n${reading}`);
    const options = { key: variableId(status), comparison: "is", value: "running" };
    shown.feedbacks.unshift({ feedbackId: "compare", options, isInverted: true, style: { bgcolor: COLOURS.ended } });
    section(name, [shown, ...presses.map((each) => key(`${plain(name)} ${reading}\n${plain(each.label)}`, each.command))]);
  });

  for (const panel of parts) section(panel.name, pressable(panel).map((each) => key(plain(each.label), each.command)));
  return { sections, presets };
}

/**
 * The buttons that are pressed all night, and need nothing typed.
 * @param {Panel | undefined} panel
 */
function pressable(panel) {
  return (panel?.controls ?? []).filter(({ group, asks, adds }) => !(group || asks || adds));
}

/**
 * A name is text, even if it looks like one of Companion's variables.
 * @param {string} text
 */
function plain(text) {
  return text.replaceAll("$(", "$ (");
}

/**
 * @param {string} text
 * @param {object | string} [command]
 * @returns {CompanionPresetDefinition}
 */
function key(text, command) {
  const line = typeof command === "object" ? JSON.stringify(command).replaceAll("$", "\\u0024") : command;
  return {
    type: "simple",
    name: text.replace(/\$\(.*?\)|\//g, "").replace(/\s+/g, " ").trim(),
    style: { text, size: "14", color: COLOURS.text, bgcolor: COLOURS.key },
    steps: [{ down: line ? [{ actionId: "play", options: { line } }] : [], up: [] }],
    feedbacks: [
      { feedbackId: "refused", options: {}, style: { bgcolor: COLOURS.refused } },
      { feedbackId: "offline", options: {}, style: { bgcolor: COLOURS.offline } },
    ],
  };
}
