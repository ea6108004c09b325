// What the address asks for. A bad value falls back silently, because nothing may show an error on air.

const CHOICES = {
  show: ["all", "pools", "countdowns", "captions"],
  corner: ["top-left", "top-right", "bottom-left", "bottom-right"],
  theme: ["obsidian", "parchment", "neon"],
  layout: ["plates", "slim"],
  unpinned: ["moving", "always"],
  motion: ["on", "off"],
  moments: ["on", "off"],
  sound: ["off", "on"],
};
const NUMBERS = { scale: { least: 0.25, most: 8 }, hold: { least: 1, most: 86400 }, grace: { least: 0, most: Infinity } };
const NAMES = ["countdown", "group"];
const LONGEST_GRACE = 600; // More is cut down to this, because falling back would mean no grace at all.

export function readOptions(search) {
  const query = new URLSearchParams(search);
  const choice = (name) => CHOICES[name].find((each) => each === query.get(name)?.toLowerCase()) ?? CHOICES[name][0];
  const number = (name, usual) => numberOf(name, query.get(name)) ?? usual;

  const only = nameKey(query.get("countdown") ?? "");
  const group = nameKey(query.get("group") ?? "");
  const show = only || group ? "countdowns" : choice("show");
  const shows = (part) => show === "all" || show === part;

  return {
    show,
    corner: choice("corner"),
    theme: choice("theme"),
    layout: choice("layout"),
    motion: choice("motion") === "on",
    unpinned: Boolean(only) || choice("unpinned") === "always",
    scale: number("scale", 1),
    hold: number("hold", 8),
    grace: Math.min(number("grace", 0), LONGEST_GRACE),
    sound: choice("sound") === "on",
    moments: choice("moments") === "on",
    captions: shows("captions"),
    pools: shows("pools"),
    countdowns: shows("countdowns"),
    only,
    group,
  };
}

/** A sentence for each option that would fall back. A render refuses them, since it is not on air. */
export function faultsIn(search) {
  const known = [...Object.keys(CHOICES), ...Object.keys(NUMBERS), ...NAMES];
  return [...new URLSearchParams(search)].flatMap(([name, value]) => {
    if (!known.includes(name)) return `The overlay has no option "${name}". It has ${known.join(", ")}.`;
    if (NAMES.includes(name) || CHOICES[name]?.includes(value.toLowerCase())) return [];
    if (name in CHOICES) return `The overlay's ${name} is one of ${CHOICES[name].join(", ")}, not "${value}".`;
    const { least, most } = NUMBERS[name];
    return numberOf(name, value) === null ? `The overlay's ${name} is from ${least} to ${most}, not "${value}".` : [];
  });
}

function numberOf(name, typed) {
  const [value, { least, most }] = [parseFloat(typed?.replace(",", ".")), NUMBERS[name]];
  return value >= least && value <= most ? value : null;
}

/** The form in which two spellings of one name are equal, as `name_key` in domain/kernel/values.py has it. */
export function nameKey(name) {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .toUpperCase()
    .normalize("NFKC")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[−–—‐]/g, "-")
    .replace(/[\ufe0f\u200b]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
