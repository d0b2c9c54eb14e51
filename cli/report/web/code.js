// A compilation's graph and machine code, with the selection's instructions marked.

/**
 * "own" if the selected thing itself made an instruction, "inside" if a call inlined there did.
 * @typedef {"own" | "inside" | ""} Relation
 */
/** @typedef {{text: string, line: number, relation: Relation, isCounter: boolean}} CodeRow */

const MACHINE_TIERS = { quick: "quick tier", gcc: "GCC" };

/**
 * @param {Selected} selected @param {Compilation} compilation @param {Decision[]} plan
 * @returns {(origin: Origin) => Relation}
 */
function relationTo({ kind, place, decision, name }, compilation, plan) {
  /** @param {PlannedCall} call */
  const isChosen = (call) =>
    kind === "call"
      ? call === decision?.call
      : kind === "line" && !call.file && call.line === place?.line;
  const isInside = plan.map((each) => pathOf(each).some(({ call }) => isChosen(call)));
  const around = (kind === "call" ? decision?.parent : decision)?.index ?? -1;
  /** @param {Origin} origin */
  function isOwn([line, column, call]) {
    if (kind === "function")
      return call < 0 ? line > 0 && compilation.function === name : plan[call].call.callee === name;
    if (kind === "compilation" || line !== place?.line) return false;
    return kind === "line" || (column === place.column && call === around);
  }
  return (origin) => (isOwn(origin) ? "own" : isInside[origin[2]] ? "inside" : "");
}

/** @param {string} text */
const linesOf = (text) => text.split("\n").slice(0, -1);

/** One scrolling list of instructions, under a heading that counts the marked ones. */
class Listing {
  /** @param {string} title @param {Content} control @param {(line: number) => void} choose */
  constructor(title, control, choose) {
    this.count = html("small");
    /** @type {HTMLElement[]} */
    this.lines = [];
    this.key = "";
    this.pane = html("div", {
      class: "text",
      tabindex: 0,
      role: "group",
      "aria-label": title,
      onclick: (event) => {
        const line = Number(event.target.closest(".instruction")?.dataset.line);
        if (line && getSelection()?.isCollapsed) choose(line);
      },
    });
    const heading = html("div", { class: "controls" }, html("b", {}, title), control, this.count);
    this.element = html("div", { class: "listing" }, heading, this.pane);
  }

  /** @param {Content} message */
  say(message) {
    this.key = "";
    refill(this.count);
    refill(this.pane, note(message));
  }

  /**
   * @param {string} key The same key promises the same rows, but for their relations.
   * @param {CodeRow[]} rows
   * @param {boolean} onlyMarked
   */
  show(key, rows, onlyMarked) {
    const marked = rows.filter(({ relation }) => relation);
    const isFiltered = onlyMarked && marked.length > 0;
    const shown = isFiltered ? marked : rows;
    if (isFiltered || key !== this.key) {
      this.lines = shown.map(({ text, line, isCounter }) =>
        html("div", { "data-line": line || "", "data-counter": isCounter }, text),
      );
      refill(this.pane, inBlocks(this.lines));
      this.pane.scrollTop = 0;
    }
    this.key = isFiltered ? "" : key;
    shown.forEach(({ relation }, at) => (this.lines[at].className = `instruction ${relation}`));
    const inside = marked.filter(({ relation }) => relation === "inside").length;
    const all = counted(rows.filter(({ text }) => !text.endsWith(":")).length, "instruction");
    refill(
      this.count,
      marked.length > 0 && `${figure(marked.length)} of `,
      all,
      inside > 0 && `, ${figure(inside)} from inlined calls`,
    );
    this.scrollToMarks();
  }

  scrollToMarks() {
    const marked = [...this.pane.querySelectorAll(".own, .inside")];
    const { top, bottom } = this.pane.getBoundingClientRect();
    const height = this.pane.scrollHeight / this.lines.length;
    const near = this.lines.slice(this.pane.scrollTop / height).slice(0, (bottom - top) / height);
    if (marked.length && !near.some((line) => line.matches(".own, .inside")))
      scrollWithin(this.pane, marked[0]);
  }
}

class CodeView {
  /** @param {Selector} selector */
  constructor(selector) {
    this.selector = selector;
    /** @param {number} line */
    const choose = (line) => selector.go({ line, compilation: selector.lastCompilation?.id });
    this.tiers = switcher("Tier", MACHINE_TIERS, (tier) =>
      selector.go({ ...selector.address, tier }),
    );
    this.filter = html("input", { type: "checkbox", onchange: () => selector.readAddress() });
    const filter = html("label", {}, this.filter, "only marked");
    this.graph = new Listing("Graph", filter, choose);
    this.machine = new Listing("Machine code", this.tiers.element, choose);
    this.element = html("div", { class: "code" }, this.graph.element, this.machine.element);
  }

  /** @param {Selected} selected @param {Compilation} compilation */
  follow(selected, compilation) {
    const { run } = this.selector;
    const listed = run.data.code[compilation.id];
    this.machine.element.hidden = !listed;
    if (!listed) return this.graph.say(whyNoCode(compilation));
    const relationOf = relationTo(selected, compilation, run.plan(compilation));
    const graph = linesOf(listed.graph.text).map((text, row) => {
      const origin = listed.graph.origins[row];
      return {
        text,
        line: origin[0],
        relation: relationOf(origin),
        isCounter: /^ +count/.test(text),
      };
    });
    this.graph.show(String(compilation.id), graph, this.filter.checked);
    this.showMachineCode(compilation, listed, graph);
  }

  /** @param {Compilation} compilation @param {Code} listed @param {CodeRow[]} graph */
  showMachineCode({ id }, listed, graph) {
    const asked = this.selector.address.tier ?? (listed.gcc ? "gcc" : "quick");
    const tier = asked === "gcc" ? "gcc" : "quick";
    this.tiers.show(tier);
    const machine = listed[tier];
    if (this.selector.run.data.jit === "sim")
      return this.machine.say("The simulator makes no machine code.");
    if (!machine) return this.machine.say(tier === "gcc" ? WHY_NO_GCC : "It was not made.");
    if ("error" in machine) return this.machine.say(machine.error);
    const rows = linesOf(machine.text).map((text, row) => ({
      ...graph[machine.graph_rows[row]],
      text: text.replace(/^\w+/, (address) => `${address.padStart(4)} `),
    }));
    this.machine.show(`${id} ${tier}`, rows, this.filter.checked);
  }
}

const WHY_NO_GCC =
  "GCC's code never took over from this quick code. With --sync --gcc-threshold=1, it always does.";

/** @param {Compilation} compilation */
function whyNoCode({ outcome, function: name }) {
  if (outcome === "failed") return "This compilation failed.";
  return [
    "The page has no room for this compilation's code. A run with these flags prints it: ",
    flag(`--dump=graph,asm ${forShell(`--trace-only=${name}`)}`),
  ];
}
