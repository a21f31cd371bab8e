"""The geometry of a line chart, which the page's template draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Point = tuple[float, float]

_WIDTH, _HEIGHT = 340, 210
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 322, 30, 174
_MOST_POINTS = 200  # of one line
_MOST_TICKS = 5


@dataclass(frozen=True)
class Line:
    name: str  # lines of one name share a colour
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    """Positions are in the SVG's own units."""

    title: str
    x_name: str
    y_name: str
    lines: Sequence[Line]
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    marks: Sequence[tuple[float, str]]  # labelled vertical rules
    size = _WIDTH, _HEIGHT
    frame = _LEFT, _RIGHT, _TOP, _BOTTOM

    @property
    def legend(self) -> list[str]:
        return list(dict.fromkeys(line.name for line in self.lines))


class _Axis:
    """From round value to round value."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        low, high = min(values, default=0.0), max(values, default=0.0)
        if math.isclose(low, high, abs_tol=1e-9):
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        least = (high - low) / _MOST_TICKS
        power = 10 ** math.floor(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        self._values = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self._start, self._end = start, end

    def place(self, value: float) -> float:
        share = (value - self._values[0]) / (self._values[-1] - self._values[0])
        return round(self._start + share * (self._end - self._start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.place(value), f"{value:,g}") for value in self._values]


def line_chart(
    title: str, axes: tuple[str, str], lines: Sequence[Line], marks: Mapping[float, str]
) -> Chart:
    drawn = [Line(line.name, _drawable(line.points)) for line in lines]
    points = [point for line in drawn for point in line.points]
    x = _Axis([point[0] for point in points] + list(marks), _LEFT, _RIGHT)
    y = _Axis([point[1] for point in points], _BOTTOM, _TOP)
    placed = [Line(line.name, [(x.place(a), y.place(b)) for a, b in line.points]) for line in drawn]
    rules = [(x.place(value), label) for value, label in sorted(marks.items())]
    return Chart(title, *axes, placed, x.ticks(), y.ticks(), rules)


def _drawable(points: Sequence[Point]) -> list[Point]:
    finite = [point for point in points if math.isfinite(point[1])]
    stride = max(1, math.ceil(len(finite) / _MOST_POINTS))
    return finite[:-1:stride] + finite[-1:]
