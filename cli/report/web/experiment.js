// The pages of `trifle compare` and `trifle sweep`: charts, measures, and the differing decisions.

/** @type {[Measure, string][]} */
const MEASURES = [
  ["time_ms", "Time (ms)"],
  ["first_ms", "First run (ms)"],
  ["steady_ms", "Steady state (ms)"],
  ["compile_ms", "Compiling (ms)"],
  ["code_bytes", "Code (bytes)"],
  ["calls_left", "Calls left"],
  ["deopts", "Deoptimizations"],
];

/** @type {Partial<Record<Measure, Phase>>} */
const PHASES = { time_ms: "", first_ms: "first_", steady_ms: "steady_" };

/** @param {Result[]} results */
const measuresOf = (results) =>
  MEASURES.filter(([key]) => results.every((result) => typeof result[key] === "number"));
/** @param {Result} result */
const standing = (result) => (result.best ? "★ fastest" : "");

/**
 * A time's ratio to the fastest, with its confidence interval and what that says.
 * @param {Result} result
 * @param {Phase} phase
 */
function drawRatio(result, phase) {
  const [ratio, low, high] = [
    result[`${phase}ratio`],
    result[`${phase}ratio_low`],
    result[`${phase}ratio_high`],
  ].map((number) => number?.toFixed(2));
  const verdict = result[`${phase}verdict`];
  return [
    `${ratio} `,
    html("small", {}, verdict === "fastest" ? "★ fastest" : verdict === "slower" ? "" : verdict),
    low !== high && html("small", { class: "below" }, `${low}–${high}`),
  ];
}

/**
 * A table whose cells are also bar charts.
 * @param {Result[]} results
 * @param {string} title
 */
function drawResults(results, title) {
  const slowest = largest(results, (result) => result.max_ms);
  /** @param {Result} result */
  const range = ({ min_ms, max_ms }) =>
    max_ms > min_ms &&
    html("u", {
      style: `left:${share(min_ms, slowest)};width:${share(max_ms - min_ms, slowest)}`,
      title: `from ${duration(min_ms)} to ${duration(max_ms)}`,
    });
  /** @type {Column<Result>[]} */
  const measures = measuresOf(results).flatMap(([key, heading]) => {
    const most = key === "time_ms" ? slowest : largest(results, (result) => result[key] ?? 0);
    const phase = PHASES[key];
    /** @type {Column<Result>} */
    const column = {
      title: heading,
      key: (result) => result[key] ?? 0,
      cell: (result) => meter(result[key] ?? 0, most, key === "time_ms" && range(result)),
    };
    if (phase === undefined) return [column];
    return [column, { title: "Ratio", cell: (result) => drawRatio(result, phase) }];
  });
  return html(
    "div",
    { class: "results" },
    table([{ title, cell: (result) => html("b", {}, result.variant) }, ...measures], results),
  );
}

/**
 * One parameter: a point for each value, evenly spaced.
 * @param {Result[]} results
 * @param {Measure} measure
 * @param {string} key
 */
function drawCurve(results, measure, key) {
  const [width, height, left, top, bottom] = [1100, 300, 90, 14, 48];
  const isTime = measure === "time_ms";
  const most =
    1.1 * largest(results, (result) => (isTime ? result.max_ms : (result[measure] ?? 0))) || 1;
  const x = (/** @type {number} */ index) =>
    left + ((width - left) * (index + 0.5)) / results.length;
  const y = (/** @type {number} */ value) => top + (height - top - bottom) * (1 - value / most);
  const points = results.map((result, index) => `${x(index)},${y(result[measure] ?? 0)}`);
  const stride = Math.ceil(results.length / 16);
  return svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `By ${key}; the table has the numbers`,
    },
    ticks(most, 5).map((value) => [
      svg("line", { x1: left, x2: width, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, figure(value)),
    ]),
    svg("polyline", { points: points.join(" ") }),
    results.map((result, index) => {
      const value = result[measure] ?? 0;
      return svg(
        "g",
        { transform: `translate(${x(index)})`, "text-anchor": "middle" },
        svg("title", {}, `${result.variant}: ${figure(value)}`),
        isTime && svg("line", { class: "range", y1: y(result.min_ms), y2: y(result.max_ms) }),
        svg("circle", { cy: y(value), r: 4.5 }),
        result.best &&
          svg(
            "text",
            { class: "best", y: y(value) + (value > most / 5 ? 24 : -14) },
            standing(result),
          ),
        index % stride === 0 && svg("text", { y: height - bottom + 20 }, result.values?.[key]),
      );
    }),
    svg("text", { x: (left + width) / 2, y: height - 6, "text-anchor": "middle" }, key),
  );
}

/**
 * Two parameters: a cell for each pair.
 * @param {Result[]} results
 * @param {Measure} measure
 * @param {string[]} keys
 */
function drawGrid(results, measure, [down, across]) {
  const most = largest(results, (result) => result[measure] ?? 0);
  const least = most - largest(results, (result) => most - (result[measure] ?? 0));
  const columns = [...groupBy(results, (result) => result.values?.[across]).keys()];
  /** @param {Result | undefined} result */
  function drawCell(result) {
    if (!result) return html("td");
    const value = result[measure] ?? 0;
    return html(
      "td",
      { style: `--heat:${share(0.4 * (value - least), most - least)}`, title: result.variant },
      result.best && "★ ",
      figure(value),
    );
  }
  return [
    html(
      "div",
      { class: "wide" },
      html(
        "table",
        { class: "heat" },
        html(
          "tr",
          {},
          html("th", {}, `${down} ↓`, html("br"), `${across} →`),
          columns.map((value) => html("th", { scope: "col" }, value)),
        ),
        [...groupBy(results, (result) => result.values?.[down])].map(([value, row]) =>
          html(
            "tr",
            {},
            html("th", { scope: "row" }, value),
            columns.map((column) =>
              drawCell(row.find((result) => result.values?.[across] === column)),
            ),
          ),
        ),
      ),
    ),
    note("A stronger shade is a larger number; ★ is the fastest."),
  ];
}

/**
 * @param {Result[]} results
 * @param {string} [series] Its name, if there are several.
 */
function drawSweep(results, series) {
  const keys = Object.keys(results[0].values ?? {});
  if (!keys.length) return false;
  const measures = measuresOf(results);
  const chart = html("div");
  const chooser = html(
    "select",
    { onchange: update },
    measures.map(([, title]) => html("option", {}, title)),
  );
  function update() {
    const [measure] = measures[chooser.selectedIndex];
    refill(
      chart,
      keys.length > 1 ? drawGrid(results, measure, keys) : drawCurve(results, measure, keys[0]),
    );
  }
  update();
  return card(
    `${series ? `${series}, by` : "By"} ${keys.join(" and ")}`,
    html("div", { class: "controls" }, labelled("Show", chooser)),
    chart,
  );
}

/** @param {Program} program */
function drawDisagreements({ disagreements, results }) {
  if (!disagreements.length)
    return note("Every site that was compiled has the same fate throughout.");
  /** @type {Column<Disagreement>[]} */
  const variants = results.map(({ variant }) => ({
    title: variant.replace(/,/g, ", "),
    cell: (site) => [
      badge(site.fates[variant] ?? "unseen"),
      html("small", { class: "below" }, site.reasons[variant]),
    ],
  }));
  // `none` disagrees on every inlined site, which would hide where the others disagree.
  const isDisputed = (/** @type {Disagreement} */ { fates }) =>
    Number(
      new Set(
        Object.keys(fates)
          .filter((name) => name !== "none")
          .map((name) => fates[name]),
      ).size > 1,
    );
  return html(
    "div",
    { class: "disagreements" },
    table(
      [
        {
          title: "Site",
          cell: (site) => [
            html("b", {}, `${site.caller} → ${site.callee}`),
            ` ${placeLabel(site)}`,
            html("code", { class: "below" }, site.code),
          ],
        },
        {
          title: "Callee's calls",
          numeric: true,
          key: (site) => site.calls,
          cell: (site) => figure(site.calls),
        },
        ...variants,
      ],
      [...disagreements].sort((a, b) => isDisputed(b) - isDisputed(a)),
      { step: 15, searchBy: (site) => `${site.caller} ${site.callee}` },
    ),
  );
}

/** @param {Program} program */
function drawOutputCheck({ output }) {
  if (!output.same)
    return warning(
      `The output differs at line ${output.line}.`,
      output.sides?.map(({ variant, text }) =>
        html("span", { class: "below" }, `${variant}: `, code(text)),
      ),
    );
  return note(
    output.varying_lines
      ? `The program itself varies between runs, in ${counted(output.varying_lines, "line")} of its output; any others are the same.`
      : "The output is the same in every run.",
  );
}

/** @param {Experiment} experiment @returns {Page} */
function experimentPage({ command, simulated, runs, complete, lost, policy, variants, programs }) {
  const method = simulated
    ? "Times are on the simulator's clock, and repeat exactly."
    : runs === 1
      ? "Times are from one run each, so the noise is unknown."
      : `Times are medians of ${complete ? "" : "up to "}${runs} runs, with a line for their range. Below each ratio is its 95% confidence interval. Within noise: that holds 1, and no more than 5% either way. Unclear: it holds 1, and is wider.`;
  /** @param {Result[]} results */
  const drawMeasures = (results) => [
    !complete && warning("Stopped early: these are the results so far."),
    lost.length > 0 && warning(`Lost ${counted(lost.length, "run")}: these are the others.`),
    command === "sweep" &&
      [...groupBy(results, (result) => result.series)].map(([series, points]) =>
        drawSweep(points, policy ? undefined : series),
      ),
    card(
      "Measures",
      drawResults(results, command === "sweep" ? "Setting" : "Policy"),
      note(method),
    ),
  ];
  const means = variants.filter((variant) => "time_ms" in variant);
  const sections = programs
    .filter(({ results }) => results.length)
    .map((program, index) =>
      section(
        `program-${index + 1}`,
        program.file,
        drawOutputCheck(program),
        drawMeasures(program.results),
        card("Decisions that differ", drawDisagreements(program)),
      ),
    );
  if (programs.length > 1 && means.length)
    sections.unshift(section("mean", "Geometric mean", drawMeasures(means)));
  return {
    subject: programs.length > 1 ? counted(programs.length, "program") : programs[0].file,
    method: simulated ? "simulator" : counted(runs, "run"),
    policy,
    sections,
  };
}
