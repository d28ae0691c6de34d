"""Finding the table: first its body, the long run of rows of one shape; then the header above."""

import re
from itertools import pairwise, takewhile
from statistics import median

import numpy as np

from .cells import is_number, is_word
from .rows import COMMENT, join_and_measure, split, usual_width

# Units, dates, sentences and the like, which stand near a header without being names.
_NO_NAME = re.compile(r"|[(\[{#].+|[\d\W]+|.{40,}|(\S+ ){3}.*|°\w|[kcmµ]?[gm](/\w+|\W?[23²³])?")


class Layout:
    """The columns' `names`, and which of the `lines` are the `body` and which are `skipped`.

    The body's `width` and `numeric` columns are judged from `rows`, the cells at both ends of
    the file. Lines count from 0 here, and from 1 in messages.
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
            above, run = self._longest_run()
            if top < 0 and header is not False:
                top = self._find_header(above, run, sure=bool(header))
            if header is None and top in self.rows and not any(map(is_word, self.rows[top])):
                self.remarks.append(
                    f"Line {top + 1} became the header. If not, choose none (header=False)."
                )
            first, last = self._widen(run, above, top)
            self.names = self._names(top, first) if top >= 0 else []
            body = allowed[(first <= allowed) & (allowed <= (last_line or last))]
            self.body = self._without_notes(body, lines[top] if top >= 0 else "")
        if not self.body:
            raise ValueError("The file has a header but no rows under it.")
        self.skipped = [i for i in np.setdiff1d(present, self.body, True).tolist() if i != top]

    def _tally(self, i: int) -> tuple[list[str], list[str]]:
        """The numbers and the words that a row has where the body has numbers."""
        cells = [cell for j, cell in enumerate(self.rows[i]) if j in self.numeric]
        return list(filter(is_number, cells)), list(filter(is_word, cells))

    def _longest_run(self) -> tuple[list[int], list[int]]:
        """The rows above the longest table, and those of its rows that are surely data."""
        self.width = usual_width(self.rows.values())
        alike = {i: cells for i, cells in self.rows.items() if len(cells) == self.width}
        numbered = {i: cells for i, cells in alike.items() if any(map(is_number, cells))}
        texts = [cells for cells in alike.values() if all(cells[1:])]
        alike = numbered if 5 * len(numbered) > len(texts) else alike
        self.numeric = {
            j
            for j, cells in enumerate(zip(*alike.values()))
            if not any(cells) or sum(map(is_number, cells)) >= max(sum(map(is_word, cells)), 1)
        }
        self._filled = median(sum(map(bool, cells)) for cells in alike.values())
        full = [i for i, cells in alike.items() if sum(map(bool, cells)) >= self._filled]
        typical = [i for i in full if self._lead(i) > 0] or full
        apart = {i for i in self.rows if i and self.widths[i - 1] == 0}
        self._apart = apart if 2 * len(apart) <= len(self.rows) else set()  # or double-spaced
        # Another table starts with a blank line and names not seen before.
        runs = [(-1, typical[:1])]
        for previous, i in pairwise(typical):
            between = [j for j in range(previous + 1, min(i, previous + 50)) if j in self.rows]
            new = (
                j for j in between if self._is_heading(j) and self.lines.index(self.lines[j]) == j
            )
            if self._apart.intersection(between) and any(new):
                runs.append((previous, []))
            runs[-1][1].append(i)
        before, run = max(runs, key=lambda found: found[1][-1] - found[1][0])
        return [i for i in self.rows if before < i < run[0]], run

    def _lead(self, i: int) -> int:
        numbers, words = self._tally(i)
        return len(numbers) - len(words)

    def _fits(self, i: int) -> bool:
        return self.widths[i] == self.width and self._is_data(i)

    def _is_heading(self, i: int) -> bool:
        """Whether a row has words over the numbers, and is wider than a title."""
        cells = self.rows[i]
        wide = 2 * sum(map(bool, cells)) > self._filled or any(cells[self.width - 1 :])
        wide = wide or (self.lines[i][0] == '"' and len(cells) == self.width - 1)  # as R writes
        fits = self.separator != " " or self.width - len(cells) in (0, 1)  # unlike a sentence
        # R and pandas leave the corner empty, whatever the names are.
        corner = i == min(self.rows) and not cells[0] and all(cells[1:])
        corner = corner and all(row[0] for j, row in self.rows.items() if j > i)
        return wide and fits and (corner or (self._lead(i) <= 0 and any(map(is_word, cells))))

    def _is_data(self, i: int) -> bool:
        """Whether a row next to the body belongs to it, perhaps with gaps or a typo."""
        (numbers, words), (label, *rest) = self._tally(i), self.rows[i]
        if numbers or len(self.rows[i]) != self.width:
            return len(numbers) >= max(len(words), 1)
        is_note = not any(rest) and re.search(r"\w:|(\S+ ){3}", label)
        return not is_note and all(re.match(r"\W?\d", word) for word in words)

    def _find_header(self, above: list[int], run: list[int], sure: bool) -> int:
        """The row above the body that looks most like names; or its first row, or -1."""
        outside = [i for i in above if self._is_heading(i) or not self._fits(i)]
        headings = list(filter(self._is_heading, outside[-6:]))
        counting = [_counts_up(self._tally(i)[0], bool(headings)) for i in run[:20]]
        if counting[0] and len(run) > 1 and not any(counting[1:]):
            return run[0]

        def oddness(i: int) -> tuple[float, int, int]:
            cells = self.rows[i]
            odd = np.mean([bool(_NO_NAME.fullmatch(cell)) for cell in cells[1:] or cells])
            odd += 0.4 * (len(cells) != self.width) + 0.4 * (", " in self.lines[i])
            # Among equals the first of the last paragraph; but one column's title looks the same.
            lone = self.width == 1 and not self._is_data(i)
            return odd, sum(i < j <= headings[-1] for j in self._apart), -i if lone else i

        if headings:
            return min(headings, key=oddness)
        comment = self.lines[run[0] - 1] if run[0] else ""
        if COMMENT.match(comment) and len(self._uncommented(run[0] - 1)) == self.width:
            return run[0] - 1
        return run[0] if sure or not self._tally(run[0])[0] else -1

    def _widen(self, run: list[int], above: list[int], top: int) -> tuple[int, int]:
        """The body's first and last lines, with the less typical rows that adjoin the run."""
        if top < 0:  # with no header above it, only a whole row with numbers is no title
            above = [*takewhile(lambda i: self._fits(i) and self._tally(i)[0], above[::-1])][::-1]
        early = (
            i for i in above if i > top and self._is_data(i) and re.search(r"\w", self.lines[i])
        )
        last = run[-1]
        for i in (i for i in self.rows if i > run[-1]):
            if i in self._apart or not self._is_data(i):
                break
            last = i
        return next(early, max(run[0], top + 1)), last

    def _uncommented(self, i: int) -> list[str]:
        return split(COMMENT.sub("", self.lines[i]), self.separator)

    def _names(self, top: int, first: int) -> list[str]:
        """R gives its column of row names no name, and no separator for one."""
        names, rows = self._uncommented(top), [c for i, c in self.rows.items() if i >= first][:50]
        labels = [cells[0] for cells in rows]
        if (
            len(names) != self.width - 1
            or len(set(labels)) < len(labels)
            or not any(c[-1] for c in rows)
        ):
            return names
        # 4,5 is no name and value, unless the names count up or the file uses quotes.
        sure = (
            not all(map(is_number, labels)) or _counts_up(labels, False) or '"' in self.lines[top]
        )
        return ["", *names] if sure or self.separator not in ", " else names

    def _without_notes(self, body: np.ndarray, header: str) -> list[int]:
        """Leave out comments, notes and repeated headers. Refuse a row that cannot be aligned."""
        width, lines, short = len(self.names) or self.width, self.lines, []
        notes = {i for i in body.tolist() if lines[i] == header or COMMENT.match(lines[i])}
        for i in body[self.widths[body] != width].tolist():
            cells = split(lines[i], self.separator)
            if i in notes or (len(cells) != self.width and not any(map(is_number, cells))):
                notes.add(i)
            elif any(cells[width:]) or (self.separator == " " and len(cells) < width):
                raise ValueError(
                    f"Line {i + 1} has {len(cells)} values under {width} columns. Look for a "
                    "decimal comma, a separator in text without quotes, or an unmarked gap."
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
    even = not strict and len(values) > 2 and len(steps) == 1 and min(steps) > 0
    return len(values) == len(numbers) and (years or even)
