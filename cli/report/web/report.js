// The page of `trifle report`: an index of the run, the moves between its views, and its tables.

/** @typedef {{compilation: Compilation, call: PlannedCall}} Decision */

class Run {
  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    this.events = data.timeline.traceEvents;
    this.compilations = data.explanation.compilations;
    this.byId = new Map(this.compilations.map((compilation) => [compilation.id, compilation]));
    this.lines = new Map(data.source.functions.map(({ name, line }) => [name, line]));
    /** @type {Decision[]} */
    this.decisions = this.compilations.flatMap((compilation) =>
      compilation.calls.map((call) => ({ compilation, call })),
    );
    this.bySite = groupBy(
      this.decisions.filter(({ call }) => this.isInFile(call)),
      ({ call }) => placeLabel(call),
    );
    const records = this.events.filter(({ ph }) => ph === "i").map(({ args }) => args);
    this.byEvent = groupBy(records, ({ event }) => event);
    this.total = this.records("calls total")[0];
    this.milliseconds = this.total.time_ns / 1e6;
  }

  /** @param {string} event */
  records(event) {
    return this.byEvent.get(event) ?? [];
  }

  /**
   * False for code from eval() or defineFunction().
   * @param {{file?: string}} place
   */
  isInFile({ file }) {
    return file === this.data.source.path || file === this.data.source.name;
  }

  /**
   * Finds again a call that the JSON holds a copy of.
   * @param {PlannedCall} copy
   */
  decisionFor(copy) {
    const keys = /** @type {const} */ (["line", "column", "path", "callee", "reason", "frequency"]);
    return this.decisions
      .filter(({ call }) => keys.every((key) => call[key] === copy[key]))
      .sort(byRelevance)[0];
  }

  /** @param {Place} site */
  decisionsAt(site) {
    return this.bySite.get(placeLabel(site)) ?? [];
  }

  /**
   * By the code in use at the end, or else by code that was thrown away.
   * @param {Place} site
   * @returns {Fate}
   */
  fateAt(site) {
    const byOutcome = groupBy(this.decisionsAt(site), ({ compilation }) => compilation.outcome);
    const fates = new Set(
      (byOutcome.get("installed") ?? byOutcome.get("invalidated"))?.map(({ call }) => call.fate),
    );
    if (fates.has("inlined")) return fates.size > 1 ? "mixed" : "inlined";
    return fates.has("indirect") ? "indirect" : fates.size ? "refused" : "unseen";
  }
}

/** The source, the inlining tree and the decision side by side, each following the others. */
class Workbench {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {SourceView} */
    this.source = new SourceView(run, this);
    /** @type {TreeView} */
    this.tree = new TreeView(run, this);
    this.details = html(
      "div",
      { class: "pane details", tabindex: -1, "aria-live": "polite" },
      note("Choose a call in the source or in the tree to see why it was or was not inlined."),
    );
    this.element = html(
      "div",
      { class: "workbench" },
      this.source.element,
      this.tree.element,
      this.details,
    );
  }

  /** @param {Place} site */
  chooseSite(site) {
    const decisions = [...this.run.decisionsAt(site)].sort(byRelevance);
    const inShownTree = decisions.find(({ compilation }) => compilation === this.tree.compilation);
    if (decisions.length) return this.chooseDecision(inShownTree ?? decisions[0]);
    this.source.mark(site);
    this.tree.mark(null);
    refill(
      this.details,
      html("h3", {}, badge("unseen"), ` at ${placeLabel(site)}`),
      note(
        "No compilation reached this call: it had not run by then, it calls a builtin, or its function was never hot.",
      ),
    );
  }

  /** @param {Decision} decision */
  chooseDecision(decision) {
    const isInFile = this.run.isInFile(decision.call);
    this.source.mark(isInFile ? decision.call : null);
    this.tree.show(decision.compilation);
    this.tree.mark(decision.call);
    const hadFocus = this.details.contains(document.activeElement);
    refill(
      this.details,
      drawDecision(decision, isInFile ? this.run.decisionsAt(decision.call) : [], this),
    );
    this.details.scrollTop = 0;
    if (hadFocus) this.details.focus({ preventScroll: true });
  }

  /**
   * A link from elsewhere on the page.
   * @param {Content} label
   * @param {() => void} choose
   * @param {HTMLElement} view
   */
  linkTo(label, choose, view) {
    return link(label, () => {
      this.element.parentElement?.scrollIntoView();
      choose();
      const current = view.querySelector("[aria-current]");
      (current instanceof HTMLButtonElement ? current : view).focus({ preventScroll: true });
    });
  }

  /** @param {Content} label @param {number | undefined} line */
  lineLink(label, line) {
    return line
      ? this.linkTo(label, () => this.source.mark({ line, column: 0 }), this.source.pane)
      : label;
  }

  /** @param {string} name */
  functionLink(name) {
    return this.lineLink(name, this.run.lines.get(name));
  }

  /** @param {string} name @param {LogRecord} record */
  placeLink(name, { file, line, column }) {
    const place = placeLabel({ line, column });
    return this.run.isInFile({ file })
      ? this.lineLink(`${name} ${place}`, line)
      : `${name} in ${file} ${place}`;
  }

  /** @param {LogRecord} record */
  codeLink({ compilation }) {
    return this.compilationLink(
      `#${compilation} ${this.run.byId.get(compilation)?.root}`,
      compilation,
    );
  }

  /** @param {Content} label @param {number} id */
  compilationLink(label, id) {
    const compilation = this.run.byId.get(id);
    return compilation
      ? this.linkTo(label, () => this.tree.show(compilation), this.tree.pane)
      : label;
  }
}

/**
 * Installed code first, then the most frequent.
 * @param {Decision} a
 * @param {Decision} b
 */
function byRelevance(a, b) {
  const lasted = (/** @type {Decision} */ { compilation }) =>
    Number(compilation.outcome === "installed");
  return lasted(b) - lasted(a) || b.call.frequency - a.call.frequency;
}

/** @param {Run} run @param {Workbench} workbench */
function drawCallTable(run, workbench) {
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
      cell: (row) => (row === run.total ? "Total" : workbench.functionLink(row.function)),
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

/** @param {RunData} data @returns {Page} */
function reportPage(data) {
  const run = new Run(data);
  const workbench = new Workbench(run);
  const backEnd = {
    gcc: "quick tier and libgccjit",
    quick: "quick tier alone",
    sim: "simulator",
    off: "interpreter alone",
  }[data.jit];
  const hottest = data.hottest[0];
  const first = hottest
    ? run.decisionFor(mostFrequent(hottest.sites))
    : [...run.decisions].sort(byRelevance)[0];
  return {
    subject: data.source.path,
    tags: [
      backEnd,
      data.sync && "--sync",
      data.jit !== "off" && `--inline=${data.explanation.policy}`,
    ],
    sections: [
      section("summary", "Summary", drawSummary(run, workbench)),
      section("inlining", "Source and inlining", workbench.element),
      section("timeline", "Timeline", drawTimeline(run, workbench)),
      section("calls", "Calls", drawCallTable(run, workbench)),
      section("histograms", "Histograms", drawHistograms(run)),
    ],
    start: () => first && workbench.chooseDecision(first),
  };
}
