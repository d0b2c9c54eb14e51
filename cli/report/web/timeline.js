// The run over time, from its Trace Event JSON: the queue, the compilers, and each function's tiers.

/** @typedef {{name: string, spans: TraceEvent[]}} Track */

/** @type {Record<string, string>} */
const TIERS = {
  interpreted: "interpreted",
  quick: "quick code",
  queued: "quick, queued for GCC",
  compiling: "quick, while GCC compiles",
  gcc: "GCC's code",
  failed: "failed or cancelled",
};
const LABEL_ROOM = 0.04; // The part of the axis that its last number needs.
const MAX_MARKS = 200; // Deoptimizations on one track.

/**
 * Round numbers from 0 to `end`, about `count` of them.
 * @param {number} end
 * @param {number} count
 */
function ticks(end, count) {
  if (!(end > 0)) return [0];
  const power = 10 ** Math.floor(Math.log10(end / count));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= end / count) ?? 10);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) =>
    Number((index * step).toPrecision(12)),
  );
}

/** @param {Content} label @param {...Content} content */
const lane = (label, ...content) =>
  html(
    "div",
    { class: "lane" },
    html("span", { class: "label" }, label),
    html("div", { class: "track" }, content),
  );

/** @param {TraceEvent[]} lengths @param {number} end */
function drawQueue(lengths, end) {
  const most = largest(lengths, ({ args }) => args.waiting);
  const steps = lengths
    .map(({ ts, args }) => `H${(1000 * ts) / end}V${most - args.waiting}`)
    .join("");
  return lane(
    `queue for GCC (at most ${figure(most)})`,
    svg(
      "svg",
      {
        viewBox: `0 0 1000 ${most || 1}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": "The queue's length",
      },
      svg("path", { d: `M0 ${most}${steps}H1000V${most}Z` }),
    ),
  );
}

/** @param {Run} run @param {Workbench} workbench */
function drawTimeline(run, workbench) {
  const end = run.milliseconds * 1000;
  const spans = groupBy(
    run.events.filter(({ ph }) => ph === "X"),
    ({ tid }) => tid,
  );
  /** @type {Track[]} */
  const tracks = run.events
    .filter(({ name, tid }) => name === "thread_name" && spans.has(tid))
    .map(({ tid, args }) => ({ name: args.name, spans: spans.get(tid) ?? [] }));
  if (!tracks.length)
    return html("div", { class: "card" }, note("Everything stayed in the interpreter."));
  const isCompiler = (/** @type {Track} */ track) => Boolean(track.spans[0].args);
  const deopts = groupBy(
    run.records("deopt"),
    ({ compilation }) => run.byId.get(compilation)?.root,
  );
  const compilations = groupBy(run.compilations, ({ root }) => root);
  const units = tracks
    .filter((track) => !isCompiler(track))
    .sort((a, b) => Number(compilations.has(b.name)) - Number(compilations.has(a.name)));

  /** @param {TraceEvent} span @param {string} style @param {string} label */
  const look = ({ ts, dur }, style, label) => ({
    class: `span paint ${style}`,
    style: `left:${share(ts, end)};width:${share(dur, end)}`,
    title: `${label}: ${duration(dur / 1000)} from ${duration(ts / 1000)}`,
  });
  /** @param {TraceEvent} span */
  function drawCompilation(span) {
    const { compilation, outcome, tier } = span.args;
    const button = /** @type {HTMLElement} */ (workbench.compilationLink("", compilation));
    const style = outcome !== "done" ? "failed" : tier === "gcc" ? "compiling" : "quick";
    return fill(
      button,
      { ...look(span, style, `#${compilation} ${span.name}, ${outcome}`), tabindex: -1 },
      null,
    );
  }
  /** @param {LogRecord} deopt */
  const drawDeopt = (deopt) =>
    html("span", {
      class: "deopt",
      style: `left:${share(deopt.time_ns / 1000, end)}`,
      title: `deoptimization in ${deopt.inside} at line ${deopt.line}, ${duration(deopt.time_ns / 1e6)}`,
    });
  /** @param {Track} track */
  function drawUnit({ name, spans: tiers }) {
    const latest = compilations.get(name)?.slice(-1)[0];
    return lane(
      html("span", { title: name }, latest ? workbench.compilationLink(name, latest.id) : name),
      tiers.map((span) => span.dur > 0 && html("span", look(span, span.name, TIERS[span.name]))),
      deopts.get(name)?.slice(0, MAX_MARKS).map(drawDeopt),
    );
  }

  const axis = html("div", { class: "axis" });
  const list = html("div");
  const pages = pager(list, 20, drawUnit);
  pages.show(units);
  const lanes = html(
    "div",
    {},
    lane("time (ms)", axis),
    drawQueue(
      run.events.filter(({ ph }) => ph === "C"),
      end,
    ),
    tracks.filter(isCompiler).map((track) => lane(track.name, track.spans.map(drawCompilation))),
    list,
  );
  const scroller = html(
    "div",
    { class: "wide lanes", tabindex: 0, role: "group", "aria-label": "Timeline" },
    lanes,
  );
  const zoom = html("input", { type: "range", min: 0, max: 8, value: 0, oninput: rescale });
  function rescale() {
    const factor = 2 ** zoom.valueAsNumber;
    const left = scroller.scrollLeft / (scroller.scrollWidth || 1);
    lanes.style.width = `${100 * factor}%`;
    scroller.scrollLeft = left * scroller.scrollWidth;
    refill(
      axis,
      ticks(run.milliseconds * (1 - LABEL_ROOM / factor), 10 * factor).map((time) =>
        html("span", { style: `left:${share(time, run.milliseconds)}` }, time),
      ),
    );
  }
  rescale();
  return html(
    "div",
    { class: "card" },
    html(
      "div",
      { class: "controls" },
      searchBox((matches) => pages.show(units.filter(({ name }) => matches(name)))),
      labelled("Zoom", zoom),
      html(
        "div",
        { class: "legend" },
        Object.entries(TIERS).map(([tier, label]) =>
          html("span", {}, html("i", { class: `paint ${tier}` }), label),
        ),
        html("span", {}, html("span", { class: "deopt" }), " deoptimization"),
      ),
    ),
    scroller,
    pages.more,
    note(
      "Each row is a function or a loop that got hot. It shows the tier of its own code: a function that is inlined into all its callers needs none.",
    ),
  );
}
