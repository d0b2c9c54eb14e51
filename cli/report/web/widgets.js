// The parts that all pages are made of. Text enters the document only as text nodes and
// attribute values, so a program cannot add markup.

/** @typedef {Node | string | number | false | null | undefined | any[]} Content */
/**
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 */
/** @typedef {keyof typeof FATES} Fate */

// Each fate has a sign as well as a colour; page.css draws both.
const FATES = {
  inlined: "inlined",
  refused: "not inlined",
  mixed: "sometimes inlined",
  indirect: "indirect",
  unseen: "never compiled",
};

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes Those that start with "on" are listeners.
 * @param {Content} content Nested arrays are flattened, and false and null are left out.
 */
function fill(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  if (Array.isArray(content)) content.forEach((part) => fill(element, {}, part));
  else if (typeof content === "number") element.append(String(content));
  else if (content) element.append(content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Content} content
 */
function html(tag, attributes = {}, ...content) {
  return fill(document.createElement(tag), attributes, content);
}

/** @param {string} tag @param {Attributes} attributes @param {...Content} content */
function svg(tag, attributes, ...content) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/** @param {Element} element @param {...Content} content */
function refill(element, ...content) {
  element.replaceChildren();
  fill(element, {}, content);
}

/**
 * Makes one element the only current one in a view.
 * @param {Element} view
 * @param {Element | null | undefined} element
 */
function makeCurrent(view, element) {
  view.querySelector("[aria-current]")?.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}

/**
 * Tab stops at only one of a view's many buttons; the arrows do the rest.
 * @param {Element} view
 * @param {Element | null} button
 */
function makeTabStop(view, button) {
  view.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  button?.setAttribute("tabindex", "0");
}

// The browser lays out only the blocks of a long text that are in sight.
const BLOCK_LINES = 50;

/** @param {Element[]} lines */
function inBlocks(lines) {
  const blocks = [];
  for (let first = 0; first < lines.length; first += BLOCK_LINES) {
    const some = lines.slice(first, first + BLOCK_LINES);
    const columns = largest(some, (line) => line.textContent?.length ?? 0);
    const style = `--lines:${some.length};--columns:${columns}`;
    blocks.push(html("div", { class: "block", style }, some));
  }
  return blocks;
}

/**
 * Scrolls a pane, but not the page, if the element is out of sight.
 * @param {Element} pane
 * @param {Element} element
 */
function scrollWithin(pane, element) {
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.left > outer.right - outer.width / 5)
    pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

/** @template T, Key @param {Iterable<T>} items @param {(item: T) => Key} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @template T @param {T[]} items @param {(item: T) => number} numberOf */
const largest = (items, numberOf) =>
  items.reduce((most, item) => Math.max(most, numberOf(item)), 0);

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
const figure = (value) => (Math.abs(value) >= 100 ? WHOLE : SHORT).format(value);
/** @param {number} count @param {string} noun */
const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${figure(count)} ${plural(count, noun)}`;
/** @param {number} milliseconds */
const duration = (milliseconds) => `${figure(milliseconds)}\u00a0ms`;
/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
/**
 * A CSS length.
 * @param {number} part
 * @param {number} whole
 */
const share = (part, whole) => `${whole ? Math.min(100, (100 * part) / whole) : 0}%`;
/** @param {string} word */
const forShell = (word) =>
  /^[\w=:,.+/%@-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
/** @param {Place} place */
const placeLabel = (place) => `${place.line}:${place.column}`;

/** @param {...Content} content */
const note = (...content) => html("p", { class: "note" }, content);
/** @param {...Content} content */
const warning = (...content) => html("p", { class: "warning" }, content);
/** @param {Content} text */
const code = (text) => html("code", {}, text);
/** @param {Fate} fate */
const badge = (fate) => html("span", { class: `fate ${fate}` }, FATES[fate]);
/** @param {string} title @param {...Content} content */
const card = (title, ...content) => html("div", { class: "card" }, html("h3", {}, title), content);
/** @param {string} label @param {Element} control */
const labelled = (label, control) => html("label", {}, `${label} `, control);

/** @param {string} id @param {string} title @param {...Content} content */
const section = (id, title, ...content) => html("section", { id }, html("h2", {}, title), content);

/**
 * Where the browser withholds the clipboard, the button selects the text instead.
 * @param {string} text
 * @param {Element} shown
 * @param {string} label
 */
function copyButton(text, shown, label = "Copy") {
  const button = html("button", { class: "copy", "aria-label": `Copy ${text}` }, label);
  button.onblur = () => (button.textContent = label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
      button.textContent = "Press Ctrl-C";
    }
  };
  return button;
}

/** @param {string} text */
function flag(text) {
  const shown = html("code", { class: "flag" }, text);
  return html("span", { class: "copyable" }, shown, copyButton(text, shown));
}

/** @param {[string, Content][]} entries Each a style and a label. */
const legend = (entries) =>
  html(
    "div",
    { class: "legend" },
    entries.map(([style, label]) => html("span", {}, html("i", { class: style }), label)),
  );

/**
 * A number beside a bar.
 * @param {number} value
 * @param {number} most
 * @param {Content} [extra]
 */
function meter(value, most, extra) {
  const bar = html(
    "span",
    { class: "bar" },
    html("i", { style: `width:${share(value, most)}` }),
    extra,
  );
  return html("span", { class: "meter" }, html("span", {}, figure(value)), bar);
}

/**
 * Terms and their values; those without a value are left out.
 * @param {[string, Content][]} entries
 */
function facts(entries) {
  const given = entries.filter(([, value]) => value);
  return html(
    "dl",
    {},
    given.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]),
  );
}

/**
 * Draws the first items of a long list, and more on request, which keeps a large run quick.
 * @template T
 * @param {Element} list @param {number} step @param {(item: T) => Content} draw
 */
function pager(list, step, draw) {
  /** @type {T[]} */
  let items = [];
  let shown = 0;
  const more = html("button", { class: "more", onclick: () => extend(Math.max(step, 100)) });
  /** @param {number} count */
  function extend(count) {
    fill(list, {}, items.slice(shown, shown + count).map(draw));
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${figure(items.length - shown)} left)`;
  }
  /** @param {T[]} chosen */
  function show(chosen) {
    [items, shown] = [chosen, 0];
    list.replaceChildren();
    extend(step);
  }
  return { more, show };
}

/**
 * Has `show` draw the items whose names hold the text, and says so if there are none.
 * @template T
 * @param {() => T[]} items @param {(item: T) => string} nameOf @param {(found: T[]) => void} show
 */
function searchBox(items, nameOf, show) {
  const input = html("input", { type: "search", placeholder: "name", oninput: update });
  const status = html("span", { class: "no-match", role: "status" });
  function update() {
    const text = input.value.trim();
    const found = items().filter((item) => nameOf(item).toLowerCase().includes(text.toLowerCase()));
    status.textContent = text && !found.length ? `No name has “${text}” in it.` : "";
    show(found);
  }
  return { input, status, update };
}

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Content} cell
 * @property {(row: T) => number | string} [key] Makes it sortable.
 * @property {boolean} [numeric]
 */

/**
 * With `stacks`, a table that has too little room puts each row's cells one below the other.
 * @template T
 * @param {Column<T>[]} columns @param {T[]} rows
 * @param {{step?: number, searchBy?: (row: T) => string, total?: T, stacks?: boolean}} options
 */
function table(columns, rows, { step = 25, searchBy, total, stacks = false } = {}) {
  /** @param {T} row */
  const drawRow = (row) =>
    html(
      "tr",
      {},
      columns.map(({ title, numeric, cell }) =>
        html("td", { class: numeric && "number", "data-title": title }, html("div", {}, cell(row))),
      ),
    );
  const body = html("tbody");
  const pages = pager(body, step, drawRow);
  const sorted = [...rows];
  const search = searchBox(() => sorted, searchBy ?? (() => ""), pages.show);

  /** @param {Element} heading @param {(row: T) => number | string} key @param {boolean} numeric */
  function sort(heading, key, numeric) {
    const before = heading.getAttribute("aria-sort");
    const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    sorted.sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    search.update();
  }
  /** @type {Element[]} */
  const headings = columns.map(({ title, key, numeric = false }, index) =>
    html(
      "th",
      { scope: "col", class: numeric && "number" },
      key ? html("button", { onclick: () => sort(headings[index], key, numeric) }, title) : title,
    ),
  );
  search.update();
  const element = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, headings)),
    body,
    total && html("tfoot", {}, drawRow(total)),
  );
  const frame = html("div", { class: "wide" }, element);
  if (stacks)
    onWidth(frame, (width) => {
      element.className = "";
      if (element.offsetWidth > width + 1) element.className = "stacked";
    });
  return html(
    "div",
    {},
    searchBy && html("div", { class: "controls" }, labelled("Find", search.input), search.status),
    frame,
    pages.more,
  );
}

/**
 * Calls `draw` once the element has a width, and whenever that changes.
 * @param {Element} element
 * @param {(width: number) => void} draw
 */
function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    // Drawing at once would change the height while the browser is still reporting sizes.
    if (width && width !== drawn) requestAnimationFrame(() => draw(width));
    drawn = width;
  }).observe(element);
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {Record<string, string>} choices The text for each value.
 * @param {(value: string) => void} choose
 */
function switcher(label, choices, choose) {
  const buttons = Object.entries(choices).map(([value, text]) =>
    html("button", { value, onclick: () => choose(value) }, text),
  );
  /** @param {string} value */
  const show = (value) =>
    buttons.forEach((button) => button.setAttribute("aria-pressed", `${button.value === value}`));
  const element = html("span", { class: "switcher", role: "group", "aria-label": label }, buttons);
  return { element, show };
}
