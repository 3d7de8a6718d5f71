"""Draws speed-ups as SVG: a panel for each build and a row for each program."""

import math
from dataclasses import dataclass
from html import escape

LABELS, PANEL, GAP, ROW, TOP = 140, 190, 22, 20, 84
LEAST, NEAR_TICKS, FAR_TICKS = 0.25, (0.5, 1, 2, 4), (1, 3, 10, 100, 1000)
INK, GRID, BAR, LIMIT = "#1f2328", "#d8dee4", "#1f6feb", "#d1570b"


@dataclass(frozen=True)
class Speedup:
    """Speeds as multiples of the baseline's."""

    rewritten: float
    unprotected: float
    unprotected_is_right: bool = True
    baseline_is_right: bool = True

    def cell(self) -> str:
        return (f"{self.rewritten:.2f}{'' if self.baseline_is_right else '‡'} "
                f"({self.unprotected:.2f}{'' if self.unprotected_is_right else '†'})")


@dataclass(frozen=True)
class Legend:
    title: str
    baseline: str
    rewritten: str
    unprotected: str


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float) -> str:
    return f'<rect x="{x:.1f}" y="{y - 6}" width="{width:.1f}" height="12" fill="{BAR}"/>'


def upright(x: float, top: float, height: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x:.1f} {top}v{height}" stroke="{colour}" stroke-width="{width}"/>'


def key(legend: Legend) -> list[str]:
    return [text(10, 22, legend.title, 'font-weight="bold" font-size="14"'),
            upright(14, 34, 16, INK), text(22, 46, legend.baseline),
            bar(134, 42, 24), text(164, 46, legend.rewritten),
            upright(244, 34, 16, LIMIT, 3), text(252, 46, legend.unprotected)]


def panel(left: float, title: str, speedups: list[Speedup], most: float) -> list[str]:
    def offset(speed: float) -> float:
        return PANEL * math.log(max(speed, LEAST) / LEAST, most / LEAST)

    height = ROW * len(speedups)
    parts = [text(left, TOP - 10, title, 'font-weight="bold"')]
    for tick in (tick for tick in (NEAR_TICKS if most < 10 else FAR_TICKS) if tick <= most):
        parts += [upright(left + offset(tick), TOP, height, GRID),
                  text(left + offset(tick), TOP + height + 14, f"{tick}×", 'text-anchor="middle"')]
    for row, speedup in enumerate(speedups):
        y = TOP + ROW * row + ROW // 2
        parts += [bar(left, y, offset(speedup.rewritten)),
                  upright(left + offset(speedup.unprotected), y - 8, 16, LIMIT, 3)]
    return [*parts, upright(left + offset(1), TOP, height, INK)]


def draw(legend: Legend, kernels: list[str], builds: dict[str, list[Speedup]]) -> str:
    """All panels share one logarithmic scale, so that they can be compared."""
    most = math.ceil(max(max(speedup.rewritten, speedup.unprotected)
                         for speedups in builds.values() for speedup in speedups))
    width, height = LABELS + len(builds) * (PANEL + GAP), TOP + ROW * len(kernels) + 26
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
             f'width="{width}" font-family="sans-serif" font-size="11" fill="{INK}">',
             '<rect width="100%" height="100%" fill="white"/>', *key(legend)]
    parts += [text(10, TOP + ROW * row + 14, kernel) for row, kernel in enumerate(kernels)]
    for column, (title, speedups) in enumerate(builds.items()):
        parts += panel(LABELS + column * (PANEL + GAP), title, speedups, most)
    return "\n".join([*parts, "</svg>", ""])
