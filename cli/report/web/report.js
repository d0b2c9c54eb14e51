// The page of `trifle report`, and its tables.

/** @param {Selector} selector */
function drawCallTable(selector) {
  const { run } = selector;
  const counts = {
    total: "Total",
    interpreted: "Interpreted",
    optimized: "Compiled",
    direct: "Direct",
    inlined: "Inlined",
    indirect: "Indirect",
    invalidations: "Invalidations",
  };
  /** @type {Column<LogRecord>[]} */
  const columns = [
    {
      title: "Function",
      key: (row) => row.function,
      cell: (row) => (row === run.total ? "Total" : selector.functionLink(row.function)),
    },
  ];
  for (const [name, title] of Object.entries(counts))
    columns.push({
      title,
      numeric: true,
      key: (row) => row[name],
      cell: (row) => figure(row[name]),
    });
  return card(
    "Calls of each function",
    note(
      "Total = interpreted + compiled = direct + inlined + indirect. Clones count under their original.",
    ),
    table(columns, run.records("calls"), {
      step: 15,
      searchBy: (row) => row.function,
      total: run.total,
    }),
  );
}

/** @param {Run} run */
function drawHistograms(run) {
  const titles = {
    reasons: ["Reasons for not inlining", "Reason"],
    deopts: ["Deoptimizations by place", "Place and assumption"],
    calls: ["Calls", "Function"],
    nodes: ["Nodes at the end of the run", "Kind and state"],
  };
  const histograms = groupBy(run.records("histogram row"), (row) => row.histogram);
  return html(
    "div",
    { class: "pair" },
    Object.entries(titles).map(([kind, [title, heading]]) => {
      const rows = histograms.get(kind);
      return card(
        title,
        !rows
          ? note("None.")
          : table(
              [
                { title: heading, cell: (row) => row.name },
                { title: "Count", cell: (row) => meter(row.count, rows[0].count) },
              ],
              rows,
              { step: 8 },
            ),
      );
    }),
  );
}

/**
 * A search among the program's functions, most called first.
 * @param {Selector} selector
 */
function drawSearch(selector) {
  const { run } = selector;
  const calls = (/** @type {string} */ name) => run.calls.get(name)?.total ?? 0;
  const names = [...run.functions].sort((a, b) => calls(b) - calls(a));
  const list = html("div");
  const pages = pager(list, 10, (/** @type {string} */ name) =>
    html("div", {}, selector.functionLink(name), html("small", {}, counted(calls(name), "call"))),
  );
  const { input, status, update } = searchBox(() => names, String, show);
  const results = html("div", { class: "results-list", hidden: true }, status, list, pages.more);
  /** @param {string[]} found */
  function show(found) {
    const isExact = (/** @type {string} */ name) => Number(name === input.value.trim());
    pages.show(found.sort((a, b) => isExact(b) - isExact(a)));
    results.hidden = !input.value.trim();
  }
  /** @param {KeyboardEvent} event */
  function press(event) {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const isInBox = event.target === input;
    if (step) stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    else if (event.key === "Escape" && !isInBox) input.focus();
    else if (event.key === "Enter" && isInBox && !results.hidden) stops[1]?.click();
    else return;
    event.preventDefault();
  }
  fill(input, { placeholder: "Find a function", "aria-label": "Find a function" }, null);
  input.onfocus = () => results.hidden && update();
  const element = html(
    "div",
    { class: "search", role: "search", onkeydown: press },
    input,
    results,
  );
  element.addEventListener("focusout", ({ relatedTarget: next }) => {
    if (!(next instanceof Node && element.contains(next))) results.hidden = true;
  });
  return element;
}

/** @param {RunData} data @returns {Page} */
function reportPage(data) {
  const run = new Run(data);
  const selector = new Selector(run);
  const backEnd = {
    gcc: "quick tier and libgccjit",
    quick: "quick tier alone",
    sim: "simulator",
    off: "interpreter alone",
  }[data.jit];
  return {
    subject: data.source.path,
    method: backEnd,
    policy: data.jit === "off" ? undefined : data.explanation.policy,
    search: drawSearch(selector),
    sections: [
      section("summary", "Summary", drawSummary(selector)),
      section("inlining", "Source and inlining", drawWorkbench(selector)),
      section("timeline", "Timeline", drawWarmUp(selector), drawTimeline(selector)),
      section("calls", "Calls", drawCallTable(selector)),
      section("histograms", "Histograms", drawHistograms(run)),
    ],
    start: () => selector.start(),
  };
}
