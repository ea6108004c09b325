// A countdown's `colour`, as CSS. The page must load colours.css.

/**
 * Empty for a countdown that has no colour.
 * @param {string | null | undefined} colour a name, or "#rrggbb"
 */
export function cssColour(colour) {
  if (!colour) return "";
  if (!colour.startsWith("#")) return `var(--colour-${colour})`;
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const [spread, lightness] = [most - least, (most + least) / 2];
  if (!spread) return withinLimits(0, 0, lightness);
  const [sixth, turn] = most === red ? [0, green - blue] : most === green ? [2, blue - red] : [4, red - green];
  return withinLimits(60 * (sixth + turn / spread), spread / (1 - Math.abs(2 * lightness - 1)), lightness);
}

/**
 * @param {number} hue
 * @param {number} saturation
 * @param {number} lightness
 */
function withinLimits(hue, saturation, lightness) {
  return `hsl(${hue} ${100 * saturation}% clamp(var(--least-lightness), ${100 * lightness}%, var(--most-lightness)))`;
}
