// The pages of `trifle compare` and `trifle sweep`: the measures, and the decisions that differ.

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
/** @type {Partial<Record<Measure, Phase>>} The times that are ranked, and how their keys start. */
const PHASES = { time_ms: "", first_ms: "first_", steady_ms: "steady_" };
/** @type {Record<string, string>} */
const VERDICTS = { fastest: "★ fastest", "within noise": "within noise", unclear: "unclear" };
// With more variants than this, a site lists them by fate instead of giving each a column.
const MAX_VARIANT_COLUMNS = 7;

/** @param {Result[]} results */
const measuresOf = (results) =>
  MEASURES.filter(([key]) => results.every((result) => typeof result[key] === "number"));

/** @param {Result} result @param {Measure} measure A count goes by the whole time. */
const verdictOn = (result, measure) => result[`${PHASES[measure] ?? ""}verdict`];

/**
 * The ratio to the fastest, its interval, and what that says.
 * @param {Result} result @param {Phase} phase
 */
function drawStanding(result, phase) {
  const [ratio, low, high] = [
    result[`${phase}ratio`],
    result[`${phase}ratio_low`],
    result[`${phase}ratio_high`],
  ];
  const verdict = result[`${phase}verdict`] ?? "";
  const parts = [
    verdict !== "fastest" && `${ratio?.toFixed(2)}×`,
    low && high && low < high && `(${low.toFixed(2)}–${high.toFixed(2)})`,
    VERDICTS[verdict],
  ];
  return html(
    "small",
    { class: "standing" },
    parts.map((part) => part && [html("span", {}, part), " "]),
  );
}

/**
 * A table whose cells are also bar charts.
 * @param {Result[]} results
 * @param {string} title
 * @param {[Measure, string][]} measures
 */
function drawResults(results, title, measures) {
  const slowest = largest(results, (result) => result.max_ms);
  /** @param {Result} result */
  const range = ({ min_ms, max_ms }) =>
    max_ms > min_ms &&
    html("u", {
      style: `left:${share(min_ms, slowest)};width:${share(max_ms - min_ms, slowest)}`,
      title: `from ${duration(min_ms)} to ${duration(max_ms)}`,
    });
  /** @type {Column<Result>[]} */
  const columns = measures.map(([key, heading]) => {
    const most = key === "time_ms" ? slowest : largest(results, (result) => result[key] ?? 0);
    const phase = PHASES[key];
    return {
      title: heading,
      key: (result) => result[key] ?? 0,
      cell: (result) => [
        meter(result[key] ?? 0, most, key === "time_ms" && range(result)),
        phase !== undefined && drawStanding(result, phase),
      ],
    };
  });
  /** @type {Column<Result>} */
  const names = { title, cell: (result) => html("b", {}, spaced(result.variant)) };
  return html("div", { class: "results" }, table([names, ...columns], results, { stacks: true }));
}

/** @param {string} variant Its name can then wrap. */
const spaced = (variant) => variant.replace(/,/g, ", ");

/** @param {Experiment} experiment */
function describeMethod({ simulated, runs, repeat, complete, lost }) {
  const times = simulated
    ? "Times are on the simulator's clock, and repeat exactly."
    : runs === 1
      ? "Times are from one run each, so the noise is unknown."
      : `Times are medians of ${complete && !lost.length ? "" : "up to "}${runs} runs, with a line for their range. A ratio is to the fastest, with its 95% interval. Within noise: that holds 1, and no more than 5% either way. Unclear: it holds 1, and is wider, so raise --runs.`;
  const steady = `The steady state is the median of the last ${repeat >> 1} of ${repeat} calls of main.`;
  return note(times, repeat > 1 && ` ${steady}`);
}

/** @param {Experiment} experiment @param {Result[]} results */
function drawMeasures(experiment, results) {
  const title = experiment.varied ? "Setting" : "Variant";
  const measures = measuresOf(results);
  // Three times and four costs are too many for one row.
  const groups = groupBy(measures, ([key]) => experiment.repeat === 1 || key in PHASES);
  return [
    experiment.varied && drawSweep(results, experiment.varied),
    [...groups].map(([hasTimes, group]) =>
      card(
        !hasTimes ? "Costs" : groups.size > 1 ? "Times" : "Measures",
        drawResults(results, title, group),
        hasTimes && describeMethod(experiment),
      ),
    ),
  ];
}

/**
 * How each variant does on each program, which a mean hides.
 * @param {Experiment} experiment
 */
function drawOverview({ programs, variants, repeat }) {
  const phase = repeat > 1 ? "steady_" : "";
  /** @type {Column<Program>[]} */
  const columns = variants.map(({ variant }) => ({
    title: spaced(variant),
    cell: ({ results }) =>
      results.map((result) => result.variant === variant && drawStanding(result, phase)),
  }));
  return card(
    `${repeat > 1 ? "Steady state" : "Time"} against the fastest, by program`,
    html(
      "div",
      { class: "overview" },
      table([{ title: "Program", cell: ({ file }) => file }, ...columns], programs, {
        stacks: true,
      }),
    ),
  );
}

/** @param {Disagreement} site @param {string} variant */
function drawFate({ fates, reasons, inlining_reasons: inliningReasons }, variant) {
  const [inlined, refused] = [inliningReasons[variant], reasons[variant]];
  const why = inlined && refused ? `${inlined}; refused: ${refused}` : (inlined ?? refused);
  return [badge(fates[variant] ?? "unseen"), " ", html("small", { class: "why" }, why)];
}

/** @param {Disagreement} site @param {string[]} variants */
function drawByFate(site, variants) {
  const { fates, reasons, inlining_reasons: inliningReasons } = site;
  const alike = groupBy(
    variants,
    (name) => `${fates[name]} ${reasons[name]} ${inliningReasons[name]}`,
  );
  return [...alike.values()].map((names) =>
    html("p", { class: "by-fate" }, drawFate(site, names[0]), " ", joined(names.map(code), " ")),
  );
}

/** @param {Disagreement[]} sites @param {string[]} variants @param {number} step */
function drawDisagreements(sites, variants, step) {
  /** @type {Column<Disagreement>[]} */
  const fates =
    variants.length > MAX_VARIANT_COLUMNS
      ? [{ title: "Fates", cell: (site) => drawByFate(site, variants) }]
      : variants.map((name) => ({ title: spaced(name), cell: (site) => drawFate(site, name) }));
  /** @type {Column<Disagreement>} */
  const place = {
    title: "Site",

    cell: (site) => [
      html("b", {}, `${site.caller} → ${site.callee}`),
      ` ${placeLabel(site)}`,
      html("small", { class: "below" }, `${counted(site.calls, "call")} of the callee`),
      html("code", { class: "below" }, site.code),
    ],
  };
  const searchBy = (/** @type {Disagreement} */ site) => `${site.caller} ${site.callee}`;
  return html(
    "div",
    { class: "disagreements" },
    table([place, ...fates], sites, { step, searchBy, stacks: true }),
  );
}

/**
 * `none` differs on every inlined site, which would hide where the others do.
 * @param {Program} program
 */
function drawDecisions({ disagreements, results }) {
  const variants = results.map(({ variant }) => variant);
  const others = variants.filter((name) => !/^none\b(?!\.)/.test(name));
  /** @param {Disagreement} site */
  const isDisputed = ({ fates }) =>
    others.length < 2 || new Set(others.flatMap((name) => fates[name] ?? [])).size > 1;
  const byDispute = groupBy(
    disagreements,
    (site) => others.length === variants.length || isDisputed(site),
  );
  const [disputed, rest] = [byDispute.get(true), byDispute.get(false)];
  return [
    card(
      "Decisions that differ",
      disputed
        ? drawDisagreements(disputed, variants, 15)
        : note(
            `Every site that was compiled has the same fate${rest ? ", but for none" : " throughout"}.`,
          ),
    ),
    rest &&
      card(
        `${counted(rest.length, "site")} where only none differs`,
        drawDisagreements(rest, variants, 5),
      ),
  ];
}

/** @param {Program} program */
function drawOutputCheck({ output }) {
  if (!output.same)
    return warning(
      output.same === false
        ? `The output differs at line ${output.line}.`
        : `There were too few runs to tell whether the program itself varies, at line ${output.line}.`,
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

/** @param {Experiment} experiment @param {string} [only] A program's file. */
function drawCaveats({ complete, lost, warming_up: warming }, only) {
  const isMeant = (/** @type {string} */ file) => !only || file === only;
  const files = warming.filter(isMeant);
  return [
    !complete && warning("Stopped early: these are the results so far."),
    lost
      .filter(({ file }) => isMeant(file))
      .map(({ file, flags, reason }) =>
        warning(`A run of ${file} with `, code(flags), ` was lost: ${reason}`),
      ),
    files.length > 0 &&
      warning(
        `In ${files.join(", ")}, code was still being made during the steady state. Raise `,
        code("--repeat"),
        ".",
      ),
  ];
}

/** @param {Experiment} experiment @returns {Page} */
function experimentPage(experiment) {
  const { simulated, runs, policy, variants, programs } = experiment;
  const means = variants.filter((variant) => "time_ms" in variant);
  const sections = programs
    .filter(({ results }) => results.length)
    .map((program, index) =>
      section(
        `program-${index + 1}`,
        program.file,
        drawOutputCheck(program),
        drawCaveats(experiment, program.file),
        drawMeasures(experiment, program.results),
        drawDecisions(program),
      ),
    );
  if (programs.length > 1 && means.length)
    sections.unshift(
      section(
        "mean",
        "Geometric mean",
        drawCaveats(experiment),
        drawMeasures(experiment, means),
        variants.length <= MAX_VARIANT_COLUMNS && drawOverview(experiment),
      ),
    );
  return {
    subject: programs.length > 1 ? counted(programs.length, "program") : programs[0].file,
    method: simulated ? "simulator" : counted(runs, "run"),
    policy,
    sections,
  };
}
