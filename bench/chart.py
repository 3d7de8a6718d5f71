"""Draws the kernels' speed-ups as SVG: a panel for each build and a row for each kernel."""

import math
from dataclasses import dataclass
from html import escape

LABELS, PANEL, GAP, ROW, TOP = 140, 190, 22, 20, 84
LEAST, TICKS = 0.5, (1, 3, 10, 100, 1000)
INK, GRID, BAR, LIMIT = "#1f2328", "#d8dee4", "#1f6feb", "#d1570b"


@dataclass(frozen=True)
class Speedup:
    """Speed as a multiple of that of the kernel as written."""

    rewritten: float
    pragma_free: float
    pragma_free_is_right: bool


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float) -> str:
    return f'<rect x="{x:.1f}" y="{y - 6}" width="{width:.1f}" height="12" fill="{BAR}"/>'


def upright(x: float, top: float, height: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x:.1f} {top}v{height}" stroke="{colour}" stroke-width="{width}"/>'


def legend() -> list[str]:
    return [text(10, 22, "Speed, as a multiple of the kernel as written under Clang",
                 'font-weight="bold" font-size="14"'),
            upright(14, 34, 16, INK), text(22, 46, "as written"),
            bar(104, 42, 24), text(134, 46, "rewritten"),
            upright(214, 34, 16, LIMIT, 3), text(222, 46, "pragma-free: fast, not always right")]


def panel(left: float, title: str, speedups: list[Speedup], most: float) -> list[str]:
    def offset(speed: float) -> float:
        return PANEL * math.log(max(speed, LEAST) / LEAST, most / LEAST)

    height = ROW * len(speedups)
    parts = [text(left, TOP - 10, title, 'font-weight="bold"')]
    for tick in (tick for tick in TICKS if tick <= most):
        parts += [upright(left + offset(tick), TOP, height, GRID),
                  text(left + offset(tick), TOP + height + 14, f"{tick}×", 'text-anchor="middle"')]
    for row, speedup in enumerate(speedups):
        y = TOP + ROW * row + ROW // 2
        parts += [bar(left, y, offset(speedup.rewritten)),
                  upright(left + offset(speedup.pragma_free), y - 8, 16, LIMIT, 3)]
    return [*parts, upright(left + offset(1), TOP, height, INK)]


def draw(kernels: list[str], builds: dict[str, list[Speedup]]) -> str:
    """All panels share one logarithmic scale, so that they can be compared."""
    most = math.ceil(max(max(speedup.rewritten, speedup.pragma_free)
                         for speedups in builds.values() for speedup in speedups))
    width, height = LABELS + len(builds) * (PANEL + GAP), TOP + ROW * len(kernels) + 26
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
             f'width="{width}" font-family="sans-serif" font-size="11" fill="{INK}">',
             '<rect width="100%" height="100%" fill="white"/>', *legend()]
    parts += [text(10, TOP + ROW * row + 14, kernel) for row, kernel in enumerate(kernels)]
    for column, (title, speedups) in enumerate(builds.items()):
        parts += panel(LABELS + column * (PANEL + GAP), title, speedups, most)
    return "\n".join([*parts, "</svg>", ""])
