"""Drawing every explorer of the running notebook ahead of time, for the static site."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from .controls import Choice, NewSample, Slider, Toggle, Values
from .explorer import Explorer
from .figures import STORED_SCALE, encode, pixel_size
from .handles import Handles, Pad
from .notebook import explorers

MOST_FRAMES, FEWEST_FRAMES = 25, 9
MOST_STEPS = 101  # up to here, a slider that counts by ones keeps every step
BYTES_A_LESSON = 2_800_000  # leaves room for the page, its scripts and its fonts in 5 MB


def write_frames(folder: str) -> None:
    """Write the pictures into `folder`, and index.json with what goes round them."""
    budget = BYTES_A_LESSON / max(len(explorers()), 1)
    index = [_write(each, Path(folder), n, budget) for n, each in enumerate(explorers())]
    Path(folder, "index.json").write_text(json.dumps(index), encoding="utf-8")


def _write(explorer: Explorer, folder: Path, number: int, budget: float) -> dict[str, Any]:
    main, size, buttons = explorer.main or "", pixel_size(explorer.fig), _buttons(explorer)
    slider: Any = explorer.controls.get(main)
    explorer.enlarge(STORED_SCALE)
    places, small = [0], False
    if slider:
        ends = [_picture(explorer, {main: end})[0] for end in [slider.value, *slider.stops()]]
        affordable = int(budget / np.mean([len(picture) for picture in ends])) - len(buttons)
        places = slider.positions()
        if len(places) <= (MOST_STEPS if slider.step == 1 else MOST_FRAMES):
            small = affordable < len(places)
        else:
            places = slider.positions(min(max(affordable, FEWEST_FRAMES), MOST_FRAMES))
    opening = places.index(slider.value) if slider else 0
    along = [("", {main: place} if slider else {}) for place in places]
    frames = []
    for n, (button, values) in enumerate([*along, *buttons]):
        picture, readout = _picture(explorer, values, size if small and n != opening else None)
        (folder / (name := f"{number}-{n}.webp")).write_bytes(picture)
        values = explorer.opening | values
        settings = filter(None, (_setting(explorer, *v) for v in values.items() if v[0] != main))
        frame = {"file": name, "button": button, "readout": readout}
        frames.append(frame | {"settings": " · ".join(settings)})
        if slider:
            step = int(abs(np.subtract(places, values[main])).argmin())
            frames[-1] |= {"caption": slider.caption(values[main]), "step": str(step)}
    return {
        "alt": explorer.alt,
        "size": size,
        "label": main and _label(explorer, main),
        "others": _notebook_only(explorer),
        "opening": opening,
        "steps": len(places),
        "frames": frames,
    }


def _picture(
    explorer: Explorer, values: Values, size: tuple[int, int] | None = None
) -> tuple[bytes, str]:
    image, readout = explorer.render(**values)
    if size:  # where all the steps are too many bytes
        return encode(image.resize(size), "webp", quality=50, method=4), readout
    return encode(image, "webp", quality=70, method=1), readout


def _buttons(explorer: Explorer) -> list[tuple[str, Values]]:
    """A caption for each single change that a click would make to the opening picture."""
    buttons = [(caption, explorer.preset(caption)) for caption in explorer.presets]
    for name, control in explorer.controls.items():
        if isinstance(control, NewSample):
            buttons.append((_label(explorer, name), {name: control.value + 1}))
        elif isinstance(control, Choice | Toggle):
            others = (value for value in control.stops() if value is not control.value)
            buttons += [(_setting(explorer, name, value), {name: value}) for value in others]
    return buttons


def _setting(explorer: Explorer, name: str, value: Any) -> str:
    control, label = explorer.controls[name], _label(explorer, name)
    if isinstance(control, Slider):
        return f"{label} = {control.caption(value)}"
    if isinstance(control, Choice):
        return f"{label}: {list(control.options)[control.to_browser(value)]}"
    if isinstance(control, Toggle):
        return f"{label}: {'yes' if value else 'no'}"
    return ""


def _notebook_only(explorer: Explorer) -> list[str]:
    found = []
    for name, control in explorer.controls.items():
        if isinstance(control, Slider) and name != explorer.main:
            found.append(f"the slider for {_label(explorer, name)}")
        elif isinstance(control, Handles):
            points = "dragging" if control.fewest == control.most else "moving and adding points"
            found.append("drawing" if isinstance(control, Pad) else points)
    return list(dict.fromkeys(found))


def _label(explorer: Explorer, name: str) -> str:
    return explorer.controls[name].label or name.replace("_", " ")
