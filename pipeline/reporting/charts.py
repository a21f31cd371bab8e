"""Line charts, which matplotlib draws as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO

from matplotlib import style
from matplotlib.figure import Figure

_LOOKS = (("#3b82d6", "-"), ("#d08a1d", "-"), ("#2a9d78", "--"))  # for light and dark pages
_STYLE = {
    "svg.fonttype": "none",  # text stays text, which the page's style sheet colours
    "svg.hashsalt": "report",  # or ids are random
    "font.size": 8,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.alpha": 0.3,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
}


@dataclass(frozen=True)
class Line:
    name: str  # lines of one name share a colour
    points: Sequence[tuple[float | str, float]]  # labels for x stand evenly apart


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    y_name: str
    lines: Sequence[Line]

    def svg(self) -> str:
        names = list(dict.fromkeys(line.name for line in self.lines))
        with style.context(["default", _STYLE]):
            figure, drawn = Figure((3.4, 2.2)), {}
            axes = figure.add_axes((0.17, 0.24, 0.8, 0.64), xlabel=self.x_name, ylabel=self.y_name)
            for line in self.lines:
                colour, dashes = _LOOKS[names.index(line.name)]
                x, y = zip(*line.points, strict=True)
                (drawn[line.name],) = axes.plot(x, y, f".{dashes}", color=colour, markersize=3)
            figure.legend(drawn.values(), names, loc="upper right", ncols=len(names), frameon=False)
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(file := StringIO(), format="svg", transparent=True, metadata=metadata)
        return file.getvalue()[file.getvalue().index("<svg") :]
