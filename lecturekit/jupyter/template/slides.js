// Shows one slide's cells at a time. Cells stay where they are, so their widgets stay live.
(() => {
  const page = document.getElementById("rendered_cells");
  const cells = [...page.querySelectorAll(".lk-cell")];
  const kept = cells.filter((cell) => !["notes", "skip"].includes(cell.dataset.slide));
  // A notebook with no slideshow metadata gets a slide for each cell that shows something.
  const unmarked = kept.every((cell) => cell.dataset.slide === "-");
  const slides = [], steps = [];
  let due = "slide"; // a cell that shows nothing hands its type on to the next
  for (const cell of kept) {
    if (unmarked || cell.dataset.slide.endsWith("slide")) due = "slide";
    else if (cell.dataset.slide === "fragment") due ||= "fragment";
    if (cell.querySelector(".jp-mod-noOutputs") || !cell.querySelector(".jp-Cell, .lk-fault")) continue;
    if (due === "slide") slides.push([]);
    slides.at(-1).push(cell);
    if (!due) steps.pop();
    steps.push({ slide: slides.length - 1, revealed: slides.at(-1).length });
    // Opened even while hidden, so that revealing an answer moves nothing.
    if (due === "fragment") cell.querySelectorAll("details").forEach((answer) => (answer.open = true));
    due = "";
  }

  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const header = add(page, "div", { className: "lk-slide-header" });
  const section = add(header, "span"), counter = add(header, "span", { ariaLive: "polite" });
  const headingOf = (slide) => slide[0].querySelector("h1, h2, h3");
  // The two things that cover a slide, each until the next press.
  const blank = add(document.body, "dialog", { className: "lk-blank", ariaLabel: "Blank screen" });
  const report = add(page, "dialog", { className: "lk-report", ariaLabel: "Errors" });
  const cover = () => [blank, report].find((dialog) => dialog.open);
  let current = 0, touched = false, tabbed = false;
  page.role = "main";

  function show(step) {
    const before = steps[current].slide;
    current = Math.min(Math.max(step, 0), steps.length - 1);
    const { slide, revealed } = steps[current];
    for (const cell of cells) {
      const place = slides[slide].indexOf(cell);
      cell.classList.toggle("lk-shown", place >= 0);
      cell.classList.toggle("lk-waiting", place >= revealed);
    }
    const heading = !headingOf(slides[slide]) && slides.slice(0, slide).map(headingOf).findLast(Boolean);
    section.replaceChildren(...(heading ? heading.cloneNode(true).childNodes : []));
    counter.textContent = `${slide + 1} / ${slides.length}`;
    Object.assign(page.dataset, { step: current, steps: steps.length });
    history.replaceState({ revealed }, "", `#${slide + 1}`);
    touched &&= slide === before;
    fit();
  }

  // The address has the slide, and its history entry how much of it was revealed.
  function followAddress() {
    const number = location.hash.match(/^#(\d+)$/)?.[1];
    if (!number) return show(current);
    const wanted = Math.min(Math.max(number, 1), slides.length) - 1;
    const reached = steps.findLastIndex(({ slide, revealed }) => slide === wanted && revealed <= history.state?.revealed);
    show(Math.max(reached, steps.findIndex(({ slide }) => slide === wanted)));
  }

  function fit() {
    // Only images are served beside the slides, and leaving them would stop their kernel.
    for (const link of page.querySelectorAll(".lk-shown a[href]:not([href^='#'])")) {
      if (link.origin !== location.origin || /\.(png|jpe?g|gif|svg)$/i.test(link.pathname)) link.target = "_blank";
      else link.replaceWith(...link.childNodes);
    }
    fitSlide(page, !touched); // text must not swell and shrink with a readout during a drag
  }

  // Captured before any widget sees it. A control keeps its keys only for someone who tabbed to it.
  const CLICKER = { PageDown: 1, PageUp: -1 };
  const KEYBOARD = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event, focused = document.activeElement;
    if (key === "Tab") tabbed = touched = true;
    if (key === "Escape") focused.blur();
    const typing = focused.matches(":read-write"), working = typing || (tabbed && focused !== document.body && !cover());
    const move = CLICKER[key] ?? (working ? undefined : KEYBOARD[key]);
    if (!move && (typing || !["b", "B", "."].includes(key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (cover()) cover().close();
    else if (!move) blank.showModal();
    else {
      focused.blur();
      show(current + move);
    }
  }

  const faults = [...page.querySelectorAll(".lk-fault")].map((fault) => fault.cloneNode(true));
  if (faults.length || !steps.length) {
    add(report, "h1", { textContent: faults.length ? "This notebook has an error" : "No cell of this notebook is on a slide" });
    if (steps.length) add(report, "p", { textContent: "Mend it, save, and reload this page. Or press Space to go on as it is." });
    report.append(...faults);
    report.show();
  }
  if (!steps.length) return;
  blank.onclick = () => blank.close();
  addEventListener("keydown", onKey, true);
  addEventListener("pointerdown", () => { [tabbed, touched] = [false, true]; }, true);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", () => { touched = false; fit(); });
  const resizes = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const cell of cells) resizes.observe(cell);
  followAddress();
})();
