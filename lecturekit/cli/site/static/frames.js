// A slider and buttons that pick among pictures drawn at build time. Those load at the first touch.
document.addEventListener("DOMContentLoaded", () => {
  for (const explorer of document.querySelectorAll(".lk-explorer[data-frames]")) {
    const frames = JSON.parse(explorer.dataset.frames), buttons = explorer.querySelectorAll("button");
    const [slider, value, picture, settings, readout] = ["input", "output", "img", ".lk-settings", ".lk-readout"].map((part) => explorer.querySelector(part));
    const opening = Number(slider?.defaultValue ?? 0);
    let loading, wanted = opening;
    async function show(number) {
      loading ??= frames.map(({ file }) => Object.assign(new Image(), { src: file }));
      const frame = frames[(wanted = number)];
      for (const button of buttons) button.ariaPressed = Number(button.value) === number;
      if (slider) [slider.value, value.textContent, slider.ariaValueText] = [frame.step, frame.caption, frame.caption];
      await loading[number].decode();
      if (wanted === number) [picture.src, settings.textContent, readout.textContent] = [frame.file, frame.settings, frame.readout];
    }
    if (slider) slider.ariaValueText = value.textContent;
    slider?.addEventListener("input", () => show(slider.valueAsNumber));
    for (const button of buttons) button.onclick = () => show(button.ariaPressed === "true" ? opening : Number(button.value));
  }
});
