// The service's time, by which every timer counts down. A device's own clock may be minutes out, so it is never read.

let offset = 0;

/** @param {string} now The `now` of a frame or an answer that has just arrived. */
export function setServiceTime(now) {
  offset = Date.parse(now) - performance.now();
}

/** Milliseconds since the epoch. */
export const serviceTime = () => offset + performance.now();
