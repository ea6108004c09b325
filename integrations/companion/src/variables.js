// A table's values, under ids that Companion allows.

/** @import { Values } from "./connection.js" */

/**
 * Companion's ids are ASCII, so any other letter is written as its code.
 * @param {string} key
 */
export function variableId(key) {
  return key.replace(/[^\w.-]/gu, (letter) => `_${letter.codePointAt(0)?.toString(16)}`);
}

/**
 * @param {Values} values
 * @returns {Values}
 */
export function variablesOf(values) {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [variableId(key), value]));
}

/**
 * A timer's reading, such as 1:30, counts as its seconds.
 * @param {unknown} value
 */
function amount(value) {
  const parts = String(value ?? "").trim().split(":");
  return parts.reduce((total, part) => total * 60 + (part ? Number(part) : NaN), 0);
}

/**
 * @param {unknown} value
 * @param {unknown} comparison "is", "at-least" or "at-most"
 * @param {unknown} wanted
 */
export function compares(value, comparison, wanted) {
  if (comparison === "is") return String(value).toLowerCase() === String(wanted).trim().toLowerCase();
  return comparison === "at-least" ? amount(value) >= amount(wanted) : amount(value) <= amount(wanted);
}
