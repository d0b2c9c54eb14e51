// One compilation at a time: how much of its budget it used, and the tree of its calls.

/** @param {Compilation} compilation */
const compilationLabel = ({ id, root, outcome }) =>
  `#${id} ${root}${outcome === "installed" ? "" : ` (${outcome})`}`;

/** @param {Compilation} compilation */
function drawBudget({ root_size, size, budget }) {
  const scale = Math.max(size, budget);
  return [
    html(
      "div",
      { class: "stack" },
      html("i", { class: "paint interpreted", style: `width:${share(root_size, scale)}` }),
      html("i", { class: "paint inlined", style: `width:${share(size - root_size, scale)}` }),
    ),
    note(
      `${figure(root_size)} own + ${figure(size - root_size)} inlined = `,
      html("b", {}, `${counted(size, "node")}, of a budget of ${figure(budget)}`),
    ),
  ];
}

class TreeView {
  /** @param {Run} run @param {Workbench} workbench */
  constructor(run, workbench) {
    this.workbench = workbench;
    /** @type {Compilation | null} */
    this.compilation = null;
    /** @type {Map<PlannedCall, HTMLElement>} */
    this.rows = new Map();
    this.made = groupBy(
      [...run.records("opt done"), ...run.records("opt promoted")],
      (record) => record.compilation,
    );
    /** @type {HTMLSelectElement} */
    this.chooser = html(
      "select",
      { onchange: () => this.show(run.compilations[this.chooser.selectedIndex]) },
      run.compilations.map((compilation) =>
        html("option", { value: compilation.id }, compilationLabel(compilation)),
      ),
    );
    this.cost = html("small");
    this.heading = html("div");
    this.pane = html("div", {
      class: "rows",
      tabindex: -1,
      onkeydown: (event) => this.press(event),
    });
    this.element = html(
      "div",
      { class: "pane tree" },
      run.compilations.length
        ? [
            html("div", { class: "controls" }, labelled("Compilation", this.chooser), this.cost),
            this.heading,
            this.pane,
          ]
        : note("Nothing was compiled."),
    );
    if (run.compilations.length) this.show(run.compilations[0]);
  }

  /** @param {Compilation} compilation */
  show(compilation) {
    if (compilation === this.compilation) return;
    this.compilation = compilation;
    this.chooser.value = String(compilation.id);
    const costs = (this.made.get(compilation.id) ?? []).map(
      ({ tier, code_size: size, total_ms: total, backend_ms: backEnd }) =>
        `${tier}: ${counted(size, "byte")} in ${duration(total ?? backEnd)}`,
    );
    refill(this.cost, costs.join("; "));
    refill(
      this.heading,
      drawBudget(compilation),
      html(
        "div",
        { class: "row titles" },
        html("span", {}, "Calls in ", this.workbench.functionLink(compilation.function)),
        html("span", { title: "Nodes in the callee's tree" }, "Size"),
        html(
          "span",
          { title: "Calls for each call of the root, or each iteration of its loop" },
          "Frequency",
        ),
      ),
    );
    this.rows.clear();
    refill(
      this.pane,
      compilation.calls.length
        ? this.drawTree(compilation)
        : note("It makes no calls, other than of builtins."),
    );
    this.pane.scrollTop = 0;
    makeTabStop(this.pane, this.pane.querySelector(".call"));
  }

  /**
   * The calls come in preorder, each with its depth.
   * @param {Compilation} compilation
   */
  drawTree(compilation) {
    const { calls } = compilation;
    const most = {
      size: largest(calls, (call) => call.size),
      frequency: largest(calls, (call) => call.frequency),
    };
    const lists = [html("ul")];
    calls.forEach((call, index) => {
      const hasChildren = calls[index + 1]?.depth > call.depth;
      const item = html("li", {}, this.drawRow({ compilation, call }, hasChildren, most));
      lists[call.depth - 1].append(item);
      if (hasChildren) lists[call.depth] = item.appendChild(html("ul"));
    });
    return lists[0];
  }

  /**
   * @param {Decision} decision
   * @param {boolean} hasChildren
   * @param {{size: number, frequency: number}} most
   */
  drawRow(decision, hasChildren, most) {
    const { call } = decision;
    /** @type {HTMLElement} */
    const row = html(
      "div",
      { class: "row", style: `--depth:${call.depth - 1}` },
      html(
        "span",
        { class: "name" },
        hasChildren
          ? html("button", {
              class: "fold",
              tabindex: -1,
              "aria-expanded": "true",
              "aria-label": `Calls in ${call.callee}`,
              onclick: () => setFolded(row, !isFolded(row)),
            })
          : html("span", { class: "fold" }),
        html(
          "button",
          {
            class: `call fate ${call.fate}`,
            tabindex: -1,
            title: FATES[call.fate],
            onclick: () => this.workbench.chooseDecision(decision),
          },
          call.callee,
        ),
        html("small", {}, ` ${placeLabel(call)} ${call.reason}`),
      ),
      call.fate === "indirect" ? html("span") : meter(call.size, most.size),
      meter(call.frequency, most.frequency),
    );
    this.rows.set(call, row);
    return row;
  }

  /** @param {PlannedCall | null} call */
  mark(call) {
    const row = call && this.rows.get(call);
    makeCurrent(this.pane, row?.querySelector(".call"));
    if (!row) return;
    for (let parent = parentRow(row); parent; parent = parentRow(parent)) setFolded(parent, false);
    makeTabStop(this.pane, row.querySelector(".call"));
    scrollWithin(this.pane, row);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const rows = [...this.rows.values()].filter((row) => !row.closest("[hidden]"));
    const index = rows.findIndex((row) => row.contains(document.activeElement));
    const row = rows[index];
    if (row && event.key === "ArrowRight") return setFolded(row, false);
    if (row?.nextElementSibling && event.key === "ArrowLeft" && !isFolded(row))
      return setFolded(row, true);
    const next =
      row && event.key === "ArrowLeft"
        ? parentRow(row)
        : rows[index + (event.key === "ArrowUp" ? -1 : 1)];
    activate(next?.querySelector(".call"));
  }
}

/** @param {Element} row */
const parentRow = (row) => row.closest("ul")?.previousElementSibling;
/** @param {Element} row */
const isFolded = (row) => Boolean(row.nextElementSibling?.hasAttribute("hidden"));

/** @param {Element} row @param {boolean} folded */
function setFolded(row, folded) {
  row.nextElementSibling?.toggleAttribute("hidden", folded);
  row.querySelector("button.fold")?.setAttribute("aria-expanded", String(!folded));
}
