// Fits any number of plates into a room: in as few columns as stay legible, to leave the video clear.

const LEGIBLE = 0.8;

/** The scale for the whole board, and each plate's column and its offset from the column's head. */
export function arrange(heights, width, room) {
  let best = { scale: 0, places: [] };
  for (let columns = 1; columns <= heights.length && best.scale < LEGIBLE; columns++) {
    const widest = Math.min(1, room.width / (columns * width));
    if (widest <= best.scale) break;
    const tallest = shortestFit(heights, columns);
    const scale = Math.min(widest, room.height / tallest);
    if (scale > best.scale) best = { scale, places: pack(heights, Math.max(tallest, room.height / scale)) };
  }
  return best;
}

/** The least height at which the plates, kept in order, fill no more than so many columns. */
function shortestFit(heights, columns) {
  let least = Math.max(...heights);
  let most = heights.reduce((sum, height) => sum + height);
  while (least < most) {
    const middle = Math.floor((least + most) / 2);
    if (pack(heights, middle).pop().column < columns) most = middle;
    else least = middle + 1;
  }
  return most;
}

function pack(heights, limit) {
  let [column, filled] = [0, 0];
  return heights.map((height) => {
    if (filled + height > limit) [column, filled] = [column + 1, 0];
    filled += height;
    return { column, offset: filled - height };
  });
}
