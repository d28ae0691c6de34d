// Makes formulas and tables fit a phone or a sheet of paper. MathJax 3 breaks no lines itself.
(() => {
  const signs = (...codes) => `mjx-mo[space]:has(${codes.map((code) => `.mjx-c${code}`)})`;
  // A line may break before a wide gap; failing that, before words, = ≈ ∝ ≤; failing that, + − ×.
  const BREAKS = [
    (part) => part.previousElementSibling?.matches("mjx-mstyle:has(> mjx-mspace[style*='1em'], > mjx-mspace[style*='2em'])"),
    (part) => part.matches(`mjx-mtext:not([space]), ${signs("3D", "2248", "221D", "2264")}`),
    (part) => part.matches(signs("2B", "2212", "D7")),
  ];

  function group(row, [breaksBefore, ...finer]) {
    const groups = [];
    let depth = 0, letters = 0;
    for (const part of row.children) {
      if (!groups.length || (depth <= 0 && letters > 2 && breaksBefore(part))) groups.push([]);
      groups.at(-1).push(part);
      letters += part.querySelectorAll("mjx-c").length;
      depth += part.matches(":has(> .mjx-c28, > .mjx-c5B)") - part.matches(":has(> .mjx-c29, > .mjx-c5D)");
    }
    for (const parts of groups) {
      const piece = row.appendChild(document.createElement("lk-piece"));
      piece.append(...parts);
      if (finer.length) group(piece, finer);
      else piece.className = "lk-whole";
    }
  }

  function keepPunctuation(container) {
    const next = container.nextSibling;
    if (next?.nodeType !== Node.TEXT_NODE || !/^[.,;:?)]/.test(next.data)) return;
    const pair = Object.assign(document.createElement("span"), { className: "lk-whole" });
    container.before(pair);
    next.splitText(1);
    pair.append(container, next);
  }

  // The style sheet shrinks whatever is, at its narrowest, wider than its place.
  function noteLeastWidths(elements) {
    for (const element of elements) element.style.width = "min-content";
    const widths = elements.map((element) => element.offsetWidth / parseFloat(getComputedStyle(element).fontSize));
    elements.forEach((element, i) => {
      element.style.width = "";
      element.style.setProperty("--least-ems", widths[i] * 1.03);
    });
  }

  addEventListener("load", async () => {
    await MathJax.startup.promise;
    const all = (selector) => [...document.querySelectorAll(`article ${selector}`)];
    const folded = all("details:not([open])"), formulas = all("mjx-math");
    for (const formula of formulas) if (!formula.hasAttribute("width")) group(formula, BREAKS);
    all("mjx-container:not([display])").forEach(keepPunctuation);
    for (const details of folded) details.open = true;
    noteLeastWidths(formulas);
    noteLeastWidths(all("table"));
    for (const details of folded) details.open = false;
    for (const table of all("table")) {
      const frame = Object.assign(document.createElement("div"), { className: "lk-table" });
      table.replaceWith(frame);
      frame.append(table);
    }
    for (const part of all(":is(pre, .lk-table)")) if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
    document.body.dataset.fitted = true;
  });
})();
