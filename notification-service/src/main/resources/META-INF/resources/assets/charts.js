// Draws each element that has a Chart's JSON in data-chart.
import { dayAndTime, inFull, zoneAt } from "./times.js";

const UNITS = {
  bytes: [[1e12, " TB"], [1e9, " GB"], [1e6, " MB"], [1e3, " kB"], [1, " B"]],
  ms: [[3_600_000, " h"], [60_000, " min"], [1_000, " s"], [1, " ms"]],
  records: [[1e9, "G"], [1e6, "M"], [1e3, "k"], [1, ""]],
  count: [[1, ""]],
};
const COLOURS = ["#1f93b3", "#d9822b", "#8a96a0", "#d6455d"];
const MARKS = { restart: ["↻", "#d9822b", [2, 3]], alert: ["!", "#d6455d", []], "checkpoint-failed": ["✕", "#9a5fd0", [6, 3]] };
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((size) => [size, 2 * size, 5 * size]);
const plots = new WeakMap();

function format(value, unit) {
  if (value == null) return "";
  const [size, name] = UNITS[unit].find(([least]) => value >= least) ?? UNITS[unit].at(-1);
  return `${+(value / size).toPrecision(unit === "count" ? 9 : 3)}${name}`;
}

// Each bar is drawn up to the sum of itself and those before it, and the tallest first.
function layers(chart) {
  let below = chart.times.map(() => 0);
  const stacked = chart.series.map((series, index) => {
    if (series.bars) below = below.map((sum, at) => sum + series.values[at]);
    return { ...series, colour: COLOURS[index], heights: series.bars ? below : series.values };
  });
  return [...stacked.filter((layer) => layer.bars).reverse(), ...stacked.filter((layer) => !layer.bars)];
}

// The day stands under the first tick of each day.
function timeLabels(plot, ticks, axis, space, step) {
  const labels = ticks.map((tick) => dayAndTime(new Date(tick * 1000)));
  return labels.map(([day, time], index) => time.slice(0, step < 60 ? 8 : 5) + (day === labels[index - 1]?.[0] ? "" : `\n${day}`));
}

function drawMarks({ ctx, bbox, chart, valToPos }) {
  ctx.save();
  ctx.textAlign = "center";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = devicePixelRatio;
  for (const mark of chart?.marks ?? []) {
    const [sign, colour, dash] = MARKS[mark.kind];
    const x = valToPos(mark.at, "x", true);
    ctx.strokeStyle = ctx.fillStyle = colour;
    ctx.setLineDash(dash);
    ctx.stroke(new Path2D(`M${x} ${bbox.top} v${bbox.height}`));
    ctx.fillText(sign, x, bbox.top);
  }
  ctx.restore();
}

// A value between two gaps has no line, so it gets a dot.
function loneValues(plot, series) {
  const values = plot.data[series];
  return [...values.keys()].filter((at) => values[at] != null && values[at - 1] == null && values[at + 1] == null);
}

// A bar needs room on both sides of its time. For a single time, uPlot's own range would be years.
function timeRange(chart) {
  const [first, last] = [chart.times[0], chart.times.at(-1)];
  const margin = first === last ? 1800 : 1 + (last - first) / (chart.series[0].bars ? Math.min(50, 2 * chart.times.length) : 50);
  return [first - margin, last + margin];
}

function create(element, chart) {
  const axis = { stroke: () => getComputedStyle(element).color, grid: { stroke: "#8883", width: 1 }, ticks: { show: false } };
  const series = layers(chart).map((layer, index) => ({
    label: layer.label,
    stroke: layer.colour,
    value: (plot, height, number, at) => {
      const values = plot.layers?.[index].values ?? [];
      return format(at == null ? values.findLast((value) => value != null) : values[at], chart.unit);
    },
    ...(layer.bars
      ? { fill: layer.colour, width: 0, paths: uPlot.paths.bars({ size: [0.7, 24] }), points: { show: false } }
      : { width: 2, points: { show: false, size: 6, fill: layer.colour, filter: loneValues }, dash: chart.series.length > 1 ? [6, 4] : undefined, fill: chart.series.length > 1 ? undefined : layer.colour + "22" }),
  }));
  const plot = new uPlot({
    width: element.clientWidth,
    height: 230,
    cursor: { drag: { x: false } },
    scales: {
      x: { range: (plot) => timeRange(plot.chart ?? chart) },
      y: { range: (plot, least, most) => [0, most * 1.15 || 1] },
    },
    hooks: { draw: [drawMarks] },
    axes: [{ ...axis, space: 80, values: timeLabels, label: `Time in ${zoneAt(new Date())}`, labelSize: 16, labelFont: "12px system-ui" }, { ...axis, size: 62, ...(chart.unit === "count" && { incrs: WHOLE_STEPS }), values: (plot, ticks) => ticks.map((tick) => format(tick, chart.unit)) }],
    series: [{ label: "Time", value: (plot, time) => (time == null ? "latest" : inFull(new Date(time * 1000))) }, ...series],
  }, [], element);
  new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: 230 })).observe(element);
  return plot;
}

export function drawCharts() {
  for (const card of document.querySelectorAll("[data-chart]")) {
    const chart = JSON.parse(card.dataset.chart);
    const element = card.querySelector(".plot");
    if (!plots.has(element)) plots.set(element, create(element, chart));
    const plot = plots.get(element);
    plot.chart = chart;
    plot.layers = layers(chart);
    plot.setData([chart.times, ...plot.layers.map((layer) => layer.heights)]);
  }
}
