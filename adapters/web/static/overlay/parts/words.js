// Small phrases for the plates.

export function signed(number) {
  return number > 0 ? `+${number}` : String(number).replace("-", "−");
}

/** The parts that are there, in one line. */
export function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}
