// Sizes the slide in view. Fonts differ between computers, so it is measured and not worked out.
function fitSlide(page, mayGrow) {
  const LARGEST_TEXT = 1.36, SMALLEST_TEXT = 0.2, SMALLEST_FORMULA = 0.75, SMALLEST_PICTURE = 0.42;
  const shown = (part) => [...page.querySelectorAll(`.lk-shown ${part}`)];
  const set = (name, value) => page.style.setProperty(`--lk-${name}`, value);
  const slide = page.firstElementChild, [stage] = shown(".lk-stage");
  const [first] = shown(""), pictures = shown(".jp-CodeCell :is(.lk-explorer, img)");

  function fits() {
    // One long formula gives way a little before all the text has to.
    const formulas = shown("mjx-container[display] > mjx-math");
    for (const formula of formulas) formula.style.fontSize = "";
    const shares = formulas.map((formula) => formula.parentNode.clientWidth / formula.scrollWidth);
    formulas.forEach((formula, i) => {
      if (shares[i] < 1) formula.style.fontSize = `${Math.max(shares[i] - 0.01, SMALLEST_FORMULA)}em`;
    });
    if (stage) {
      const rest = slide.getBoundingClientRect().bottom - stage.getBoundingClientRect().height;
      set("room", `${Math.floor(Math.max(innerHeight * 0.97 - rest, innerHeight * SMALLEST_PICTURE))}px`);
    }
    const tooWide = (part) => part.clientWidth && part.scrollWidth > part.clientWidth + 2;
    return page.scrollHeight <= page.clientHeight && page.scrollWidth <= page.clientWidth
      && !shown(":is(.jp-RenderedHTMLCommon, pre, p)").some(tooWide);
  }

  // A question and its choices stay in view beside the picture.
  const beside = pictures.length > 0 && !first.contains(pictures[0]) && Boolean(first.querySelector("ul"));
  for (const cell of shown("")) cell.classList.toggle("lk-question", beside && cell === first);
  page.classList.toggle("lk-beside", beside);
  page.classList.toggle("lk-centered", !stage);

  let scale = !mayGrow ? Number(page.style.getPropertyValue("--lk-scale")) : pictures.length ? 1 : LARGEST_TEXT;
  set("air", 0);
  for (set("scale", scale); !fits() && scale > SMALLEST_TEXT; ) set("scale", (scale -= 0.04));
  // Height that is still spare goes between the paragraphs and the rows.
  if (!pictures.length) for (const air of [1, 0.75, 0.5, 0.25, 0]) if (set("air", air) || fits()) break;
}
