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
const LONGEST_GRACE = 600; // More is cut down to this, because falling back would mean no grace at all.

export function readOptions(search) {
  const query = new URLSearchParams(search);
  const choice = (name) => CHOICES[name].find((each) => each === query.get(name)?.toLowerCase()) ?? CHOICES[name][0];
  const number = (name, least, most, usual) => {
    const value = parseFloat(query.get(name)?.replace(",", "."));
    return value >= least && value <= most ? value : usual;
  };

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
    scale: number("scale", 0.25, 8, 1),
    hold: number("hold", 1, 86400, 8),
    grace: Math.min(number("grace", 0, Infinity, 0), LONGEST_GRACE),
    sound: choice("sound") === "on",
    moments: choice("moments") === "on",
    captions: shows("captions"),
    pools: shows("pools"),
    countdowns: shows("countdowns"),
    only,
    group,
  };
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
