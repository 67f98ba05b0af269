// Draws each element that has a Chart's JSON in data-chart.
const UNITS = {
  bytes: [[1e12, "TB"], [1e9, "GB"], [1e6, "MB"], [1e3, "kB"], [1, "B"]],
  ms: [[60_000, "min"], [1_000, "s"], [1, "ms"]],
};
const COLOURS = ["#1f93b3", "#d9822b", "#8a96a0", "#d6455d"];
const plots = new Map();

function format(value, unit) {
  if (value == null) return "";
  const [size, name] = UNITS[unit].find(([least]) => value >= least) ?? UNITS[unit].at(-1);
  return `${+(value / size).toPrecision(3)} ${name}`;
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

function create(element, chart) {
  const axis = { stroke: () => getComputedStyle(element).color, grid: { stroke: "#8883", width: 1 }, ticks: { show: false } };
  const series = layers(chart).map((layer, index) => ({
    label: layer.label,
    stroke: layer.colour,
    value: (plot, height, number, at) => format(plot.layers?.[index].values.at(at ?? -1), chart.unit),
    ...(layer.bars
      ? { fill: layer.colour, width: 0, paths: uPlot.paths.bars({ size: [0.7, 24] }), points: { show: false } }
      : { width: 2, dash: chart.series.length > 1 ? [6, 4] : undefined, fill: chart.series.length > 1 ? undefined : layer.colour + "22" }),
  }));
  const plot = new uPlot({
    width: element.clientWidth,
    height: 210,
    cursor: { drag: { x: false } },
    scales: {
      x: { range: (plot, first, last) => [first - 1 - (last - first) / 50, last + 1 + (last - first) / 50] },
      y: { range: (plot, least, most) => [0, most * 1.15 || 1] },
    },
    axes: [{ ...axis, space: 70 }, { ...axis, size: 62, values: (plot, ticks) => ticks.map((tick) => format(tick, chart.unit)) }],
    series: [{ label: "Time" }, ...series],
  }, [], element);
  new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: 210 })).observe(element);
  return plot;
}

export function drawCharts() {
  for (const card of document.querySelectorAll("[data-chart]")) {
    const chart = JSON.parse(card.dataset.chart);
    if (!plots.has(chart.id)) plots.set(chart.id, create(card.querySelector(".plot"), chart));
    const plot = plots.get(chart.id);
    plot.layers = layers(chart);
    plot.setData([chart.times, ...plot.layers.map((layer) => layer.heights)]);
  }
}
