// The run over time, from its Trace Event JSON: the queue, the compilers, and each unit's tiers.

/** @type {Record<string, string>} */
const TIERS = {
  interpreted: "interpreted",
  quick: "quick code",
  queued: "quick, queued for GCC",
  compiling: "quick, while GCC compiles",
  gcc: "GCC's code",
  failed: "failed or cancelled",
};
const LABEL_WIDTH = 64; // In pixels, for each number on the axis.
const MAX_MARKS = 200; // Deoptimizations on one track.

/** @param {Content} label @param {Element} itsTrack */
const lane = (label, itsTrack) =>
  html("div", { class: "lane" }, html("span", { class: "label" }, label), itsTrack);
/** @param {Content} content */
const track = (content) => html("div", { class: "track" }, content);

/** @param {TraceEvent[]} lengths @param {number} end */
function drawQueue(lengths, end) {
  const most = largest(lengths, ({ args }) => args.waiting);
  const steps = lengths
    .map(({ ts, args }) => `H${(1000 * ts) / end}V${most - args.waiting}`)
    .join("");
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 1000 ${most || 1}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "The queue's length",
    },
    svg("path", { d: `M0 ${most}${steps}H1000V${most}Z` }),
  );
  return lane(`queue for GCC (at most ${figure(most)})`, track(picture));
}

/** @param {Run} run @param {TraceEvent} span @param {string} style @param {string} label */
const spanLook = (run, { ts, dur }, style, label) => ({
  class: `span paint ${style}`,
  style: `left:${share(ts / 1000, run.milliseconds)};width:${share(dur / 1000, run.milliseconds)}`,
  title: `${label}: ${duration(dur / 1000)} from ${duration(ts / 1000)}`,
});

/**
 * A span that leads to a compilation. The row's name serves the keyboard.
 * @param {Selector} selector @param {Attributes} look @param {number} compilation
 */
const spanLink = (selector, look, compilation) =>
  html("a", {
    ...look,
    ...selector.leadTo({ compilation }),
    "data-compilation": compilation,
    tabindex: -1,
  });

/**
 * A compilation on its compiler's row, or a collection.
 * @param {Selector} selector @param {TraceEvent} span
 */
function drawWork(selector, span) {
  const { compilation, outcome, tier } = span.args;
  if (!compilation)
    return html("span", spanLook(selector.run, span, "collecting", `${span.name} collection`));
  const style = outcome !== "done" ? "failed" : tier === "gcc" ? "compiling" : "quick";
  const label = `#${compilation} ${span.name}, ${outcome}`;
  return spanLink(selector, spanLook(selector.run, span, style, label), compilation);
}

/** @param {LogRecord} deopt */
const deoptTitle = (deopt) =>
  `deoptimization in ${deopt.inside} at line ${deopt.line}, ${timeOf(deopt)}`;

/**
 * The tiers and the deoptimizations of a function or a loop.
 * @param {Selector} selector @param {string} root
 */
function drawTrack(selector, root) {
  const { run } = selector;
  const latestFirst = [...(run.byRoot.get(root) ?? [])].reverse();
  /** @param {TraceEvent} span */
  function drawTier(span) {
    const look = spanLook(run, span, span.name, TIERS[span.name]);
    const isDone = (/** @type {Compilation} */ compilation) =>
      run.recordOf(compilation, "opt done")?.time_ns / 1000 < span.ts + span.dur;
    const compilation = span.name !== "interpreted" && latestFirst.find(isDone);
    return compilation ? spanLink(selector, look, compilation.id) : html("span", look);
  }
  /** @param {LogRecord} deopt @param {number} index */
  const drawDeopt = (deopt, index) =>
    html("a", {
      class: "deopt",
      style: `left:${share(deopt.time_ns / 1e6, run.milliseconds)}`,
      title: deoptTitle(deopt),
      "data-deopt": deopt.id,
      tabindex: index > 0 && -1, // Its description leads on to the next.
      ...selector.leadTo({ deopt: deopt.id }),
    });
  const spans = run.tracks.units.get(root)?.flatMap((body) => body.spans) ?? [];
  return track([
    spans.filter(({ dur }) => dur > 0).map(drawTier),
    run.deoptsByRoot.get(root)?.slice(0, MAX_MARKS).map(drawDeopt),
  ]);
}

/** @param {Element} view @param {Selected} selected */
function markTracks(view, { compilation, deopt }) {
  for (const element of view.querySelectorAll(".chosen")) element.classList.remove("chosen");
  const marks = `[data-compilation="${compilation?.id}"], [data-deopt="${deopt?.id}"]`;
  for (const element of view.querySelectorAll(marks)) element.classList.add("chosen");
}

/**
 * The rows of the functions and loops. That of the selection is always among them.
 * @param {Selector} selector
 */
function drawUnits(selector) {
  const { run } = selector;
  /** @param {string} root */
  function drawUnit(root) {
    const latest = run.byRoot.get(root)?.slice(-1)[0];
    const label = latest ? selector.link(root, { compilation: latest.id }) : root;
    return fill(lane(label, drawTrack(selector, root)), { "data-root": root }, null);
  }
  const [pinned, list] = [html("div"), html("div")];
  const element = html("div", {}, pinned, list);
  function follow() {
    const root = selector.selected.compilation?.root;
    const listed = [...list.children].find((row) => row.getAttribute("data-root") === root);
    refill(pinned, root && !listed && !search.input.value && drawUnit(root));
    makeCurrent(element, listed ?? pinned.firstElementChild);
    markTracks(element, selector.selected);
  }
  const pages = pager(list, 20, drawUnit);
  pages.more.addEventListener("click", follow);
  const search = searchBox(
    () => [...run.tracks.units.keys()],
    String,
    (found) => {
      pages.show(found);
      follow();
    },
  );
  search.update();
  selector.followers.push(follow);
  return { element, search, more: pages.more };
}

/** @param {Selector} selector */
function drawTimeline(selector) {
  const { run } = selector;
  if (!run.tracks.units.size) return card("Tiers", note("Everything stayed in the interpreter."));
  const units = drawUnits(selector);
  const workers = html(
    "div",
    {},
    run.tracks.workers.map(({ name, spans }) =>
      lane(name, track(spans.map((span) => drawWork(selector, span)))),
    ),
  );
  selector.followers.push((selected) => markTracks(workers, selected));
  const axis = html("div", { class: "track axis" });
  const lengths = run.events.filter(({ ph }) => ph === "C");
  const queue = drawQueue(lengths, run.milliseconds * 1000);
  const lanes = html("div", {}, lane("time (ms)", axis), queue, workers, units.element);
  const scroller = html(
    "div",
    { class: "wide lanes", tabindex: 0, role: "group", "aria-label": "Timeline" },
    lanes,
  );
  const zoom = html("input", { type: "range", min: 0, max: 8, value: 0, oninput: rescale });
  function rescale() {
    const left = scroller.scrollLeft / (scroller.scrollWidth || 1);
    lanes.style.width = `${100 * 2 ** zoom.valueAsNumber}%`;
    scroller.scrollLeft = left * scroller.scrollWidth;
    const labels = axis.clientWidth / LABEL_WIDTH;
    refill(
      axis,
      ticks(run.milliseconds * (1 - 0.6 / labels), labels).map((time) =>
        html("span", { style: `left:${share(time, run.milliseconds)}` }, time),
      ),
    );
  }
  onWidth(scroller, rescale);
  /** @type {[string, string][]} */
  const keys = Object.entries(TIERS).map(([tier, label]) => [`paint ${tier}`, label]);
  return card(
    "Tiers",
    html(
      "div",
      { class: "controls" },
      labelled("Find", units.search.input),
      labelled("Zoom", zoom),
      units.search.status,
    ),
    html("div", { class: "tier-keys" }, legend([...keys, ["deopt", "deoptimization"]])),
    scroller,
    units.more,
    note(
      "Each row is a function or a loop that got hot. It shows the tier of its own code: a function that is inlined into all its callers needs none.",
    ),
  );
}
