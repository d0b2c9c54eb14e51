// One compilation at a time: how much of its budget it used, and the tree of its calls.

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
  /** @param {Selector} selector */
  constructor(selector) {
    this.selector = selector;
    /** @type {Compilation | undefined} */
    this.compilation = undefined;
    /** @type {Map<Decision, HTMLElement>} */
    this.rows = new Map();
    this.heading = html("div");
    this.pane = html("div", {
      class: "rows",
      tabindex: -1,
      onkeydown: (event) => this.press(event),
    });
    this.element = html("div", { class: "tree" }, this.heading, this.pane);
  }

  /** @param {Selected} selected @param {Compilation} compilation */
  follow({ decision, name, place, kind }, compilation) {
    if (compilation !== this.compilation) this.show(compilation);
    /** @param {PlannedCall} call */
    const isRelated = (call) =>
      kind === "line" ? !call.file && call.line === place?.line : call.callee === name;
    for (const [{ call }, row] of this.rows) row.classList.toggle("related", isRelated(call));
    const current = decision && this.rows.get(decision);
    makeCurrent(this.pane, current?.querySelector(".call"));
    const row = current ?? this.pane.querySelector(".related");
    if (!row) return;
    for (let parent = parentRow(row); parent; parent = parentRow(parent)) setFolded(parent, false);
    makeTabStop(this.pane, row.querySelector(".call"));
    scrollWithin(this.pane, row);
  }

  /** @param {Compilation} compilation */
  show(compilation) {
    this.compilation = compilation;
    refill(
      this.heading,
      drawBudget(compilation),
      html(
        "div",
        { class: "row titles" },
        html("span", {}, "Calls in ", this.selector.functionLink(compilation.function)),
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

  /** @param {Compilation} compilation */
  drawTree(compilation) {
    const most = {
      size: largest(compilation.calls, (call) => call.size),
      frequency: largest(compilation.calls, (call) => call.frequency),
    };
    const lists = [html("ul")];
    for (const decision of this.selector.run.plan(compilation)) {
      const item = html("li", {}, this.drawRow(decision, most));
      lists[decision.call.depth - 1].append(item);
      if (decision.children.length) lists[decision.call.depth] = item.appendChild(html("ul"));
    }
    return lists[0];
  }

  /** @param {Decision} decision @param {{size: number, frequency: number}} most */
  drawRow(decision, most) {
    const { call } = decision;
    const fold = decision.children.length
      ? html("button", {
          class: "fold",
          tabindex: -1,
          "aria-expanded": "true",
          "aria-label": `Calls in ${call.callee}`,
          onclick: () => setFolded(row, !isFolded(row)),
        })
      : html("span", { class: "fold" });
    const button = html(
      "button",
      {
        class: `call fate ${call.fate}`,
        tabindex: -1,
        title: FATES[call.fate],
        onclick: () => this.selector.go(addressOf(decision)),
      },
      call.callee,
    );
    const reason = html("small", {}, ` ${placeLabel(call)} ${call.reason}`);
    /** @type {HTMLElement} */
    const row = html(
      "div",
      { class: "row", style: `--depth:${call.depth - 1}` },
      html("span", { class: "name" }, fold, html("span", {}, button, reason)),
      call.fate === "indirect" ? html("span") : meter(call.size, most.size),
      meter(call.frequency, most.frequency),
    );
    this.rows.set(decision, row);
    return row;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const shown = [...this.rows].filter(([, row]) => !row.closest("[hidden]"));
    const index = shown.findIndex(([, row]) => row.contains(document.activeElement));
    const [decision, row] = shown[index] ?? [];
    if (row && event.key === "ArrowRight") return setFolded(row, false);
    if (row?.nextElementSibling && event.key === "ArrowLeft" && !isFolded(row))
      return setFolded(row, true);
    const next =
      row && event.key === "ArrowLeft"
        ? decision.parent
        : shown[index + (event.key === "ArrowUp" ? -1 : 1)]?.[0];
    if (!next) return;
    this.selector.step(addressOf(next));
    const button = this.rows.get(next)?.querySelector(".call");
    if (button instanceof HTMLElement) button.focus({ preventScroll: true });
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
