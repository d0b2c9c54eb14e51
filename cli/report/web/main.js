// Reads the page's data, and draws the frame around its sections.

/**
 * @typedef {object} Page
 * @property {string} subject
 * @property {string} method How the program was run, in a few words.
 * @property {string} [policy]
 * @property {HTMLElement} [search]
 * @property {HTMLElement[]} sections
 * @property {() => void} [start] Runs once the sections are in the document.
 */

const THEME_KEY = "trifle-theme";

/**
 * A browser that blocks storage throws, and the theme then lasts only as long as the page.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const button = html("button", { class: "theme" });
  function apply() {
    document.documentElement.className = isDark() ? "dark" : "light";
    button.textContent = isDark() ? "Light theme" : "Dark theme";
  }
  button.onclick = () => {
    const theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
    chosen = theme;
    apply();
  };
  system.onchange = apply;
  apply();
  return button;
}

/**
 * The options as they were given, and the policy even if it was not.
 * @param {string} command @param {Given} given @param {Page} page
 */
function drawOptions(command, { options, files, words }, { method, policy }) {
  const chosen = `--inline=${policy}`;
  const implied = policy && !options.some((option) => option.startsWith("--inline="));
  const rest = words.length ? ["--", ...words] : [];
  const shown = [...(implied ? [chosen] : []), ...options].map(forShell);
  if (words.length) shown.push(rest.map(forShell).join(" "));
  const tags = html("span", {}, joined(shown.map(code), " "));
  // Without its -o, a report is a plain run.
  const start = command === "report" ? ["trifle"] : ["trifle", command];
  const line = [...start, ...options, ...files, ...rest].map(forShell).join(" ");
  return html(
    "div",
    { class: "options" },
    [html("small", {}, method), " ", tags, " "],
    copyButton(line, tags, "Copy command"),
  );
}

/**
 * Following the link as usual would take the selection out of the address.
 * @param {HTMLElement} target
 */
function sectionLink(target) {
  /** @param {Event} event */
  function onclick(event) {
    if (!hasSelection()) return;
    event.preventDefault();
    target.scrollIntoView();
    fill(target, { tabindex: -1 }, null).focus({ preventScroll: true });
  }
  return html("a", { href: `#${target.id}`, onclick }, target.firstChild?.textContent);
}

/** @param {{data: RunData | Experiment, given: Given}} contents */
function drawPage({ data, given }) {
  const page = data.command === "report" ? reportPage(data) : experimentPage(data);
  document.title = `${page.subject} – trifle ${data.command}`;
  document.body.append(
    html(
      "header",
      {},
      html("h1", {}, html("span", {}, `trifle ${data.command} `), page.subject),
      drawOptions(data.command, given, page),
    ),
    html(
      "nav",
      { class: !page.search && "still" },
      page.sections.length > 1 && page.sections.map(sectionLink),
      html("div", { class: "tools" }, page.search, themeSwitch()),
    ),
    html("main", {}, page.sections),
  );
  page.start?.();
}

drawPage(JSON.parse(document.getElementById("data")?.textContent ?? ""));
