// The page's one selection. It lives in the address, such as #compilation=5&call=17, so reloading,
// going back and sharing a link need nothing more. No view changes another: each asks for a new
// address, and all follow it.

/**
 * @typedef {object} Address
 * @property {string} [function]
 * @property {number} [compilation]
 * @property {number} [call] Its row in the compilation's tree, from 1.
 * @property {number} [line]
 * @property {number} [column]
 * @property {number} [deopt]
 * @property {string} [view] "code" for the graph and machine code, in place of the tree.
 * @property {string} [tier] Whose machine code to show.
 */

/**
 * What an address means.
 * @typedef {object} Selected
 * @property {"nothing" | "deopt" | "call" | "site" | "line" | "function" | "compilation"} kind
 * @property {Place} [place] In the source. Its column is 0 for a whole line.
 * @property {Compilation} [compilation]
 * @property {Decision} [decision]
 * @property {string} [name] Of a function.
 * @property {LogRecord} [deopt]
 */

/** @param {Decision} decision @returns {Address} */
const addressOf = ({ compilation, index }) => ({ compilation: compilation.id, call: index + 1 });

/** @param {Address} address */
function hashOf(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${given.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

/** @param {string} hash @returns {Address} */
function parseHash(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const text = (/** @type {string} */ key) => parts.get(key) ?? undefined;
  const number = (/** @type {string} */ key) => parseInt(text(key) ?? "") || undefined;
  return {
    function: text("function"),
    line: number("line"),
    column: number("column"),
    compilation: number("compilation"),
    call: number("call"),
    deopt: number("deopt"),
    view: text("view"),
    tier: text("tier"),
  };
}

// Any other hash names a section.
const hasSelection = () => location.hash.includes("=");
/** @param {number | undefined} line */
const wholeLine = (line) => (line ? { line, column: 0 } : undefined);

/** @param {Run} run @param {LogRecord | undefined} deopt @returns {Selected | undefined} */
function selectDeopt(run, deopt) {
  const compilation = run.byId.get(deopt?.compilation);
  if (!deopt || !compilation) return undefined;
  const place = run.isInFile(deopt) ? { line: deopt.line, column: deopt.column } : undefined;
  const decision = run.decisionAround(deopt, compilation);
  return { kind: "deopt", deopt, compilation, place, decision };
}

/**
 * A function is shown in its own code if that lasted and has calls to show, or else in the code that
 * calls it most.
 * @param {Run} run @param {string} name @param {Compilation | undefined} chosen
 * @returns {Selected | undefined}
 */
function selectFunction(run, name, chosen) {
  if (!run.functions.has(name)) return undefined;
  const [own] = run.compilationsOf(name);
  const caller = run.byCallee.get(name)?.[0].compilation;
  const prefersOwn = !caller || (own?.calls.length && lasted(own) >= lasted(caller));
  const compilation = chosen ?? (prefersOwn ? own : caller);
  return { kind: "function", name, compilation, place: wholeLine(run.lines.get(name)) };
}

/** @param {Run} run @param {Compilation} compilation @returns {Selected} */
function selectCompilation(run, compilation) {
  const done = run.recordOf(compilation, "opt done");
  const line = done ? run.isInFile(done) && done.line : run.lines.get(compilation.function);
  return { kind: "compilation", compilation, place: wholeLine(line) };
}

/**
 * Undefined if the run has no such thing.
 * @param {Run} run @param {Address} address @returns {Selected | undefined}
 */
function resolve(run, { function: name, compilation: id, call, line, column, deopt }) {
  const compilation = run.byId.get(id ?? 0);
  if (id && !compilation) return undefined;
  if (deopt) return selectDeopt(run, run.deopts[deopt - 1]);
  if (name) return selectFunction(run, name, compilation);
  if (line) {
    if (line < 1 || line > run.lineCount) return undefined;
    if (column) return { kind: "site", place: { line, column } };
    const shown = compilation ?? run.compilationsAt(line)[0];
    return { kind: "line", place: wholeLine(line), compilation: shown };
  }
  if (!compilation) return undefined;
  if (!call) return selectCompilation(run, compilation);
  const decision = run.plan(compilation)[call - 1];
  const place = decision?.call.file ? undefined : decision?.call;
  return decision && { kind: "call", compilation, decision, place };
}

/**
 * The hottest call that was not inlined, or the next best thing.
 * @param {Run} run @returns {Address}
 */
function firstAddress(run) {
  const decision = run.hottest[0] ?? run.decisions[0];
  if (decision) return addressOf(decision);
  const [compilation] = [...run.compilations].sort(lastingFirst);
  return compilation ? { compilation: compilation.id } : { function: "main" };
}

class Selector {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {Address} */
    this.address = {};
    /** @type {Selected} */
    this.selected = { kind: "nothing" };
    /** @type {Compilation | undefined} A choice in the source stays in this one if it can. */
    this.lastCompilation = undefined;
    /** @type {((selected: Selected) => void)[]} */
    this.followers = [];
    /** @type {(scrolls: boolean) => void} Takes the reader to the source and its neighbours. */
    this.reveal = () => {};
  }

  start() {
    addEventListener("popstate", () => this.readAddress());
    this.readAddress();
    if (hasSelection()) this.reveal(true);
  }

  readAddress() {
    this.address = hasSelection() ? parseHash(location.hash) : firstAddress(this.run);
    this.selected = resolve(this.run, this.address) ?? { kind: "nothing" };
    this.lastCompilation = this.selected.compilation ?? this.lastCompilation;
    for (const follow of this.followers) follow(this.selected);
  }

  /**
   * The view and the tier stay as they are, unless the address has its own.
   * @param {Address} address
   */
  hashFor(address) {
    const { view = this.address.view, tier = this.address.tier } = address;
    return hashOf({ ...address, view, tier });
  }

  /** @param {Address} address */
  go(address) {
    const hash = this.hashFor(address);
    if (hash !== location.hash) history.pushState(null, "", hash);
    this.readAddress();
  }

  /**
   * For the arrow keys, whose many small moves are one step for the Back button.
   * @param {Address} address
   */
  step(address) {
    const change = history.state?.isStep ? "replaceState" : "pushState";
    history[change]({ isStep: true }, "", this.hashFor(address));
    this.readAddress();
  }

  /** @param {Address} address @returns {Attributes} Those that make an `a` lead there. */
  leadTo(address) {
    return {
      href: hashOf(address),
      onclick: (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        const isOutside = !event.currentTarget.closest(".workbench");
        this.go(address);
        this.reveal(isOutside);
      },
    };
  }

  /** @param {Content} label @param {Address} address */
  link(label, address) {
    return html("a", { class: "link", ...this.leadTo(address) }, label);
  }

  /** @param {string} name */
  functionLink(name) {
    return this.run.functions.has(name) ? this.link(name, { function: name }) : name;
  }

  /** @param {number} id @param {Address} [rest] */
  compilationLink(id, rest) {
    const compilation = this.run.byId.get(id);
    return compilation && this.link(compilationLabel(compilation), { ...rest, compilation: id });
  }

  /** @param {Decision} decision */
  siteLink(decision) {
    return this.link(`${decision.call.caller} ${placeLabel(decision.call)}`, addressOf(decision));
  }

  /** @param {LogRecord} deopt */
  deoptLink({ id, inside, line, column }) {
    return this.link(`${inside} ${placeLabel({ line, column })}`, { deopt: id });
  }

  /** @param {string} name @param {LogRecord} record */
  placeLink(name, { file, line, column }) {
    const place = placeLabel({ line, column });
    return this.run.isInFile({ file })
      ? this.link(`${name} ${place}`, { line })
      : `${name} in ${file} ${place}`;
  }
}
