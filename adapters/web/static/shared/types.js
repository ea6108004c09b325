// The shapes that the pages' modules pass to one another. projections/controls/panel.py defines the first three.

/** @typedef {{ label: string, value: number, most: number | null, least: number, text: string | null }} Meter */

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {Command} command
 * @property {string} [group]
 * @property {string} [refusal]
 * @property {boolean} [legal]
 * @property {boolean} [asks]
 * @property {string} [adds]
 * @property {string} [explained_by]
 */

/**
 * @typedef {object} Panel
 * @property {string} name
 * @property {string} [kind]
 * @property {string} [status] A part of the table has none.
 * @property {string} [visibility]
 * @property {boolean} [ended]
 * @property {Meter[]} [meters]
 * @property {Control[]} [controls]
 * @property {Control[]} [quick]
 * @property {number} [origin]
 * @property {string} [group]
 * @property {string} [colour]
 * @property {boolean} [pinned]
 * @property {string} [memo]
 * @property {string} [owner]
 * @property {string} [every]
 * @property {number} [seconds]
 * @property {string} [until]
 * @property {number} [left]
 */

/** @typedef {{ do: string } & Record<string, any>} Command */

/** @typedef {{ command: Command, label: string, followsRename?: boolean, again?: () => void }} Press */

/** @typedef {(what: Press, control: HTMLElement) => Promise<{ reply?: any, refused?: boolean }>} Send */

/**
 * What a page lets its panels do.
 * @typedef {object} Desk
 * @property {Send} press
 * @property {(command: Command) => void} ask Opens a command's form.
 * @property {(panel: Panel) => void} [open] Opens a countdown's details.
 * @property {Send} [edit] Given on the GM's page alone, where countdowns can be pinned and dragged.
 * @property {string} [explains] The field, `reason` or `description`, for which a panel offers a text box.
 * @property {() => HTMLElement} [odds]
 */

/** @typedef {ReturnType<typeof import("./api.js").tableApi>} Api */

export {};
