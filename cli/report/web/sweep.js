// The charts of `trifle sweep`: curves for one parameter, and a shaded grid for two. Each policy or
// variant is a series. One that lacks a parameter has no value for it.

// A series has a colour and a kind of line; see page.css.
const SERIES_STYLES = 6;

/** @param {number} index */
const seriesStyle = (index) => `series series-${index % SERIES_STYLES}`;
/** @param {Result[]} results @param {string} key */
const valuesOf = (results, key) => [...new Set(results.map((result) => result.values?.[key]))];

/** @param {Result} result @param {Measure} measure */
const isFastest = (result, measure) => verdictOn(result, measure) === "fastest";

/**
 * @param {Result} result @param {Measure} measure
 * @param {Plot} plot @param {number} x
 */
function drawPoint(result, measure, plot, x) {
  const value = result[measure] ?? 0;
  const y = plot.y(value);
  return [
    svg(
      "g",
      {},
      svg("title", {}, `${result.variant}: ${figure(value)}`),
      measure === "time_ms" &&
        svg("path", {
          class: "range",
          d: `M${x} ${plot.y(result.min_ms)}V${plot.y(result.max_ms)}`,
        }),
      svg("circle", { cx: x, cy: y, r: 4 }),
    ),
    isFastest(result, measure) &&
      plot.drawLabel(x, y + (value > plot.most / 5 ? 22 : -12), "★ fastest", "best"),
  ];
}

/**
 * The values are evenly spaced, in rising order.
 * @param {Result[]} results @param {Measure} measure @param {string} key @param {number} width
 */
function drawCurves(results, measure, key, width) {
  const values = valuesOf(results, key)
    .flatMap((value) => value ?? [])
    .sort((a, b) => a - b);
  const most = largest(
    results,
    (result) => result[measure === "time_ms" ? "max_ms" : measure] ?? 0,
  );
  const plot = new Plot(width, 250, most);
  const x = (/** @type {number} */ value) => plot.x((values.indexOf(value) + 0.5) / values.length);
  /** @param {Result[]} series */
  function drawSeries(series) {
    const y = (/** @type {Result} */ result) => plot.y(result[measure] ?? 0);
    if (series[0].values?.[key] === undefined)
      return [
        svg("polyline", { points: `${plot.left},${y(series[0])} ${plot.right},${y(series[0])}` }),
        drawPoint(series[0], measure, plot, plot.right - 5),
      ];
    const at = (/** @type {Result} */ result) => x(result.values?.[key] ?? 0);
    const points = series
      .sort((a, b) => at(a) - at(b))
      .map((result) => `${at(result)},${y(result)}`);
    return [
      svg("polyline", { points: points.join(" ") }),
      series.map((result) => drawPoint(result, measure, plot, at(result))),
    ];
  }
  const labelWidth = (largest(values, (value) => String(value).length) + 1) * CHARACTER_WIDTH;
  const stride = Math.ceil((labelWidth * values.length) / (plot.right - plot.left));
  return [
    plot.drawGrid(),
    [...groupBy(results, (result) => result.series).values()].map((series, index) =>
      svg("g", { class: seriesStyle(index) }, drawSeries(series)),
    ),
    values.map(
      (value, index) =>
        index % stride === 0 && plot.drawLabel(x(value), plot.bottom + 18, `${value}`),
    ),
    plot.drawLabel(plot.x(0.5), plot.bottom + 38, key),
  ];
}

/** @param {Result[]} results @param {Measure} measure @param {string} key */
function drawCurveChart(results, measure, key) {
  const label = `By ${key}; the table has the numbers`;
  const { element } = chart(label, 294, (width) => drawCurves(results, measure, key, width));
  const names = [...new Set(results.map((result) => result.series))];
  /** @param {string | undefined} name @param {number} index */
  const drawKey = (name, index) =>
    html(
      "span",
      {},
      svg(
        "svg",
        { class: seriesStyle(index), width: 36, height: 10 },
        svg("polyline", { points: "0,5 30,5" }),
      ),
      name,
    );
  return html(
    "div",
    { class: "curve" },
    element,
    names.length > 1 && html("div", { class: "legend" }, names.map(drawKey)),
  );
}

/**
 * A grid for each series, all shaded on one scale.
 * @param {Result[]} results @param {Measure} measure @param {string[]} keys
 */
function drawGrids(results, measure, [down, across]) {
  const most = largest(results, (result) => result[measure] ?? 0);
  const least = most - largest(results, (result) => most - (result[measure] ?? 0));
  /** @param {Result | undefined} result */
  function drawCell(result) {
    if (!result) return html("td");
    const value = result[measure] ?? 0;
    return html(
      "td",
      { style: `--heat:${share(0.4 * (value - least), most - least)}`, title: result.variant },
      isFastest(result, measure) && "★ ",
      figure(value),
    );
  }
  /** @param {Result[]} series */
  function drawGrid(series) {
    const columns = valuesOf(series, across);
    const heading = html(
      "tr",
      {},
      html("th", {}, `${down} ↓`, html("br"), `${across} →`),
      columns.map((value) => html("th", { scope: "col" }, value ?? "any")),
    );
    const rows = [...groupBy(series, (result) => result.values?.[down])].map(([value, row]) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, value ?? "any"),
        columns.map((column) => drawCell(row.find((result) => result.values?.[across] === column))),
      ),
    );
    return html("div", { class: "wide" }, html("table", { class: "heat" }, heading, rows));
  }
  const bySeries = groupBy(results, (result) => result.series);
  return [
    [...bySeries].map(([name, series]) => [
      bySeries.size > 1 && html("h4", {}, name),
      drawGrid(series),
    ]),
    note("A stronger shade is a larger number; ★ is the fastest."),
  ];
}

/** @param {Result[]} results @param {string[]} keys */
function drawSweep(results, keys) {
  const measures = measuresOf(results);
  const picture = html("div");
  const chooser = html(
    "select",
    { onchange: update },
    measures.map(([key, title]) => html("option", { selected: key === "steady_ms" }, title)),
  );
  function update() {
    const [measure] = measures[chooser.selectedIndex];
    refill(
      picture,
      keys.length > 1
        ? drawGrids(results, measure, keys)
        : drawCurveChart(results, measure, keys[0]),
    );
  }
  update();
  return card(
    `By ${keys.join(" and ")}`,
    html("div", { class: "controls" }, labelled("Show", chooser)),
    picture,
  );
}
