// Cut shapes, lit from the left like the dice. A shape is a list of layers, and a layer is [class, path, transform].

const outline = (points) => `M${points.join("L")}Z`;

/** A ridged blade along a spine of [x, y, half its width there]: a ray, a leaf or a finger. */
export function blade(...spine) {
  const edge = (side) =>
    spine.map(([x, y, width], index) => {
      const [from, to] = [spine[index - 1] ?? spine[index], spine[index + 1] ?? spine[index]];
      const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
      return [x - side * width * Math.sin(heading), y + side * width * Math.cos(heading)];
    });
  const ridge = spine.map(([x, y]) => [x, y]);
  const whole = outline([...edge(-1), ...edge(1).reverse()]);
  return [["body", whole], ["gloss", whole], ["shade", outline([...ridge, ...edge(1).reverse()])]];
}

export function slab(path) {
  return [["body", path], ["gloss", path]];
}

export function moved(shape, transform) {
  return shape.map(([name, path, before = ""]) => [name, path, `${transform} ${before}`]);
}

export function around(shape, ...degrees) {
  return degrees.flatMap((angle) => moved(shape, `rotate(${angle})`));
}

export function mirrored(shape) {
  return [...shape, ...moved(shape, "scale(-1 1)")];
}
