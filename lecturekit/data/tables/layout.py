"""Sorting a file's lines into the header, the body, and the rest."""

import re
from itertools import pairwise, takewhile

import numpy as np

from .body import Body
from .cells import is_number, is_word, to_number
from .rows import COMMENT, join_and_measure, split

# Units, dates, sentences and the like, which stand near a header without being names.
_NO_NAME = re.compile(r"|[(\[{#].+|[\d\W]+|.{40,}|(\S+ ){3}.*|°\w|[kcmµ]?[gm](/\w+|\W?[23²³])?")


class Layout:
    """The columns' `names`, and which of the `lines` are the `body` and which are `skipped`.

    Lines count from 0 here, and from 1 in messages.
    """

    def __init__(
        self, lines: list[str], separator: str, header: int | None, last_line: int | None
    ) -> None:
        self.lines, self.separator, self.remarks = lines, separator, list[str]()
        self.widths = np.array(join_and_measure(lines, separator))
        present = np.flatnonzero(self.widths > 0)
        top = -1 if header is None or isinstance(header, bool) else header - 1
        if not len(present) or top not in (-1, *present[: top + 1]):
            raise ValueError(f"Line {header} holds no row." if top >= 0 else "The file is empty.")
        allowed = present[(top < present) & (present < (last_line or len(lines)))]
        reach = int(np.clip(100_000 // np.median(self.widths[present]), 30, 1000))
        ends = np.union1d(allowed[:reach], allowed[-reach:]).tolist()
        self.rows = {i: split(lines[i], separator) for i in ends if not COMMENT.match(lines[i])}
        self.body: list[int] = []
        if self.rows:
            found = Body(self.rows, {i for i in self.rows if i and self.widths[i - 1] == 0})
            self.width, self.numeric = found.width, found.numeric
            if top < 0 and header is not False:
                top = self._find_header(found, sure=bool(header))
            first, last = self._first_row(found, top), last_line or found.last_row()
            self.names = self._names(top, first) if top >= 0 else []
            if header is None and self.names and not any(map(is_word, self.names)):
                self._doubt_header(top)
            body = allowed[(first <= allowed) & (allowed <= last)]
            self.body = self._without_notes(body, lines[top] if top >= 0 else "")
        if not self.body:
            raise ValueError("The file has a header but no rows under it.")
        self.skipped = [i for i in np.setdiff1d(present, self.body, True).tolist() if i != top]

    def _find_header(self, body: Body, sure: bool) -> int:
        """The row just above the body that looks most like names; or its first row, or -1."""
        first, *later = body.run
        near = [i for i in body.above if body.is_heading(i) or not body.is_data(i)][-6:]
        headings = [i for i in near if self._may_name(body, i)]
        counting = [_counts_up(body.tally(i)[0], bool(headings)) for i in body.run[:20]]
        if counting[0] and later and not any(counting[1:]):
            return first

        def oddness(i: int) -> tuple[float, int, int]:
            cells = self.rows[i]
            odd = np.mean([bool(_NO_NAME.fullmatch(cell)) for cell in cells[1:] or cells])
            odd += 0.4 * (len(cells) != self.width) + 0.4 * (", " in self.lines[i])
            # Among equals the first of the last paragraph; but one column's title looks the same.
            lone = self.width == 1 and not body.is_data(i)
            return odd, sum(i < j <= headings[-1] for j in body.apart), -i if lone else i

        if headings:
            return min(headings, key=oddness)
        is_under_comment = first and COMMENT.match(self.lines[first - 1])
        if is_under_comment and len(self._uncommented(first - 1)) == self.width:
            return first - 1
        values = [to_number(cell, ".") or 0 for cell in body.tally(first)[0]]
        recur = (a == b != "" for i in later for a, b in zip(self.rows[first], self.rows[i]))
        if sure or not (values or any(recur)):
            return first
        rising = self.width > 2 and len(values) > 1 and values == sorted(set(values))
        # As in "Plant,0,5,20": a name, then the only row of whole numbers.
        whole = [i for i in body.run[:20] if all(map(str.isdecimal, body.tally(i)[0]))]
        if rising and later and whole == [first] and self.rows[first][0][:1].isalpha():
            self._doubt_header(first)
            return first
        if values == [0] or rising:
            self.remarks.append(f"Line {first + 1} became data, or choose it (header={first + 1}).")
        return -1

    def _doubt_header(self, i: int) -> None:
        self.remarks.append(f"Line {i + 1} became the header, or choose none (header=False).")

    def _may_name(self, body: Body, i: int) -> bool:
        """R leaves out one name. Between spaces, any other count makes a row a sentence."""
        lacking = self.width - len(self.rows[i])
        from_r = lacking == 1 and self.lines[i][0] == '"'
        return (body.is_heading(i) or from_r) and (self.separator != " " or lacking in (0, 1))

    def _first_row(self, body: Body, top: int) -> int:
        """The first row of data under the header; with none, of those that adjoin the run."""
        if top < 0:
            alike = {i for i in body.above if self.widths[i] == self.width and body.tally(i)[0]}
            return min(takewhile(alike.__contains__, body.above[::-1]), default=body.run[0])
        start = next((i for i in body.run if i > top), top + 1)
        for i in [*body.above, *range(body.run[0], start)]:
            if i <= max(top, body.last_note) or i not in self.rows or not body.is_data(i):
                continue
            if not any(self.rows[i][1:]) and not body.tally(i)[0]:
                if self._ends_header(body, i, top):
                    continue
                if self.width > 2:
                    self.remarks.append(f"Line {i + 1} has only a label, and is a row of gaps.")
            if re.search(r"\w", self.lines[i]):
                return i
        return start

    def _ends_header(self, body: Body, i: int, top: int) -> bool:
        """A bare label names the rows under more names, under years, or as in "GEO (Labels)"."""
        dated = all(name[0].isdigit() for name in self._uncommented(top)[1:] if name)
        alone = all(any(cells[1:]) for j, cells in self.rows.items() if i < j < body.run[-1])
        return i > top + 1 or (self.width > 2 and alone and (dated or self.rows[i][0][-1] == ")"))

    def _uncommented(self, i: int) -> list[str]:
        return split(COMMENT.sub("", self.lines[i]), self.separator)

    def _names(self, top: int, first: int) -> list[str]:
        """R gives its column of row names no name, and no separator for one."""
        names, rows = self._uncommented(top), [c for i, c in self.rows.items() if i >= first][:50]
        labels = [cells[0] for cells in rows]
        could_be_row_names = len(set(labels)) == len(labels) and any(c[-1] for c in rows)
        if len(names) != self.width - 1 or not could_be_row_names:
            return names
        # 4,5 is no name and value, unless the names count up or the file uses quotes.
        quoted = '"' in self.lines[top]
        sure = quoted or not all(map(is_number, labels)) or _counts_up(labels, False)
        return ["", *names] if sure or self.separator not in ", " else names

    def _without_notes(self, body: np.ndarray, header: str) -> list[int]:
        """Leave out comments, notes and repeated headers. Refuse a row that cannot be aligned."""
        width, lines, short = len(self.names) or self.width, self.lines, []
        suspects = [i for i in body.tolist() if lines[i] == header or lines[i][0] == "#"]
        notes = {i for i in suspects if lines[i] == header or COMMENT.match(lines[i])}
        for i in body[self.widths[body] != width].tolist():
            cells = split(lines[i], self.separator)
            if i in notes or (len(cells) != self.width and not any(map(is_number, cells))):
                notes.add(i)
            elif any(cells[width:]) or (self.separator == " " and len(cells) < width):
                raise ValueError(
                    f"Line {i + 1} has {len(cells)} values under {width} columns, ending in "
                    f"{cells[-1][:20]!r}. Look for a note, a decimal comma, a separator in text "
                    "without quotes, or an unmarked gap; or set the last line (last_line=…)."
                )
            elif len(cells) < min(width, self.width):
                short.append(i + 1)
        if short:
            self.remarks.append(f"{len(short)} short row(s) end in gaps, first line {short[0]}.")
        return [i for i in body.tolist() if i not in notes]


def _counts_up(numbers: list[str], strict: bool) -> bool:
    """Whether these could be names: years, or unless `strict` also one year or even steps."""
    values = [int(cell) for cell in numbers if cell.isdecimal()]
    years = len(values) > strict and all(1800 < value < 2101 for value in values)
    steps = {after - before for before, after in pairwise(values)}
    even = (len(values) > 2 or values == [0, 1]) and len(steps) == 1 and min(steps) > 0
    return len(values) == len(numbers) and (years or (even and not strict))
