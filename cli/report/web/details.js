// The selection in words: why a call was or was not inlined, where a function was, what became of a
// compilation, and why compiled code was left.

/** @param {Content[]} items @param {string} separator */
const joined = (items, separator) =>
  items.length > 0 && items.map((item, index) => [index > 0 && separator, item]);
/** @param {LogRecord} record */
const timeOf = (record) => duration(record.time_ns / 1e6);

/**
 * @template T
 * @param {string} title @param {Column<T>[]} columns @param {T[]} rows
 */
const subtable = (title, columns, rows) =>
  rows.length > 0 && [html("h4", {}, title), table(columns, rows, { step: 10, stacks: true })];

/** @param {PlannedCall} call @returns {[string, Content][]} */
function refusalFacts(call) {
  const { margin, spenders = [], spent = 0, size, searched } = call;
  // What was inlined before matters only to a limit that counts it.
  const isCrowded = spenders.length > 0 && (!margin || margin.needed >= spent + size);
  const takers = spenders.map((spender) => `${spender.callee} (${figure(spender.size)})`);
  const flags = [call.flag, call.force_flag].flatMap((text) => (text ? [flag(text)] : []));
  return [
    [
      "Margin",
      margin && [
        code(margin.parameter),
        ` is ${figure(margin.limit)}, and this call needed ${figure(margin.needed)}`,
      ],
    ],
    ["Spent by then", isCrowded && `${counted(spent, "node")}, most on ${takers.join(", ")}`],
    [
      "To inline it",
      joined(flags, " or ") ||
        (searched ? "no flag found" : "not searched, as hotter refusals took all the effort"),
    ],
  ];
}

/** @param {PlannedCall} call @returns {[string, Content][]} */
function cures(call) {
  if (call.fate !== "inlined") return call.fate === "refused" ? refusalFacts(call) : [];
  const site = call.file ? `${call.caller}:${call.callee}` : placeLabel(call);
  return [["To keep the call", flag(forShell(`--never-inline=${site}`))]];
}

/** @param {Selector} selector @param {Compilation} compilation @param {Decision} [decision] */
function drawPath(selector, compilation, decision) {
  const calls = pathOf(decision).reverse();
  const links = calls.map((each) => selector.link(each.call.callee, addressOf(each)));
  return joined([selector.compilationLink(compilation.id), ...links], " > ");
}

/** @param {Selector} selector @param {Decision} decision */
function drawOtherDecisions(selector, decision) {
  const atSite = decision.call.file ? [] : selector.run.decisionsAt(decision.call);
  const alike = groupBy(
    atSite.filter((other) => other !== decision),
    ({ compilation, call }) => `${compilation.id} ${call.callee} ${call.reason}`,
  );
  return subtable(
    "The same site elsewhere",
    [
      {
        title: "Compilation",
        cell: ([other]) => selector.compilationLink(other.compilation.id, addressOf(other)),
      },
      { title: "Callee", cell: ([{ call }]) => call.callee },
      {
        title: "Fate",
        cell: ([{ call }]) => [badge(call.fate), " ", html("small", {}, call.reason)],
      },
      { title: "Paths", numeric: true, cell: (paths) => paths.length },
    ],
    [...alike.values()],
  );
}

/** @param {Selector} selector @param {Decision} decision */
function describeCall(selector, decision) {
  const { compilation, call } = decision;
  const figures = Object.entries(call.figures).map(([name, value]) => `${name} ${figure(value)}`);
  const isIndirect = call.fate === "indirect";
  return [
    html(
      "h3",
      {},
      [badge(call.fate), " ", selector.functionLink(call.caller), " → "],
      selector.functionLink(call.callee),
      ` at ${call.file ? `${call.file} ` : ""}${placeLabel(call)}`,
    ),
    facts([
      [
        "Reason",
        [
          html("b", {}, call.reason),
          isIndirect
            ? ": the site has had too many callees to inline any"
            : [", decided by ", code(call.decider)],
        ],
      ],
      [
        "Numbers",
        [
          !isIndirect && `${counted(call.size, "node")}, `,
          `frequency ${figure(call.frequency)}`,
          figures.length > 0 && `; ${figures.join(", ")}`,
        ],
      ],
      ...cures(call),
      ["Path", drawPath(selector, compilation, decision)],
    ]),
    drawOtherDecisions(selector, decision),
  ];
}

/** @param {Place} place */
const describeSite = (place) => [
  html("h3", {}, badge("unseen"), ` at ${placeLabel(place)}`),
  note(
    "No compilation reached this call: it had not run by then, it calls a builtin, or its function was never hot.",
  ),
];

/**
 * A row for each site and reason, which leads to the most relevant decision there.
 * @param {Selector} selector @param {string} title @param {Decision[]} decisions
 */
function drawSites(selector, title, decisions) {
  const sites = groupBy(
    decisions,
    ({ call }) => `${call.caller} ${placeLabel(call)} ${call.reason}`,
  );
  /** @param {Decision[]} alike */
  function drawCompilations(alike) {
    const others = new Set(alike.map(({ compilation }) => compilation)).size - 1;
    return [compilationLabel(alike[0].compilation), others > 0 && ` and ${figure(others)} more`];
  }
  return subtable(
    title,
    [
      { title: "Site", cell: ([decision]) => selector.siteLink(decision) },
      { title: "Reason", cell: ([{ call }]) => call.reason },
      { title: "In", cell: drawCompilations },
    ],
    [...sites.values()],
  );
}

/** @param {Selector} selector @param {LogRecord[]} deopts */
const drawDeoptList = (selector, deopts) =>
  subtable(
    "Deoptimizations",
    [
      { title: "At", cell: timeOf },
      { title: "Where", cell: (deopt) => selector.deoptLink(deopt) },
      { title: "Why", cell: deoptCause },
    ],
    deopts,
  );

/** @param {Selector} selector @param {Compilation[]} compilations @param {Address} [rest] */
function drawSomeLinks(selector, compilations, rest) {
  const SHOWN = 6;
  const links = compilations.slice(0, SHOWN).map(({ id }) => selector.compilationLink(id, rest));
  const others = compilations.length - SHOWN;
  return links.length > 0 && [joined(links, ", "), others > 0 && ` and ${figure(others)} more`];
}

/** @param {Selector} selector @param {string} name */
function describeFunction(selector, name) {
  const { run } = selector;
  const calls = run.calls.get(name);
  const line = run.lines.get(name);
  const decisions = run.byCallee.get(name) ?? [];
  const byInlined = groupBy(decisions, ({ call }) => call.fate === "inlined");
  const siteCount = (/** @type {boolean} */ isInlined) =>
    new Set(byInlined.get(isInlined)?.map(({ call }) => `${call.caller} ${placeLabel(call)}`)).size;
  const kinds = ["inlined", "direct", "indirect"].filter((kind) => calls?.[kind]);
  const counts = kinds.map((kind) => `${figure(calls?.[kind])} ${kind}`);
  return [
    html("h3", {}, `function ${name}`, line && ` at line ${line}`),
    facts([
      ["Calls", counts.join(", ") || "none"],
      [
        "Sites",
        decisions.length
          ? `inlined at ${figure(siteCount(true))}, not inlined at ${figure(siteCount(false))}`
          : "none: no compiled code calls it directly",
      ],
      ["Its own code", drawSomeLinks(selector, run.compilationsOf(name)) || "never compiled"],
    ]),
    drawSites(selector, "Where it was not inlined", byInlined.get(false) ?? []),
    drawSites(selector, "Where it was inlined", byInlined.get(true) ?? []),
  ];
}

/** @param {Selector} selector @param {Compilation} compilation */
function describeCompilation(selector, compilation) {
  const { run } = selector;
  const [done, promoted, thrown, failed] = ["done", "promoted", "invalidated", "fail"].map((step) =>
    run.recordOf(compilation, `opt ${step}`),
  );
  /** @param {LogRecord | undefined} made */
  const cost = (made) =>
    made &&
    `at ${timeOf(made)}: ${counted(made.code_size, "byte")}, made in ${duration(made.total_ms ?? made.backend_ms)}`;
  const fates = groupBy(compilation.calls, (call) => call.fate);
  const counts = [...fates].map(([fate, calls]) => `${figure(calls.length)} ${FATES[fate]}`);
  const deopts = run.deopts.filter((deopt) => deopt.compilation === compilation.id);
  const others = run.byRoot.get(compilation.root)?.filter((other) => other !== compilation) ?? [];
  return [
    html("h3", {}, `compilation ${compilationLabel(compilation)}`),
    facts([
      ["Function", selector.functionLink(compilation.function)],
      ["Quick code", cost(done)],
      ["GCC's code", cost(promoted)],
      ["Failed", failed?.reason],
      ["Calls", counts.join(", ")],
      [
        "Thrown away",
        thrown && [
          `at ${timeOf(thrown)}: ${thrown.reason}`,
          thrown.line && [", ", selector.placeLink(thrown.node, thrown)],
        ],
      ],
      ["Also compiled as", drawSomeLinks(selector, others)],
    ]),
    drawDeoptList(selector, deopts),
  ];
}

/** @param {Selector} selector @param {number} line */
function describeLine(selector, line) {
  const { run } = selector;
  const compilations = run.compilationsAt(line);
  const defined = [...run.lines].filter(([, first]) => first === line).map(([name]) => name);
  const deopts = run.deopts.filter((deopt) => run.isInFile(deopt) && deopt.line === line);
  return [
    html("h3", {}, `line ${line}`),
    facts([
      ["Defines", joined(defined.map(selector.functionLink, selector), ", ")],
      ["Compiled in", drawSomeLinks(selector, compilations, { line })],
    ]),
    !compilations.length &&
      note(
        "No instruction comes from this line: it was never hot, it had not run by then, or it needs no code.",
      ),
    drawDeoptList(selector, deopts),
  ];
}

/** @param {Selector} selector @param {LogRecord} deopt @param {Selected} selected */
function describeDeopt(selector, deopt, { compilation, decision }) {
  const { run } = selector;
  const file = run.isInFile(deopt) ? "" : `${deopt.file} `;
  const discarded = deopt.discarded.flatMap((/** @type {number} */ id) => run.byId.get(id) ?? []);
  const tier = deopt.tier === "gcc" ? "GCC's code" : "quick code";
  /** @param {string} label @param {number} id */
  const neighbour = (label, id) =>
    run.deopts[id - 1] ? [selector.link(label, { deopt: id })] : [];
  return [
    html("h3", {}, `deoptimization in ${deopt.inside} at ${file}${deopt.line}:${deopt.column}`),
    facts([
      ["Why", [deoptCause(deopt), deopt.changed_at && ` at ${deopt.changed_at}`]],
      ["Node became", deopt.became && code(deopt.became)],
      ["When", `at ${timeOf(deopt)}, in ${tier}`],
      ["Path", compilation && drawPath(selector, compilation, decision)],
      ["Rebuilt", deopt.rebuilt_objects && counted(deopt.rebuilt_objects, "object")],
      ["Threw away", drawSomeLinks(selector, discarded)],
      [
        `${figure(deopt.id)} of ${figure(run.deopts.length)}`,
        joined([...neighbour("previous", deopt.id - 1), ...neighbour("next", deopt.id + 1)], ", "),
      ],
    ]),
  ];
}

/** @param {Selector} selector @param {Selected} selected @returns {Content} */
function describe(selector, selected) {
  const { kind, deopt, decision, name, place, compilation } = selected;
  if (deopt) return describeDeopt(selector, deopt, selected);
  if (decision) return describeCall(selector, decision);
  if (name) return describeFunction(selector, name);
  if (kind === "compilation" && compilation) return describeCompilation(selector, compilation);
  if (place) return kind === "site" ? describeSite(place) : describeLine(selector, place.line);
  return note("The address names nothing in this run. Choose a call or a line in the source.");
}
