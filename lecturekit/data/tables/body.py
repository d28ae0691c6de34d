"""Finding a table's body: the longest run of rows of one shape."""

import re
from itertools import pairwise
from statistics import median

from .cells import is_number, is_word
from .rows import usual_width

_NOTE = re.compile(r"[^\W\d]:|(\S+ ){3}")
_DIGIT = re.compile(r"\W?\d")


class Body:
    """Its `width` and `numeric` columns, the `run` that is surely in it, and what is `above`.

    `rows` has the cells of the lines at both ends of the file, and `apart` those after a blank.
    """

    def __init__(self, rows: dict[int, list[str]], apart: set[int]) -> None:
        self.rows, self.width = rows, usual_width(rows.values())
        self.apart = apart if 2 * len(apart) <= len(rows) else set()  # or it is double-spaced
        wide = {i: cells for i, cells in rows.items() if len(cells) == self.width}
        alike = {i: cells for i, cells in wide.items() if any(map(is_number, cells))}
        alike = alike if 5 * len(alike) > sum(all(cells[1:]) for cells in wide.values()) else wide
        self.numeric = {j for j, cells in enumerate(zip(*alike.values())) if _is_numeric(cells)}
        self._filled = median(sum(map(bool, cells)) for cells in alike.values())
        # Over a column of numbers or dates, rows like "Scans,3" up to the last note are settings.
        dated = [i for i, cells in wide.items() if _DIGIT.match(cells[0])]
        self._dated = len(alike.keys() & dated) > len(alike) / 2
        notes = [i for i in rows if self._dated and i < dated[0] and not self.is_data(i)]
        self.last_note = max(notes, default=-1)
        full = [i for i in alike if i > self.last_note and self.is_full(i)] or list(alike)
        before, self.run = self._longest([i for i in full if self._lead(i) > 0] or full)
        settings = [i for i in rows if i < self.last_note and self.tally(i)[0]]
        self.above = [i for i in rows if max([before, *settings]) < i < self.run[0]]

    def _longest(self, typical: list[int]) -> tuple[int, list[int]]:
        """A blank line and new names start another table. Gives the end of the one before too."""
        first_seen = {tuple(cells): i for i, cells in reversed(self.rows.items())}
        runs = [(-1, typical[:1])]
        for previous, i in pairwise(typical):
            between = [j for j in range(previous + 1, min(i, previous + 50)) if j in self.rows]
            new = [j for j in between if first_seen[tuple(self.rows[j])] == j]
            if self.apart.intersection(between) and any(map(self.is_heading, new)):
                runs.append((previous, []))
            runs[-1][1].append(i)
        return max(runs, key=lambda found: found[1][-1] - found[1][0])

    def last_row(self) -> int:
        """The run's end, with the less typical rows that adjoin it."""
        last = self.run[-1]
        for i in (i for i in self.rows if i > self.run[-1]):
            full = self.is_full(i) and any(self.rows[i][1:]) and not _NOTE.search(self.rows[i][0])
            if i in self.apart or not (full or self.is_data(i)):
                break
            last = i
        return last

    def tally(self, i: int) -> tuple[list[str], list[str]]:
        """The numbers and the words that a row has where the body has numbers."""
        cells = [cell for j, cell in enumerate(self.rows[i]) if j in self.numeric]
        return list(filter(is_number, cells)), list(filter(is_word, cells))

    def _lead(self, i: int) -> int:
        numbers, words = self.tally(i)
        return len(numbers) - len(words)

    def is_full(self, i: int) -> bool:
        """Whether a row has the body's width, and no more empty cells than is usual."""
        return len(self.rows[i]) == self.width and sum(map(bool, self.rows[i])) >= self._filled

    def is_data(self, i: int) -> bool:
        """Whether a row next to the run belongs to the body, perhaps with gaps or a typo."""
        (numbers, words), (label, *rest) = self.tally(i), self.rows[i]
        if numbers or len(self.rows[i]) != self.width:
            return len(numbers) >= max(len(words), 1)
        if words:
            return all(map(_DIGIT.match, [label] if self._dated else words))
        return any(rest) or not _NOTE.search(label)

    def is_heading(self, i: int) -> bool:
        """Whether a row has words over the numbers, and is wider than a title."""
        cells = self.rows[i]
        wide = 2 * sum(map(bool, cells)) > self._filled or any(cells[self.width - 1 :])
        # R and pandas leave the corner empty, whatever the names are.
        corner = i == next(iter(self.rows)) and not cells[0] and all(cells[1:])
        corner = corner and all(row[0] for j, row in self.rows.items() if j > i)
        return wide and (corner or (self._lead(i) <= 0 and any(map(is_word, cells))))


def _is_numeric(cells: tuple[str, ...]) -> bool:
    return not any(cells) or sum(map(is_number, cells)) >= max(sum(map(is_word, cells)), 1)
