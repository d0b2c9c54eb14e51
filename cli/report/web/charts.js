// What the charts share. Each is drawn anew for its width, so that its text keeps its size.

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

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const CHARACTER_WIDTH = 7.5; // Of a chart's labels, at most.

/**
 * @param {string} label
 * @param {number} height
 * @param {(width: number) => Content} draw
 */
function chart(label, height, draw) {
  const picture = svg("svg", { class: "chart", height, role: "group", "aria-label": label });
  const element = html("div", {}, picture);
  const redraw = () => element.clientWidth && refill(picture, draw(element.clientWidth));
  onWidth(element, redraw);
  return { element, redraw };
}

/** The area in which a chart plots values from 0 to `most`, with room for labels on its left. */
class Plot {
  /** @param {number} width @param {number} bottom @param {number} most */
  constructor(width, bottom, most) {
    this.left = 46;
    this.right = width - 4;
    this.top = 10;
    this.bottom = bottom;
    this.most = 1.05 * most || 1;
  }

  /** @param {number} part From 0 to 1. */
  x(part) {
    return this.left + (this.right - this.left) * part;
  }

  /** @param {number} value */
  y(value) {
    return this.bottom - ((this.bottom - this.top) * value) / this.most;
  }

  drawGrid() {
    return ticks(this.most, 5).map((value) => [
      svg("line", { x1: this.left, x2: this.right, y1: this.y(value), y2: this.y(value) }),
      svg(
        "text",
        { x: this.left - 6, y: this.y(value) + 4, "text-anchor": "end" },
        (value < 10000 ? SHORT : COMPACT).format(value),
      ),
    ]);
  }

  /**
   * Centred, unless that would take it past an edge.
   * @param {number} x @param {number} y @param {string} text @param {string} [style]
   */
  drawLabel(x, y, text, style) {
    const half = (text.length * CHARACTER_WIDTH) / 2;
    const within = Math.max(half, Math.min(x, this.right - half));
    return svg("text", { x: within, y, class: style, "text-anchor": "middle" }, text);
  }
}
