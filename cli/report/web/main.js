// Reads the page's data, and draws the frame around its sections.

/**
 * @typedef {object} Page
 * @property {string} subject
 * @property {Content[]} tags
 * @property {HTMLElement[]} sections
 * @property {() => void} [start] Runs once the sections are in the document.
 */

function themeSwitch() {
  const isDark = matchMedia("(prefers-color-scheme: dark)");
  const button = html("button", {
    class: "theme",
    onclick: () => choose(document.documentElement.className !== "dark"),
  });
  /** @param {boolean} dark */
  function choose(dark) {
    document.documentElement.className = dark ? "dark" : "light";
    button.textContent = dark ? "Light theme" : "Dark theme";
  }
  isDark.onchange = () => choose(isDark.matches);
  choose(isDark.matches);
  return button;
}

/** @param {RunData | Experiment} data */
function drawPage(data) {
  const page = data.command === "report" ? reportPage(data) : experimentPage(data);
  document.title = `${page.subject} – trifle ${data.command}`;
  const links = page.sections.map(({ id, firstChild }) =>
    html("a", { href: `#${id}` }, firstChild?.textContent),
  );
  document.body.append(
    html(
      "header",
      {},
      html("h1", {}, html("span", {}, `trifle ${data.command} `), page.subject),
      page.tags.map((tag) => tag && code(tag)),
      html("nav", {}, links.length > 1 && links),
      themeSwitch(),
    ),
    html("main", {}, page.sections),
  );
  page.start?.();
}

drawPage(JSON.parse(document.getElementById("data")?.textContent ?? ""));
