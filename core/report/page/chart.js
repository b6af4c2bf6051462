// Charts of lines and of bars.

const DASHES = ["none", "8 3", "5 5", "9 3 2 3", "2 4"];
const MARKERS = [
  "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "m-3.5-3.5h7v7h-7z",
  "m0-5l4.5 8h-9z",
  "m0-5l5 5l-5 5l-5-5z",
  "m0 5l4.5-8h-9z",
  "m-3.5-3.5l7 7m0-7l-7 7",
  "m-5 0h10m-5-5v10",
];
const MOST_MARKERS = 16;

/** Lines differ in dash and in their hollow markers as well as in colour, so that they survive
 * printing in grey and still show where they coincide.
 * @type {(points: number[][], index: number, dash?: string) => SVGElement} */
function stroke(points, index, dash = DASHES[index % DASHES.length]) {
  const pen = { stroke: colourOf(index), "stroke-width": 1.5, "stroke-dasharray": dash };
  return svg("path", { d: pathThrough(points), fill: "none", "stroke-linejoin": "round", ...pen });
}

/** @type {(x: number, y: number, index: number, title?: string) => SVGElement} */
function marker(x, y, index, title = "") {
  const d = pathThrough([[x, y]]) + MARKERS[index % MARKERS.length];
  const pen = { stroke: colourOf(index), "stroke-width": 1.2, "fill-opacity": 0 };
  return svg("path", { d, ...pen }, tooltip(title));
}

/** A line of runs that were not swept along the axis. It has no marker, which would read as a
 * measurement at that place.
 * @type {(line: Line) => boolean} */
function isLevel(line) {
  return line.points.every((point) => point.x === undefined);
}

/** @type {(series: Line[], left: number, top: number, room: number) =>
 *   {entries: Content, height: number}} */
function legend(series, left, top, room) {
  const named = series.filter((line) => line.name);
  const names = named.map((line) => clipText(line.name, room - 46));
  const { places, lines } = flow(
    names.map((name) => textWidth(name) + 46),
    room,
  );
  const entries = places.map(({ x, line }, i) => {
    const [start, y] = [left + x, top + 15 * line];
    const { style } = named[i];
    const sample = [start, start + 28].map((end) => [end, y]);
    const mark = !isLevel(named[i]) && marker(start + 14, y, style);
    return [stroke(sample, style), mark, label(start + 33, y, names[i])];
  });
  return { entries, height: 15 * lines };
}

/** @type {(values: any[], from: number, to: number) => Scale<any>} */
function horizontalScale(values, from, to) {
  if (values.some((value) => typeof value === "string")) return bandScale(values, from, to);
  const scale = (spansDecades(values) && values.length <= MOST_MARKERS ? logScale : linearScale)(
    values,
    from + 8,
    to - 8,
  );
  const places = values.map(scale).sort((a, b) => a - b);
  const roomy = places.every((place, i) => i === 0 || place - places[i - 1] > 26);
  return roomy ? Object.assign(scale, { ticks: values }) : scale;
}

/** @type {(x: Scale<string | number>, y: Scale, box: Box, format: Format) => Content} */
function axes(x, y, box, format) {
  const room = (box.right - box.left) / x.ticks.length;
  const name = (tick) =>
    typeof tick === "string" ? clipText(tick, room - 4) : formatNumber(tick, 6);
  return [
    y.ticks.map((tick) => [
      rule(box.left, y(tick), box.right, y(tick), 0.14),
      label(box.left - 6, y(tick), format(tick), "end"),
    ]),
    x.ticks.map((tick) => [
      rule(x(tick), box.bottom, x(tick), box.bottom + 4),
      label(x(tick), box.bottom + 12, name(tick), "middle"),
    ]),
    rule(box.left, box.bottom, box.right, box.bottom),
  ];
}

/** @type {(line: Line, x: Scale<string | number>, y: Scale, box: Box) => Content} */
function plotLine(line, x, y, box) {
  const { name, points, style } = line;
  const span = (point) => (point.x === undefined ? [box.left, box.right] : [x(point.x)]);
  const path = points.flatMap((point) => span(point).map((place) => [place, y(point.y)]));
  // A long line has a marker only to tie its end to the legend.
  const marked = points.length <= MOST_MARKERS ? points : name ? [points.at(-1)] : [];
  const marks = marked.map((point) => {
    const place = mean(span(point));
    const ends = [point.y - point.deviation, point.y + point.deviation].map((end) => [
      place,
      Math.min(y(end) || box.bottom, box.bottom),
    ]);
    return [
      point.deviation > 0 && stroke(ends, style, "none"),
      !isLevel(line) && marker(place, y(point.y), style, point.title),
    ];
  });
  path.sort((a, b) => a[0] - b[0]);
  return svg("g", {}, isLevel(line) && tooltip(points[0].title), stroke(path, style), marks);
}

/** @type {(chart: LineChart) => HTMLElement} */
function lineChart({
  title,
  help,
  xTitle,
  series,
  format,
  fromZero,
  width = 372,
  plotHeight = 180,
}) {
  const points = series.flatMap((line) => line.points);
  const box = { right: width - 12, top: 28, bottom: 28 + plotHeight };
  const means = points.map((point) => point.y);
  const ends = points.flatMap(({ y, deviation }) => [y - (deviation ?? 0), y + (deviation ?? 0)]);
  const y =
    !fromZero && spansDecades(means)
      ? logScale(means, box.bottom, box.top, true)
      : linearScale(fromZero ? [0, ...ends] : ends, box.bottom, box.top, true);
  format ??= y.format;
  box.left = Math.max(44, 10 + largest(y.ticks.map((tick) => textWidth(format(tick)))));
  const x = horizontalScale(
    unique(points.map((point) => point.x).filter((value) => value !== undefined)),
    box.left,
    box.right,
  );
  const key = legend(series, box.left - 20, box.bottom + 46, width - box.left + 20);
  return figure(
    title,
    width,
    box.bottom + 40 + key.height,
    svg("g", {}, tooltip(help), heading(4, 10, title, width)),
    axes(x, y, box, format),
    label((box.left + box.right) / 2, box.bottom + 28, clipText(xTitle, width), "middle"),
    series.filter((line) => line.points.length).map((line) => plotLine(line, x, y, box)),
    key.entries,
  );
}

/** @type {(chart: BarChart) => HTMLElement} */
function barChart({ title, help, bars, width = 372 }) {
  const left = Math.min(130, largest(bars.map((bar) => textWidth(bar.name)))) + 12;
  const right = width - largest(bars.map((bar) => textWidth(bar.text))) - 16;
  const x = linearScale([0, ...bars.map((bar) => bar.value)], left, right);
  const rows = bars.map(({ name, style, value, text }, i) => {
    const y = 34 + 19 * i;
    const extent = { x: Math.min(x(0), x(value)), width: Math.abs(x(value) - x(0)) };
    return [
      label(left - 6, y, clipText(name, 130), "end"),
      svg("rect", { ...extent, y: y - 6, height: 12, fill: colourOf(style) }),
      label(extent.x + extent.width + 5, y, text),
    ];
  });
  const height = 28 + 19 * bars.length;
  return figure(
    title,
    width,
    height,
    svg("g", {}, tooltip(help), heading(4, 10, title, width)),
    rows,
    rule(x(0), 24, x(0), height - 3),
  );
}
