// The story is already on the page. This adds the board, the charts and the scrubber, and writes no text as HTML.
const MOST_PIPS = 12;
const MOST_CHARTS = 200;
const MOMENT_MS = 1400;
const byId = (id) => document.getElementById(id);
const frames = JSON.parse(byId("frames").textContent);
const moments = [...document.querySelectorAll(".moment")];
const oneSitting = document.querySelectorAll("#story .sitting").length < 2; // Each sitting's clock starts at 0:00.
const clockAt = (place) => moments[place].firstChild.textContent;

function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "g", "path", "line", "circle"].includes(tag);
  const node = drawn ? document.createElementNS(byId("marks").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const tinted = ({ colour }) => (colour ? { style: `--meter: ${colour}` } : {});

// A history is a list of [place, value], with an entry wherever the value changed.

const pools = [];
const lines = [];
const orders = [];
const countdowns = new Map();
frames.forEach((frame, place) => {
  if (frame.pools) pools.push([place, frame.pools]);
  if (frame.lines) lines.push([place, frame.lines]);
  if (frame.order) orders.push([place, frame.order]);
  for (const id of frame.gone ?? []) countdowns.get(id).push([place, null]);
  for (const card of frame.cards ?? []) {
    if (!countdowns.has(card.id)) countdowns.set(card.id, []);
    countdowns.get(card.id).push([place, card]);
  }
});

function valueAt(history, place) {
  let [low, high] = [0, history.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (history[middle][0] <= place) low = middle + 1;
    else high = middle;
  }
  return history[low - 1]?.[1];
}

// The board

function meter([label, value, most, least, text]) {
  const floor = Math.min(least, 0);
  const [size, full] = [(most ?? value) - floor, value - floor];
  const shares =
    size > MOST_PIPS ? [Math.min(full / size, 1)] : Array.from({ length: size }, (_, pip) => Number(pip < full));
  const pips = shares.map((share) => make("i", { style: `--full: ${share * 100}%` }));
  return make(
    "div",
    { class: "meter", "data-meter": label },
    make("span", {}, label),
    make("span", { class: most === null && size <= MOST_PIPS ? "pips open" : "pips" }, pips),
    make("b", {}, text ?? value.toLocaleString("en") + (most === null ? "" : ` / ${most.toLocaleString("en")}`)),
  );
}

function card(shown, moved) {
  return make(
    "div",
    { class: moved ? "card moved" : "card", ...tinted(shown) },
    make(
      "h3",
      {},
      make("bdi", {}, shown.name),
      shown.status !== "running" && make("span", { class: "badge", "data-status": shown.status }, shown.status),
      shown.visibility !== "public" && make("span", { class: "badge visibility" }, shown.visibility),
    ),
    shown.meters.map(meter),
    shown.status === "running" && shown.about && make("p", {}, shown.about),
  );
}

function drawBoard(place) {
  const standing = [...countdowns.values()].map((history) => valueAt(history, place)).filter(Boolean);
  // What is running leads, but the story's last word is how things ended.
  const leads = (shown) => (shown.status === "running") !== (place === frames.length - 1);
  const order = valueAt(orders, place) ?? [];
  standing.sort((a, b) => leads(b) - leads(a) || order.indexOf(a.id) - order.indexOf(b.id));
  const groups = new Set([null, ...standing.map((shown) => shown.group)]);
  const changed = (shown) => moments[place].lastChild.textContent.includes(shown.name) && frames[place].cards?.includes(shown);
  const drawn = [...groups].flatMap((group) => [
    ...(group === null ? [] : [make("h4", { class: "group" }, make("bdi", {}, group))]),
    ...standing.filter((shown) => shown.group === group).map((shown) => card(shown, changed(shown))),
  ]);
  const meters = valueAt(pools, place) ?? [];
  const words = valueAt(lines, place) ?? [];
  const empty = standing.length || meters.length ? [] : ["Nothing is on the board."];
  byId("pools").replaceChildren(...meters.map(meter));
  byId("cards").replaceChildren(...drawn);
  byId("lines").replaceChildren(...[...words, ...empty].map((line) => make("p", {}, line)));
  byId("panel").scrollTop = 0;
  const moved = byId("cards").querySelector(".moved");
  if (moved) byId("panel").scrollTop = moved.offsetTop + moved.offsetHeight - byId("panel").clientHeight;
}

/** On a narrow screen the board scrolls away, so it docks at the foot when a moment is chosen from further down. */
function dock(wanted) {
  const away = byId("season") || byId("board").getBoundingClientRect().top < -innerHeight / 4;
  byId("panel").classList.toggle("docked", wanted && away);
}

// The charts give each moment the same width, so that a break takes no room.

function trace(history, label, top, height) {
  let [line, area, open] = ["", "", false];
  for (const [place, meters] of [...history, [frames.length, []]]) {
    const found = meters.find((each) => each[0] === label);
    const y = found && top - found[1];
    if (open) [line, area] = [`${line}H${place}`, `${area}H${place}${found ? "" : `V${height}Z`}`];
    if (found && open) [line, area] = [`${line}V${y}`, `${area}V${y}`];
    if (found && !open) [line, area] = [`${line}M${place} ${y}`, `${area}M${place} ${height}V${y}`];
    open = Boolean(found);
  }
  const paths = [make("path", { class: "area", d: area }), make("path", { class: "trace", d: line })];
  return make("g", { "data-meter": label }, paths);
}

function chart(title, history, wide = false, tint = {}) {
  const meters = history.flatMap(([, each]) => each);
  const labels = [...new Set(meters.map(([label]) => label))];
  if (!labels.length) return null;
  // A meter that is read in words, such as a usage die, is charted between the words that it has stood at.
  const top = meters.reduce((highest, [, value, most, , text]) => Math.max(highest, value, text ? 0 : (most ?? 0)), 1);
  const worded = meters.every(([, , , , text]) => text);
  const word = (value) => meters.find((each) => each[1] === value)?.[4] ?? "";
  const bottom = meters.reduce((lowest, [, value, , least]) => Math.min(lowest, value, worded ? value : least), worded ? top - 1 : 0);
  const name = title ?? new Intl.ListFormat("en-GB").format(labels);
  const needle = make("line", { y1: 0, y2: top - bottom });
  const keys = labels.map((label) => make("span", { "data-meter": label }));
  const box = { viewBox: `0 0 ${frames.length} ${top - bottom}`, preserveAspectRatio: "none", role: "img" };
  const traces = labels.map((label) => trace(history, label, top, top - bottom));
  const plot = make("svg", { ...box, "aria-label": `${name}, moment by moment` }, traces, needle);
  const seek = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    if (event.type === "click" || event.buttons) go(Math.floor(((event.clientX - left) / width) * frames.length));
  };
  plot.addEventListener("click", seek);
  plot.addEventListener("pointermove", seek);
  const spans = (texts) => texts.map((text) => make("span", {}, text));
  const times = spans([0, 0.25, 0.5, 0.75, 1].map((share) => clockAt(Math.round(share * (frames.length - 1)))));
  const ends = [top, bottom].map((end) => (worded ? word(end) : end.toLocaleString("en", { notation: "compact" })));
  const scale = make("div", { class: "scale" }, spans(ends));
  const figure = make(
    "figure",
    wide ? { class: "wide" } : tint,
    make("figcaption", {}, make("bdi", {}, name), keys),
    make("div", { class: "plot" }, scale, plot, wide && oneSitting && make("div", { class: "times" }, times)),
  );
  byId("plots").append(figure);
  return (place) => {
    for (const end of ["x1", "x2"]) needle.setAttribute(end, place + 0.5);
    const now = new Map(valueAt(history, place)?.map(([label, value, , , text]) => [label, text ?? value]));
    labels.forEach((label, n) => (keys[n].textContent = `${label} ${now.get(label)?.toLocaleString("en") ?? ""}`));
  };
}

// The scrubber

let needles = [];
let now = 0;
let playing = null;

function show(place) {
  moments[now].removeAttribute("aria-current");
  now = Math.max(0, Math.min(place, frames.length - 1));
  moments[now].setAttribute("aria-current", "step");
  byId("place").value = now;
  byId("place").setAttribute("aria-valuetext", `${clockAt(now)}, moment ${now + 1} of ${frames.length}`);
  byId("clock").textContent = clockAt(now);
  byId("caption").textContent = moments[now].lastChild.textContent;
  // It never shrinks again, so that neither scrubbing nor docking shakes the page below it.
  byId("board").style.minHeight = `${byId("board").getBoundingClientRect().height}px`;
  dock(true);
  drawBoard(now);
  for (const move of needles) move(now);
}

function go(place) {
  clearInterval(playing);
  playing = null;
  byId("play").setAttribute("aria-pressed", "false");
  show(place);
}

function play() {
  if (playing) return go(now);
  show(now === frames.length - 1 ? 0 : now + 1);
  byId("play").setAttribute("aria-pressed", "true");
  playing = setInterval(() => (now + 2 < frames.length ? show : go)(now + 1), MOMENT_MS);
}

function follow(address) {
  const linked = address.match(/#moment-(\d+)$/);
  if (!linked) return;
  const folded = moments[linked[1]]?.closest("details:not([open])");
  if (folded) {
    folded.open = true;
    moments[linked[1]].scrollIntoView();
  }
  go(Number(linked[1]));
}

if (frames.length) {
  const metered = (history) => history.map(([place, shown]) => [place, shown?.meters ?? []]);
  const latest = (history) => history.findLast(([, shown]) => shown)[1];
  const played = [...countdowns.values()].filter((history) => history.length > 1 || history[0][0] > 0);
  const charted = byId("season") ? [] : played.slice(-MOST_CHARTS); // A season has its own.
  needles = [chart(null, pools, true)];
  needles.push(...charted.map((history) => chart(latest(history).name, metered(history), false, tinted(latest(history)))));
  needles = needles.filter(Boolean);
  moments.forEach((moment, place) => {
    moment.addEventListener("click", () => go(place));
    if (!moment.classList.contains("turn")) return;
    const cx = `${(100 * place) / (frames.length - 1 || 1)}%`;
    byId("marks").append(make("circle", { class: moment.classList[2], cx, cy: 5, r: 3 }));
  });
  byId("scrubber").hidden = byId("board").hidden = false;
  byId("charts").hidden = !needles.length;
  byId("place").max = frames.length - 1;
  byId("place").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("back").addEventListener("click", () => go(now - 1));
  byId("next").addEventListener("click", () => go(now + 1));
  byId("play").addEventListener("click", play);
  byId("undock").addEventListener("click", () => dock(false));
  addEventListener("scroll", () => dock(byId("panel").classList.contains("docked")), { passive: true });
  document.querySelector(".prose").addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link) setTimeout(follow, 0, link.href); // Once the page has scrolled to it.
  });
  addEventListener("hashchange", () => follow(location.hash));
  show(frames.length - 1);
  dock(false);
  follow(location.hash);
}
