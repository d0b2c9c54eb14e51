// The program's text, with each call site marked by its fate.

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
  /** @param {Selector} selector */
  constructor(selector) {
    const { run } = selector;
    this.run = run;
    this.selector = selector;
    this.text = run.data.source.text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
    this.kinds = tokenKinds(this.text);
    /** @type {Map<string, {site: Place, button: HTMLElement}>} */
    this.sites = new Map();
    this.lines = this.drawLines();
    this.pane = html(
      "div",
      {
        class: "text",
        tabindex: 0,
        role: "group",
        "aria-label": "Source",
        onclick: (event) => this.click(event.target),
        onkeydown: (event) => this.press(event),
      },
      inBlocks(this.lines),
    );
    makeTabStop(this.pane, this.pane.querySelector(".site"));
    const fates = /** @type {Fate[]} */ (Object.keys(FATES));
    this.element = html(
      "div",
      { class: "pane source" },
      html(
        "div",
        { class: "controls" },
        fates.map(badge),
        html("small", {}, "Click a line for its code."),
      ),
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
      const style = this.run.compilationsAt(index + 1).length ? "line has-code" : "line";
      return html("div", { class: style, "data-line": index + 1 }, content);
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
        onclick: () => this.selector.go(this.siteAddress(site)),
      },
      label,
    );
    this.sites.set(placeLabel(site), { site, button });
    return button;
  }

  /** @param {Place} site @returns {Address} */
  siteAddress(site) {
    const decision = this.run.tellingDecision(site, this.selector.lastCompilation);
    return decision ? addressOf(decision) : { line: site.line, column: site.column };
  }

  /** @param {number} line @returns {Address} */
  lineAddress(line) {
    const compilation = preferring(this.run.compilationsAt(line), this.selector.lastCompilation);
    return { line, compilation: compilation?.id, view: "code" };
  }

  /**
   * Marks a site, or else the line.
   * @param {Selected} selected
   */
  follow({ kind, place }) {
    const site = place && kind !== "deopt" && this.sites.get(placeLabel(place))?.button;
    const element = site || (place && this.lines[place.line - 1]);
    makeCurrent(this.pane, element);
    if (element) scrollWithin(this.pane, element);
    if (site) makeTabStop(this.pane, site);
  }

  /** @param {Element} target */
  click(target) {
    const line = target.closest(".line");
    // Dragging over text to copy it ends in a click too.
    if (line && !target.closest(".site") && getSelection()?.isCollapsed)
      this.selector.go(this.lineAddress(Number(line.getAttribute("data-line"))));
  }

  /**
   * The arrows go from line to line in the pane itself, and from call to call on a call.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const isOnLines = event.target === this.pane;
    const sideways = isOnLines ? 0 : 1;
    const step = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -sideways, ArrowRight: sideways }[
      event.key
    ];
    if (!step || event.altKey) return;
    event.preventDefault();
    if (isOnLines) {
      const line = (this.selector.selected.place?.line ?? 0) + step;
      if (this.lines[line - 1]) this.selector.step(this.lineAddress(line));
      return;
    }
    const sites = [...this.sites.values()];
    const next = sites[sites.findIndex(({ button }) => button === event.target) + step];
    if (!next) return;
    this.selector.step(this.siteAddress(next.site));
    next.button.focus({ preventScroll: true });
  }
}
