// The parts of the public feed that the overlay reads, as types. schemas/public-board.json has all of it.

/**
 * @typedef {object} Gauge
 * @property {string} label
 * @property {number} value
 * @property {number | null} most
 * @property {number} least
 * @property {string | null} text
 */

/**
 * A veiled one has no kind and no gauges.
 * @typedef {object} Countdown
 * @property {string} name
 * @property {string} status
 * @property {string} [kind]
 * @property {Gauge[]} [gauges]
 * @property {string | null} [stage]
 * @property {string | null} [group]
 * @property {string | null} [colour]
 * @property {boolean} [pinned]
 */

/** @typedef {Countdown & import("../shared/timer-face.js").Timer & { full: number, lap?: number | null }} Timer */

/** @typedef {{ type: string, name?: string, was?: string }} BoardEvent */

export {};
