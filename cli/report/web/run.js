// An index of one run, which answers the views' questions about it.

/**
 * One call in the tree of one compilation.
 * @typedef {object} Decision
 * @property {Compilation} compilation
 * @property {PlannedCall} call
 * @property {number} index In the compilation's calls.
 * @property {Decision | undefined} parent
 * @property {Decision[]} children
 */

/** @param {Compilation} compilation */
const compilationLabel = ({ id, root, outcome }) =>
  `#${id} ${root}${outcome === "installed" ? "" : ` (${outcome})`}`;
/** @param {Compilation} compilation */
const lasted = ({ outcome }) => Number(outcome === "installed");

/**
 * Code that was in use at the end first, then the most frequent call, then the latest code.
 * @param {Decision} a
 * @param {Decision} b
 */
const byRelevance = (a, b) =>
  lasted(b.compilation) - lasted(a.compilation) ||
  b.call.frequency - a.call.frequency ||
  b.compilation.id - a.compilation.id;

/** @param {Compilation} a @param {Compilation} b */
const lastingFirst = (a, b) => lasted(b) - lasted(a) || b.id - a.id;

/** @template T @param {T[]} items @param {T | undefined} wanted @returns {T | undefined} */
const preferring = (items, wanted) => items.find((item) => item === wanted) ?? items[0];

/**
 * The call and those that it is inlined into, innermost first.
 * @param {Decision | undefined} decision
 * @returns {Decision[]}
 */
const pathOf = (decision) => (decision ? [decision, ...pathOf(decision.parent)] : []);

/**
 * The calls come in preorder, each with its depth.
 * @param {Compilation} compilation
 */
function linkCalls(compilation) {
  /** @type {Decision[]} */
  const latestByDepth = [];
  return compilation.calls.map((call, index) => {
    const parent = latestByDepth[call.depth - 1];
    latestByDepth[call.depth] = { compilation, call, index, parent, children: [] };
    parent?.children.push(latestByDepth[call.depth]);
    return latestByDepth[call.depth];
  });
}

/**
 * Numbers the deoptimizations from 1, and gives each the rest of its chain.
 * @param {LogRecord[]} records
 */
function linkDeopts(records) {
  /** @type {LogRecord[]} */
  const deopts = [];
  for (const record of records) {
    const last = deopts[deopts.length - 1];
    if (record.event === "deopt") deopts.push({ ...record, id: deopts.length + 1, discarded: [] });
    if (record.event === "deopt rewrite") last.became = record.after;
    if (record.event === "deopt discard") last.discarded.push(record.compilation);
  }
  return deopts;
}

class Run {
  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    this.events = data.timeline.traceEvents;
    const records = this.events.filter(({ ph }) => ph === "i").map(({ args }) => args);
    this.byEvent = groupBy(records, ({ event }) => event);
    this.byCompilation = groupBy(records, ({ compilation }) => compilation);
    this.deopts = linkDeopts(records);
    this.total = this.records("calls total")[0];
    this.milliseconds = this.total.time_ns / 1e6;
    this.calls = new Map(this.records("calls").map((row) => [row.function, row]));
    this.lines = new Map(data.source.functions.map(({ name, line }) => [name, line]));
    /** @type {Set<string>} */
    this.functions = new Set([...this.lines.keys(), ...this.calls.keys()]);
    this.lineCount = data.source.text.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/).length;

    this.compilations = data.explanation.compilations;
    this.byId = new Map(this.compilations.map((compilation) => [compilation.id, compilation]));
    this.plans = new Map(this.compilations.map((each) => [each, linkCalls(each)]));
    this.decisions = [...this.plans.values()].flat().sort(byRelevance);
    const inFile = this.decisions.filter(({ call }) => !call.file);
    this.bySite = groupBy(inFile, ({ call }) => placeLabel(call));
    this.byCallee = groupBy(this.decisions, ({ call }) => call.callee);
    this.hottest = this.decisions
      .filter(({ call }) => call.calls_left !== undefined)
      .sort((a, b) => (b.call.calls_left ?? 0) - (a.call.calls_left ?? 0));
    this.byLine = this.indexLines();
    this.byRoot = groupBy(this.compilations, ({ root }) => root);
    this.deoptsByRoot = groupBy(this.deopts, (deopt) => this.byId.get(deopt.compilation)?.root);
    this.tracks = this.indexTracks();
  }

  /** The spans of each of the timeline's tracks. A function's or a loop's have no `args`. */
  indexTracks() {
    const spans = groupBy(
      this.events.filter(({ ph }) => ph === "X"),
      ({ tid }) => tid,
    );
    const all = this.events
      .filter(({ name, tid }) => name === "thread_name" && spans.has(tid))
      .map(({ tid, args }) => ({ name: String(args.name), spans: spans.get(tid) ?? [] }));
    // The bodies of a function that is redefined have one name, and share a row.
    const units = groupBy(
      all.filter((each) => !each.spans[0].args),
      ({ name }) => name,
    );
    return { workers: all.filter((each) => each.spans[0].args), units };
  }

  indexLines() {
    /** @type {Compilation[][]} */
    const byLine = [];
    const isListed = (/** @type {Compilation} */ { id }) => Number(id in this.data.code);
    const inOrder = [...this.compilations].sort(
      (a, b) => isListed(b) - isListed(a) || lastingFirst(a, b),
    );
    for (const compilation of inOrder) {
      const lines = new Set(this.data.code[compilation.id]?.graph.origins.map(([line]) => line));
      for (const { file, line } of compilation.calls) if (!file) lines.add(line);
      for (const line of lines) if (!byLine[line]?.push(compilation)) byLine[line] = [compilation];
    }
    return byLine;
  }

  /** @param {string} event */
  records(event) {
    return this.byEvent.get(event) ?? [];
  }

  /** @param {Compilation} compilation @param {string} event */
  recordOf({ id }, event) {
    return this.byCompilation.get(id)?.find((record) => record.event === event);
  }

  /**
   * False for a record about code from eval() or defineFunction().
   * @param {LogRecord} record
   */
  isInFile({ file }) {
    return file === this.data.source.name;
  }

  /** @param {Compilation} compilation */
  plan(compilation) {
    return this.plans.get(compilation) ?? [];
  }

  /**
   * Those with an instruction or a call from the line, the most useful first.
   * @param {number} line
   */
  compilationsAt(line) {
    return this.byLine[line] ?? [];
  }

  /**
   * Of a function itself, its clones and their loops.
   * @param {string} name
   */
  compilationsOf(name) {
    return this.compilations.filter((each) => each.function === name).sort(lastingFirst);
  }

  /** @param {Place} site */
  decisionsAt(site) {
    return this.bySite.get(placeLabel(site)) ?? [];
  }

  /**
   * Those in the code that was in use at the end, or else in code that was thrown away.
   * @param {Place} site
   */
  decisiveAt(site) {
    const byOutcome = groupBy(this.decisionsAt(site), ({ compilation }) => compilation.outcome);
    return byOutcome.get("installed") ?? byOutcome.get("invalidated") ?? [];
  }

  /** @param {Place} site @returns {Fate} */
  fateAt(site) {
    const fates = new Set(this.decisiveAt(site).map(({ call }) => call.fate));
    if (fates.has("inlined")) return fates.size > 1 ? "mixed" : "inlined";
    return fates.has("indirect") ? "indirect" : fates.size ? "refused" : "unseen";
  }

  /**
   * The decision that best explains a site's fate: a refusal if there is one.
   * @param {Place} site
   * @param {Compilation | undefined} preferred
   * @returns {Decision | undefined}
   */
  tellingDecision(site, preferred) {
    const decisive = this.decisiveAt(site);
    const refusals = decisive.filter(({ call }) => call.fate !== "inlined");
    const best = refusals.length ? refusals : decisive;
    return best.find(({ compilation }) => compilation === preferred) ?? best[0];
  }

  /**
   * The inlined call that a deoptimization happened in; undefined for the root.
   * @param {LogRecord} deopt
   * @param {Compilation} compilation
   */
  decisionAround({ inlined_at: sites, inside }, compilation) {
    const [name] = inside.split(" "); // A clone's label goes on after its name.
    return this.plan(compilation).find(
      (decision) =>
        decision.call.callee === name &&
        decision.call.depth === sites.length &&
        pathOf(decision).every(({ call }, index) => placeLabel(call) === placeLabel(sites[index])),
    );
  }
}
