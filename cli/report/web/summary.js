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
    tile(run.deopts.length, "deoptimization"),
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
    legend(
      parts.map(([style, label, count]) => [
        `paint ${style}`,
        [`${label} `, html("b", {}, percent(count, whole)), ` (${figure(count)})`],
      ]),
    ),
  );
}

/** @param {Selector} selector */
function drawHottest(selector) {
  const { hottest } = selector.run;
  if (!hottest.length)
    return note("The compiled code that was in use at the end has no calls left.");
  const most = hottest[0].call.calls_left ?? 0;
  return table(
    [
      { title: "Callee", cell: ({ call }) => selector.functionLink(call.callee) },
      { title: "Calls not inlined", cell: ({ call }) => meter(call.calls_left ?? 0, most) },
      { title: "Most frequent site", cell: (decision) => selector.siteLink(decision) },
      { title: "Reason", cell: ({ call }) => call.reason },
      {
        title: "To inline it",
        cell: ({ call }) => call.callee_flag && flag(call.callee_flag),
      },
    ],
    hottest,
    { stacks: true },
  );
}

/** @param {LogRecord} deopt */
function deoptCause(deopt) {
  if (deopt.cause === "stress") return code("--stress=deopt");
  if (deopt.cause !== "guard")
    return `a call returned into code that had been thrown away: ${deopt.reason}`;
  return ["assumed ", code(deopt.assumed), deopt.met && [", met ", code(deopt.met)]];
}

/** @param {Selector} selector */
function drawDeopts(selector) {
  const alike = groupBy(selector.run.deopts, (deopt) =>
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
      { title: "Code", cell: ([deopt]) => selector.compilationLink(deopt.compilation) },
      { title: "Tier", cell: ([deopt]) => deopt.tier },
      {
        title: "Where",
        cell: ([deopt]) => [selector.deoptLink(deopt), " ", code(deopt.code)],
      },
      { title: "Why", cell: ([deopt]) => deoptCause(deopt) },
    ],
    [...alike.values()],
    { step: 5, stacks: true },
  );
}

/** @param {Selector} selector */
function drawInvalidations(selector) {
  return table(
    [
      { title: "At", cell: (record) => duration(record.time_ns / 1e6) },
      { title: "Code", cell: (record) => selector.compilationLink(record.compilation) },
      { title: "Tier", cell: (record) => record.tier },
      { title: "Why", cell: (record) => record.reason },
      { title: "Where", cell: (record) => record.line && selector.placeLink(record.node, record) },
    ],
    selector.run.records("opt invalidated"),
    { step: 5, stacks: true },
  );
}

/** @param {Selector} selector */
function drawSummary(selector) {
  const { run } = selector;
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
          ["interpreted", TIERS.interpreted, total.interpreted],
          ["quick", TIERS.quick, total.quick],
          ["gcc", TIERS.gcc, total.gcc],
        ]),
        drawSplit("By kind of call", [
          ["inlined", "inlined", total.inlined],
          ["refused", "direct", total.direct],
          ["indirect", "indirect", total.indirect],
        ]),
      ),
    ),
    run.records("opt done").length > 0 && [
      card("The hottest calls that were not inlined", drawHottest(selector)),
      card("Deoptimizations", drawDeopts(selector)),
    ],
    total.invalidations > 0 && card("Code that was thrown away", drawInvalidations(selector)),
  ];
}
