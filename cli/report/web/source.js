// The program's text with each call site marked by its fate, and the decision behind a site.

// The browser lays out only the blocks that are in sight.
const BLOCK_LINES = 50;
const TOKENS =
  /(\/\/.*|\/\*[^]*?\*\/)|("[^"\n]*")|\b(?:function|if|else|while|for|break|continue|return)\b/g;

/**
 * For each UTF-16 unit, an index in TOKEN_STYLES.
 * @param {string} text
 */
function tokenKinds(text) {
  const kinds = new Uint8Array(text.length);
  for (const { 0: token, 1: comment, 2: string, index = 0 } of text.matchAll(TOKENS))
    kinds.fill(comment ? 1 : string ? 2 : 3, index, index + token.length);
  return kinds;
}

const TOKEN_STYLES = ["", "comment", "string", "keyword"];

class SourceView {
  /** @param {Run} run @param {Workbench} workbench */
  constructor(run, workbench) {
    this.run = run;
    this.workbench = workbench;
    this.text = run.data.source.text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
    this.kinds = tokenKinds(this.text);
    /** @type {Map<string, Element>} */
    this.sites = new Map();
    this.lines = this.drawLines();
    const blocks = [];
    for (let first = 0; first < this.lines.length; first += BLOCK_LINES) {
      const lines = this.lines.slice(first, first + BLOCK_LINES);
      blocks.push(html("div", { class: "block", style: `--lines:${lines.length}` }, lines));
    }
    this.pane = html(
      "div",
      {
        class: "text",
        tabindex: 0,
        role: "group",
        "aria-label": "Source",
        onkeydown: (event) => this.press(event),
      },
      blocks,
    );
    makeTabStop(this.pane, this.pane.querySelector(".site"));
    const fates = /** @type {Fate[]} */ (Object.keys(FATES));
    this.element = html(
      "div",
      { class: "pane source" },
      html("div", { class: "controls" }, fates.map(badge)),
      this.pane,
    );
  }

  drawLines() {
    // A builtin's name is a site too once the program has redefined it.
    const planned = [...this.run.bySite.values()].map(([{ call }]) => call);
    const sites = groupBy([...this.run.data.source.sites, ...planned], ({ line }) => line);
    let start = 0;
    return this.text.split("\n").map((text, index) => {
      const columns = new Set(sites.get(index + 1)?.map(({ column }) => column));
      const content = this.drawLine(index + 1, start, start + text.length, columns);
      start += text.length + 1;
      return html("div", { class: "line", "data-line": index + 1 }, content);
    });
  }

  /** @param {number} line @param {number} start @param {number} end @param {Set<number>} columns */
  drawLine(line, start, end, columns) {
    const parts = [];
    let drawn = start;
    // A column is a character, which may take two units.
    for (let at = start, column = 1; columns.size && at < end; column++) {
      if (columns.delete(column)) {
        const name = /\w+|./y;
        name.lastIndex = at;
        const label = name.exec(this.text)?.[0] ?? "";
        parts.push(this.drawText(drawn, at), this.drawSite({ line, column }, label));
        drawn = at + label.length;
      }
      at += (this.text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    return [parts, this.drawText(drawn, end)];
  }

  /** @param {number} start @param {number} end */
  drawText(start, end) {
    const parts = [];
    for (let at = start; start < end; start = at) {
      while (at < end && this.kinds[at] === this.kinds[start]) at++;
      const [text, style] = [this.text.slice(start, at), TOKEN_STYLES[this.kinds[start]]];
      parts.push(style ? html("span", { class: style }, text) : text);
    }
    return parts;
  }

  /** @param {Place} site @param {string} label */
  drawSite(site, label) {
    const fate = this.run.fateAt(site);
    const button = html(
      "button",
      {
        class: `site fate ${fate}`,
        tabindex: -1,
        title: FATES[fate],
        onclick: () => this.workbench.chooseSite(site),
      },
      label,
    );
    this.sites.set(placeLabel(site), button);
    return button;
  }

  /**
   * Marks a site, or the line if there is none in that column.
   * @param {Place | null} place
   */
  mark(place) {
    const element = place && (this.sites.get(placeLabel(place)) ?? this.lines[place.line - 1]);
    makeCurrent(this.pane, element);
    if (element) scrollWithin(this.pane, element);
    if (element instanceof HTMLButtonElement) makeTabStop(this.pane, element);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.target === this.pane) return;
    event.preventDefault();
    const sites = [...this.sites.values()];
    activate(sites[sites.findIndex((site) => site === event.target) + step]);
  }
}

/** @param {PlannedCall} call @returns {[string, Content][]} */
function refusalFacts({ margin, spenders = [], spent = 0, size, flag, force_flag, searched }) {
  // What was inlined before matters only to a limit that counts it.
  const isCrowded = spenders.length > 0 && (!margin || margin.needed >= spent + size);
  const takers = spenders
    .slice(0, 3)
    .map((spender) => `${spender.callee} (${figure(spender.size)})`);
  const flags = [flag, force_flag].flatMap((text) =>
    text ? [html("code", { class: "flag" }, text)] : [],
  );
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
      flags.length
        ? flags.map((text, index) => [index > 0 && " or ", text])
        : searched
          ? "no flag found"
          : "not searched, as hotter refusals took all the effort",
    ],
  ];
}

/**
 * The other ways in which a site was decided.
 * @param {Decision[]} decisions
 * @param {Workbench} workbench
 */
function drawOtherDecisions(decisions, workbench) {
  const alike = groupBy(
    decisions.sort(byRelevance),
    ({ compilation, call }) => `${compilation.id} ${call.callee} ${call.reason}`,
  );
  return (
    alike.size > 0 && [
      html("h4", {}, "The same site elsewhere"),
      table(
        [
          {
            title: "Compilation",
            cell: ([decision]) =>
              link(compilationLabel(decision.compilation), () =>
                workbench.chooseDecision(decision),
              ),
          },
          { title: "Callee", cell: ([{ call }]) => call.callee },
          {
            title: "Fate",
            cell: ([{ call }]) => [badge(call.fate), " ", html("small", {}, call.reason)],
          },
          { title: "Paths", numeric: true, cell: (paths) => paths.length },
        ],
        [...alike.values()],
        { step: 10 },
      ),
    ]
  );
}

/** @param {Decision} decision @param {Decision[]} atSite @param {Workbench} workbench */
function drawDecision({ compilation, call }, atSite, workbench) {
  const isInFile = workbench.run.isInFile(call);
  const figures = Object.entries(call.figures).map(([name, value]) => `${name} ${figure(value)}`);
  const size = call.fate !== "indirect" ? `${counted(call.size, "node")}, ` : "";
  /** @type {[string, Content][]} */
  const cure =
    call.fate === "refused"
      ? refusalFacts(call)
      : [
          [
            "To keep the call",
            call.fate === "inlined" &&
              html(
                "code",
                { class: "flag" },
                `--never-inline=${isInFile ? placeLabel(call) : `${call.caller}:${call.callee}`}`,
              ),
          ],
        ];
  return [
    html(
      "h3",
      {},
      badge(call.fate),
      ` ${call.caller} → `,
      workbench.functionLink(call.callee),
      ` at ${isInFile ? "" : `${call.file} `}${placeLabel(call)}`,
    ),
    facts([
      [
        "Reason",
        [
          html("b", {}, call.reason),
          call.fate === "indirect"
            ? ": the site has had too many callees to inline any"
            : [", decided by ", code(call.decider)],
        ],
      ],
      [
        "Numbers",
        [
          `${size}frequency ${figure(call.frequency)}`,
          figures.length > 0 && `; ${figures.join(", ")}`,
        ],
      ],
      ...cure,
      ["Path", `#${compilation.id} ${call.path} > ${call.callee}`],
      [
        "Its code",
        compilation.outcome !== "installed" && `was not in use at the end: ${compilation.outcome}`,
      ],
    ]),
    drawOtherDecisions(
      atSite.filter((other) => other.call !== call),
      workbench,
    ),
  ];
}
