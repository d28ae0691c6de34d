"""Links between lessons, mended for a course in which some were deleted, renamed or added."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from .lessons import lessons_in, shipped_folder, sources_in

LINK = re.compile(r"\[([^\[\]]*)\]\((\d\d_[^/#)]*\.ipynb|glossary\.md|formulas\.md)(#[^)]*)?\)")
NEXT = re.compile(r"^\*\*Next:\*\* .*", re.MULTILINE)


def relink(markdown: str, page: Path) -> str:
    """Text of `page`, whose links to shipped lessons follow a rename, or go with the lesson."""

    def target(name: str) -> Path | None:
        path = page.with_name(name)
        return path if path.exists() else _renamed(path)

    def mend_link(link: re.Match[str]) -> str:
        caption, name, anchor = link.groups("")
        if not (shipped_folder() / name).exists() or page.with_name(name).exists():
            return link[0]
        return f"[{caption}]({quote(path.name)}{anchor})" if (path := target(name)) else caption

    def mend_next(line: re.Match[str]) -> str:
        later = [lesson for lesson in lessons_in(page.parent) if lesson.name > page.name]
        if (ends_course := _shipped_next_lines().get(line[0])) is None:
            return line[0]  # an author's own words
        targets = [target(name) for _, name, _ in LINK.findall(line[0])]
        leads_on = targets[:1] == later[:1] and all(path in later for path in targets)
        if leads_on or (ends_course and not later and all(targets)):
            return line[0]
        if not later:
            return "This is the last lesson."
        return f"**Next:** [{_title(later[0])}]({quote(later[0].name)})"

    return LINK.sub(mend_link, NEXT.sub(mend_next, markdown))


def _renamed(missing: Path) -> Path | None:
    """The lesson with only another number, or with most of the cells that `missing` came with."""
    shipped = shipped_folder() / missing.name
    cells = set(sources_in(shipped))
    for lesson in lessons_in(missing.parent):
        if lesson.name[2:] == missing.name[2:]:
            return lesson
        is_new_name = not shipped.with_name(lesson.name).exists()
        if is_new_name and 2 * len(cells & set(sources_in(lesson))) > len(cells):
            return lesson
    return None


def _title(lesson: Path) -> str:
    heading = re.search(r"^# +(.+)", "\n".join(sources_in(lesson, "markdown")), re.MULTILINE)
    return heading[1] if heading else lesson.stem


@cache
def _shipped_next_lines() -> dict[str, bool]:
    """Each "Next" line, and whether it is the last lesson's."""
    lessons = lessons_in(shipped_folder())
    return {
        line: lesson == lessons[-1]
        for lesson in lessons
        for line in NEXT.findall("\n".join(sources_in(lesson)))
    }
