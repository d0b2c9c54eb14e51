// The warm-up curve: how fast the program ran at each moment, and which tier did the work.

const WARM_UP_TIERS = /** @type {const} */ (["interpreted", "quick", "gcc"]);

/**
 * The time from one sample to the next, in milliseconds, and each tier's part of the speed.
 * @typedef {{from: number, to: number, speeds: number[]}} Period
 */

/** @param {Sample[]} samples @returns {Period[]} */
function measuredPeriods(samples) {
  return samples.slice(1).map((sample, index) => {
    const [from, to] = [samples[index].time_ns / 1e6, sample.time_ns / 1e6];
    const speeds = WARM_UP_TIERS.map((tier) => (sample[tier] - samples[index][tier]) / (to - from));
    return { from, to, speeds };
  });
}

/** @param {LogRecord[]} records @returns {Period[]} */
function simulatedPeriods(records) {
  return records.map(({ compiled_percent: compiled, gcc_percent: gcc, ...record }, index) => ({
    from: records[index - 1]?.until_milliseconds ?? 0,
    to: record.until_milliseconds,
    speeds: [100 - compiled, compiled - gcc, gcc].map((part) => (record.speed * part) / 100),
  }));
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Round times that lie about evenly on a logarithmic axis.
 * @param {number} start @param {number} end @param {number} room For how many.
 */
function logarithmicTicks(start, end, room) {
  const factors = 3 * Math.log10(end / start) < room ? [1, 2, 5] : [1];
  const times = [];
  for (let power = Math.floor(Math.log10(start)); 10 ** power <= end; power++)
    times.push(...factors.map((factor) => factor * 10 ** power));
  return times.filter((time) => time >= start && time <= end);
}

/**
 * Below the curve: when code arrived, and when it was left. The selection's marks are always there.
 * @param {Selector} selector @param {Plot} plot @param {(time: number) => number} x
 */
function drawMoments(selector, plot, x) {
  const { run, selected } = selector;
  /** @param {LogRecord} record */
  const isChosen = (record) =>
    record.id ? record === selected.deopt : record.compilation === selected.compilation?.id;
  /** @param {LogRecord} record */
  function drawMark(record) {
    const { id, compilation, tier } = record;
    const at = x(record.time_ns / 1e6);
    const shape = id
      ? `M${at} ${plot.bottom + 28}l-6-11h12Z`
      : `M${at} ${plot.bottom + 3}l-6 11h12Z`;
    const title = id
      ? deoptTitle(record)
      : `#${compilation} ${run.byId.get(compilation)?.root}: ${TIERS[tier]} at ${timeOf(record)}`;
    const attributes = {
      class: `${id ? "exit" : tier} ${isChosen(record) ? "chosen" : ""}`,
      tabindex: -1,
      ...selector.leadTo(id ? { deopt: id } : { compilation }),
    };
    return [
      isChosen(record) &&
        svg("line", { class: "moment", x1: at, x2: at, y1: plot.top, y2: plot.bottom }),
      svg("a", attributes, svg("title", {}, title), svg("path", { d: shape })),
    ];
  }
  const kinds = [run.records("opt done"), run.records("opt promoted"), run.deopts];
  // Of the marks that would cover each other, one is enough.
  const visible = kinds.flatMap((records) =>
    [...groupBy(records, (record) => Math.round(x(record.time_ns / 1e6) / 3)).values()].map(
      ([first]) => first,
    ),
  );
  return [...visible.filter((record) => !isChosen(record)), ...kinds.flat().filter(isChosen)].map(
    drawMark,
  );
}

/**
 * @param {Selector} selector @param {Period[]} periods
 * @param {string} unit @param {number} width
 */
function drawWarmUpCurve(selector, periods, unit, width) {
  const end = periods[periods.length - 1].to;
  const start = Math.max(periods[0].from, periods[0].to / 2);
  const plot = new Plot(
    width,
    190,
    largest(periods, ({ speeds }) => sum(speeds)),
  );
  /** @param {number} time */
  const x = (time) => plot.x(Math.log(Math.max(time, start) / start) / Math.log(end / start));
  // Each tier's area reaches down to the axis, behind those of the tiers below it.
  const areas = WARM_UP_TIERS.map((tier, index) => {
    const steps = periods.map(
      ({ to, speeds }) => `V${plot.y(sum(speeds.slice(0, index + 1)))}H${x(to)}`,
    );
    const outline = `M${plot.left} ${plot.bottom}${steps.join("")}V${plot.bottom}Z`;
    return svg("path", { class: `area ${tier}`, d: outline });
  });
  /** @param {Period} period */
  const drawPeriod = ({ from, to, speeds }) =>
    svg(
      "rect",
      { class: "period", x: x(from), width: x(to) - x(from), y: 0, height: plot.bottom },
      svg("title", {}, `${figure(from)} to ${duration(to)}: ${figure(sum(speeds))} ${unit}`),
    );
  return [
    plot.drawGrid(),
    areas.reverse(),
    periods.map(drawPeriod),
    drawMoments(selector, plot, x),
    logarithmicTicks(start, end, (plot.right - plot.left) / LABEL_WIDTH).map((time) => [
      svg("line", { x1: x(time), x2: x(time), y1: plot.bottom + 29, y2: plot.bottom + 34 }),
      plot.drawLabel(x(time), plot.bottom + 46, duration(time)),
    ]),
  ];
}

/** @param {Selector} selector */
function drawWarmUp(selector) {
  const { samples } = selector.run.data;
  const all = (
    samples ? measuredPeriods(samples) : simulatedPeriods(selector.run.records("warm-up"))
  ).filter(({ from, to }) => to > from);
  // Reading the program would take much of a logarithmic axis.
  const periods = all.slice(all.findIndex(({ speeds }) => sum(speeds) > 0));
  if (periods.length < 3) return card("Warm-up", note("The run was too short for a curve."));
  const unit = samples ? "calls and loop iterations per ms" : "times the interpreter's speed";
  const curve = chart("The warm-up curve", 240, (width) =>
    drawWarmUpCurve(selector, periods, unit, width),
  );
  selector.followers.push(curve.redraw);
  /** @type {[string, Content][]} */
  const keys = WARM_UP_TIERS.map((tier) => {
    const last = samples?.[samples.length - 1];
    const part = last && percent(last[tier], last.interpreted + last.quick + last.gcc);
    return [`paint ${tier}`, [TIERS[tier], " ", html("b", {}, part)]];
  });
  return card(
    "Warm-up",
    html("h4", {}, `Speed, in ${unit}`),
    html(
      "div",
      { class: "warm-up" },
      curve.element,
      legend([...keys, ["arrival", "code arrives"], ["deopt", "deoptimization"]]),
    ),
    note(
      "Time is on a logarithmic scale. ",
      samples
        ? "Colours split the work by tier. The speed drops while the program waits for a compiler, the collector or the processor, and changes with what it is doing."
        : "Colours split each period's time by tier.",
    ),
  );
}
