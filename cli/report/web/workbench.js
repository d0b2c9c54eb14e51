// The source beside one compilation, as a tree of calls or as code, and the selection in words.

/**
 * A line or a function stays selected in another compilation, if that has it too.
 * @param {Selector} selector @param {Compilation} compilation @returns {Address}
 */
function addressIn({ run, address }, compilation) {
  const { line, function: name } = address;
  const keepsLine = line && run.compilationsAt(line).includes(compilation);
  const keepsName = compilation.calls.some(({ callee }) => callee === name);
  return {
    function: keepsName ? name : undefined,
    line: keepsLine ? line : undefined,
    compilation: compilation.id,
  };
}

/** @param {Selector} selector */
function drawCompilationPane(selector) {
  const { compilations } = selector.run;
  const element = html("div", { class: "pane compilation" });
  if (!compilations.length) return fill(element, {}, note("Nothing was compiled."));
  const views = { tree: new TreeView(selector), code: new CodeView(selector) };
  const tabs = switcher("View", { "": "Inlining tree", code: "Graph and code" }, (view) =>
    selector.go({ ...selector.address, view }),
  );
  const chooser = html(
    "select",
    { "aria-label": "Compilation" },
    compilations.map((compilation) => html("option", {}, compilationLabel(compilation))),
  );
  chooser.onchange = () => selector.step(addressIn(selector, compilations[chooser.selectedIndex]));
  const ownTrack = html("div", { class: "own-track" });
  const absence = note("No compiled code holds the selection.");
  selector.followers.push((selected) => {
    const { compilation } = selected;
    const shown = selector.address.view === "code" ? views.code : views.tree;
    tabs.show(shown === views.code ? "code" : "");
    chooser.selectedIndex = compilation ? compilations.indexOf(compilation) : -1;
    absence.hidden = Boolean(compilation);
    for (const view of Object.values(views)) view.element.hidden = view !== shown || !compilation;
    refill(
      ownTrack,
      compilation && lane("Its tiers over the run", drawTrack(selector, compilation.root)),
    );
    markTracks(ownTrack, selected);
    if (compilation) shown.follow(selected, compilation);
  });
  const controls = html("div", { class: "controls" }, tabs.element, chooser);
  return fill(element, {}, [controls, ownTrack, absence, views.tree.element, views.code.element]);
}

/** @param {Selector} selector */
function drawWorkbench(selector) {
  const element = html("div", { class: "workbench" });
  const source = new SourceView(selector);
  const details = html("div", { class: "pane details", tabindex: -1, "aria-live": "polite" });
  selector.followers.push((selected) => {
    element.classList.toggle("with-code", selector.address.view === "code");
    const hadFocus = details.contains(document.activeElement);
    refill(details, describe(selector, selected));
    details.scrollTop = 0;
    if (hadFocus) details.focus({ preventScroll: true });
    source.follow(selected);
  });
  selector.reveal = (scrolls) => {
    if (scrolls) element.parentElement?.scrollIntoView();
    if (!element.contains(document.activeElement)) details.focus({ preventScroll: true });
  };
  return fill(element, {}, [source.element, details, drawCompilationPane(selector)]);
}
