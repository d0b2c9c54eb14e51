// A run in brief: where the calls went, what was not inlined, and why compiled code was left.

/** @param {Run} run */
function drawWarnings(run) {
  const { failed, status, jit } = run.data;
  const failures = new Set(run.records("opt fail").map(({ reason }) => reason));
  return [
    failed &&
      warning(
        `The program failed or was stopped, with status ${status}. This is the run up to then.`,
      ),
    [...failures].slice(0, 3).map((reason) => warning(`A compilation failed: ${reason}`)),
    jit !== "off" &&
      !run.compilations.length &&
      warning("Nothing got hot enough to compile. Try a lower ", code("--compile-threshold"), "."),
  ];
}

/** @param {Run} run */
function drawTiles(run) {
  const { total } = run;
  /** @param {number} count @param {string} noun */
  const tile = (count, noun) => [figure(count), plural(count, noun)];
  const tiles = [
    [
      duration(run.milliseconds),
      run.data.jit === "sim" ? "on the simulator's clock" : "while counting calls",
    ],
    tile(total.total, "call"),
    [percent(total.inlined, total.total), "of calls ran inlined"],
    tile(run.records("opt done").length, "compilation"),
    [figure(run.records("opt promoted").length), "promoted to GCC's code"],
    [figure(total.invalidations), "thrown away"],
    tile(run.records("deopt").length, "deoptimization"),
  ];
  return html(
    "div",
    { class: "tiles" },
    tiles.map(([value, label]) => html("div", { class: "card" }, html("b", {}, value), label)),
  );
}

/**
 * @param {string} title
 * @param {[string, string, number][]} parts Each a style, a label and a count.
 */
function drawSplit(title, parts) {
  const whole = parts.reduce((sum, [, , count]) => sum + count, 0);
  return html(
    "div",
    {},
    html("h4", {}, title),
    html(
      "div",
      { class: "stack" },
      parts.map(
        ([style, , count]) =>
          count > 0 &&
          html("i", { class: `paint ${style}`, style: `width:${share(count, whole)}` }),
      ),
    ),
    html(
      "div",
      { class: "legend" },
      parts.map(([style, label, count]) =>
        html(
          "span",
          {},
          html("i", { class: `paint ${style}` }),
          `${label} `,
          html("b", {}, percent(count, whole)),
          ` (${figure(count)})`,
        ),
      ),
    ),
  );
}

/** @param {PlannedCall[]} calls */
const mostFrequent = (calls) =>
  calls.reduce((most, call) => (call.frequency > most.frequency ? call : most));

/** @param {Run} run @param {Workbench} workbench */
function drawHottest(run, workbench) {
  if (!run.data.hottest.length)
    return note("The compiled code that was in use at the end has no calls left.");
  const rows = run.data.hottest.map(({ calls, sites }) => {
    const call = mostFrequent(sites);
    return { calls, call, choose: () => workbench.chooseDecision(run.decisionFor(call)) };
  });
  return table(
    [
      { title: "Callee", cell: ({ call }) => workbench.functionLink(call.callee) },
      { title: "Calls not inlined", cell: ({ calls }) => meter(calls, rows[0].calls) },
      {
        title: "Most frequent site",
        cell: ({ call, choose }) =>
          workbench.linkTo(`${call.caller} ${placeLabel(call)}`, choose, workbench.tree.pane),
      },
      { title: "Reason", cell: ({ call }) => call.reason },
      {
        title: "To inline it",
        cell: ({ call }) => [call.flag ?? call.force_flag].map((flag) => flag && code(flag)),
      },
    ],
    rows,
  );
}

/** @param {LogRecord} deopt */
function deoptCause(deopt) {
  if (deopt.cause === "stress") return code("--stress=deopt");
  if (deopt.cause !== "guard")
    return `a call returned into code that had been thrown away: ${deopt.reason}`;
  return ["assumed ", code(deopt.assumed), deopt.met && [", met ", code(deopt.met)]];
}

/** @param {Run} run @param {Workbench} workbench */
function drawDeopts(run, workbench) {
  const alike = groupBy(run.records("deopt"), (deopt) =>
    JSON.stringify([
      deopt.file,
      deopt.line,
      deopt.column,
      deopt.cause,
      deopt.assumed,
      deopt.compilation,
      deopt.tier,
    ]),
  );
  if (!alike.size) return note("Compiled code never went back to the interpreter.");
  return table(
    [
      { title: "First at", cell: ([deopt]) => duration(deopt.time_ns / 1e6) },
      { title: "Times", numeric: true, cell: (deopts) => figure(deopts.length) },
      { title: "Code", cell: ([deopt]) => workbench.codeLink(deopt) },
      { title: "Tier", cell: ([deopt]) => deopt.tier },
      {
        title: "Where",
        cell: ([deopt]) => [workbench.placeLink(deopt.inside, deopt), " ", code(deopt.code)],
      },
      { title: "Why", cell: ([deopt]) => deoptCause(deopt) },
    ],
    [...alike.values()],
    { step: 5 },
  );
}

/** @param {Run} run @param {Workbench} workbench */
function drawInvalidations(run, workbench) {
  return table(
    [
      { title: "At", cell: (record) => duration(record.time_ns / 1e6) },
      { title: "Code", cell: (record) => workbench.codeLink(record) },
      { title: "Tier", cell: (record) => record.tier },
      { title: "Why", cell: (record) => record.reason },
      { title: "Where", cell: (record) => record.line && workbench.placeLink(record.node, record) },
    ],
    run.records("opt invalidated"),
    { step: 5 },
  );
}

/** @param {Run} run @param {Workbench} workbench */
function drawSummary(run, workbench) {
  const { total } = run;
  return [
    drawWarnings(run),
    drawTiles(run),
    card(
      "Where the calls went",
      html(
        "div",
        { class: "pair" },
        drawSplit("By tier", [
          ["compiled", "compiled", total.optimized],
          ["interpreted", "interpreted", total.interpreted],
        ]),
        drawSplit("By kind of call", [
          ["inlined", "inlined", total.inlined],
          ["refused", "direct", total.direct],
          ["indirect", "indirect", total.indirect],
        ]),
      ),
    ),
    run.records("opt done").length > 0 && [
      card("The hottest calls that were not inlined", drawHottest(run, workbench)),
      card("Deoptimizations", drawDeopts(run, workbench)),
    ],
    total.invalidations > 0 && card("Code that was thrown away", drawInvalidations(run, workbench)),
  ];
}
