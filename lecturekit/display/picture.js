// The browser's half of an explorer: it shows frames, asks for a sharp one at rest, and
// notices a silent kernel. handles.js, which is sent along with it, does the dragging.

const REST_MS = 300;
const PATIENCE_MS = 1500;
const OWN_KEYS = /^(Arrow|Home$|End$|Delete$|Backspace$|Enter$| $)/;

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  el.classList.add("lk-picture");
  el.style.setProperty("--lk-width", `${width}px`);
  el.style.setProperty("--lk-ratio", width / height);
  const stage = element("div", "lk-stage", el);
  const canvas = Object.assign(element("canvas", "lk-image", stage), { role: "img" });
  canvas.ariaLabel = model.get("alt");
  const readout = Object.assign(element("div", "lk-readout", el), { ariaLive: "polite" });
  const notice = Object.assign(element("div", "lk-notice", el), { role: "alert" });
  const handles = addHandles(model, stage, el);
  const ended = new AbortController();
  let shown = 0, restTimer, silenceTimer, pressed = false;

  async function showFrame() {
    const frame = model.get("frame");
    heard();
    // The old frame stays until the new one is decoded, so nothing flickers.
    // A data URL is read in this process; a Blob makes a slow trip through the browser's own.
    const picture = new Image();
    await new Promise((onload) => Object.assign(picture, { onload, src: frame.image }));
    if (frame.serial < shown) return;
    shown = frame.serial;
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      Object.assign(canvas, { width: picture.width, height: picture.height });
    }
    canvas.getContext("2d", { alpha: false }).drawImage(picture, 0, 0);
    readout.textContent = frame.readout;
    stage.classList.toggle("lk-outdated", Boolean(frame.error));
    handles.place(frame.geometry);
    Object.assign(canvas.dataset, { serial: frame.serial, sharp: frame.sharp });
    sharpenAtRest();
  }

  function sharpenAtRest() {
    clearTimeout(restTimer);
    restTimer = setTimeout(() => {
      mendSliders();
      const frame = model.get("frame");
      const scale = Math.min(3, (stage.clientWidth * devicePixelRatio) / width);
      const blurred = !frame.sharp || canvas.width < scale * width - 2;
      if (scale && blurred && !pressed && !frame.error) model.send({ sharpen: frame.serial, scale });
    }, REST_MS);
  }

  // ipywidgets leaves a slider's handle nameless, and announces an index as its value. It
  // also lets the number beside it be typed over, to no effect.
  function mendSliders() {
    for (const slider of el.closest(".lk-explorer")?.querySelectorAll(".widget-slider") ?? []) {
      slider.querySelector(".widget-readout").inert = true;
      Object.assign(slider.querySelector(".noUi-handle"), {
        ariaLabel: slider.querySelector("label").textContent,
        ariaValueText: slider.querySelector(".widget-readout").textContent,
      });
    }
  }

  function heard() {
    clearTimeout(silenceTimer);
    silenceTimer = undefined;
    notice.textContent = model.get("frame").error ?? "";
  }

  function expectAnswer() {
    silenceTimer ??= setTimeout(() => {
      silenceTimer = setTimeout(reportSilence, PATIENCE_MS);
      model.send({ ping: true });
    }, PATIENCE_MS);
  }

  function reportSilence() {
    const { busy, text } = silence(model);
    notice.textContent = text;
    silenceTimer = busy ? setTimeout(reportSilence, PATIENCE_MS) : undefined;
  }

  // The controls are sibling widgets, and this view is not yet attached beside them.
  function watch(type, action) {
    const listener = (event) => el.closest(".lk-explorer")?.contains(event.target) && action(event);
    document.addEventListener(type, listener, { capture: true, signal: ended.signal });
  }
  watch("pointerdown", () => { pressed = true; expectAnswer(); });
  watch("keydown", (event) => {
    expectAnswer();
    sharpenAtRest();
    // JupyterLab would otherwise take these keys to move between cells.
    const own = OWN_KEYS.test(event.key) && !(event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey));
    el.closest(".lk-explorer").toggleAttribute("data-lm-suppress-shortcuts", own);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    const release = () => { if (pressed) sharpenAtRest(); pressed = false; };
    document.addEventListener(type, release, { capture: true, signal: ended.signal });
  }

  const resizes = new ResizeObserver(sharpenAtRest);
  resizes.observe(stage);
  model.on("change:frame", showFrame);
  model.on("msg:custom", heard);
  showFrame();
  return () => {
    ended.abort();
    resizes.disconnect();
    clearTimeout(restTimer);
    clearTimeout(silenceTimer);
  };
}

export default { render };
