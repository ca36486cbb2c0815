"""The grid as an SVG picture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

from packaging.version import Version

from ascend_compat.support.assessment import Assessment

# Each status has a letter as well as a colour, for readers who cannot tell the colours apart.
LOOKS = {
    "native": ("N", "#0969da"),
    "bridged": ("B", "#1a7f37"),
    "partial": ("P", "#9a6700"),
    "unverified": ("?", "#6e7781"),
    "unsupported": ("X", "#cf222e"),
}
BASIS = "Results come from a CPU stand-in for the NPU. Nothing has run on Ascend hardware."
_CELL, _LEFT, _TOP, _MIN_WIDTH = 27, 104, 84, 640


def axes(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The plugins, newest first, and the vLLM releases, oldest first."""
    pairs = list(pairs)
    plugins = sorted({plugin for plugin, _ in pairs}, key=Version, reverse=True)
    return plugins, sorted({vllm for _, vllm in pairs}, key=Version)


def draw(cells: Sequence[Assessment]) -> str:
    cells = [cell for cell in cells if not cell.trees]
    plugins, releases = axes(cell.releases for cell in cells)
    right, bottom = _LEFT + _CELL * len(releases), _TOP + _CELL * len(plugins)
    width, height = max(right + 36, _MIN_WIDTH), bottom + 118
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="11" '
        'fill="#1f2328">',
        "<title>Which vllm-ascend runs on which vLLM</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        _text(_LEFT, 22, "vLLM", 'font-weight="bold"'),
        _text(_LEFT - 8, _TOP - 8, "vllm-ascend", 'font-weight="bold" text-anchor="end"'),
    ]
    for column, release in enumerate(releases):
        x = _LEFT + _CELL * column + _CELL // 2
        parts.append(_text(x + 2, _TOP - 6, release, f'transform="rotate(-55 {x + 2} {_TOP - 6})"'))
        parts.append(f'<path d="M{x} {_TOP}V{bottom}" stroke="#eaeef2"/>')
    for line, plugin in enumerate(plugins):
        y = _TOP + _CELL * line + _CELL // 2
        parts.append(_text(_LEFT - 8, y + 4, plugin, 'text-anchor="end"'))
        parts.append(f'<path d="M{_LEFT} {y}H{right}" stroke="#eaeef2"/>')
    for pair in cells:
        x, y = _LEFT + _CELL * releases.index(str(pair.vllm)), _TOP + _CELL * plugins.index(str(pair.plugin))
        passes = [pair.evidence.features[id] for id, result in pair.features.items() if result == "same"]
        traced = all(record.calls for record in passes)
        parts.append(_cell(x, y, pair.status, len(passes), bool(pair.evidence.stale), traced))
    return "\n".join([*parts, *_legend(bottom + 12), "</svg>\n"])


def _legend(y: int) -> list[str]:
    parts, x = [], 14
    for status in LOOKS:
        parts += [_cell(x, y, status, 0, False), _text(x + _CELL + 3, y + 17, status)]
        x += _CELL + 20 + 7 * len(status)
    parts += [_cell(x, y, "unverified", 0, True), _text(x + _CELL + 3, y + 17, "stale result")]
    note = "The number is of the features that are proved on the pair."
    calls = "It is underlined if they all compared device calls. Otherwise some or all compared only output."
    return [*parts, _text(16, y + 50, note), _text(16, y + 68, calls), _text(16, y + 86, BASIS)]


def _cell(x: int, y: int, status: str, passes: int, stale: bool, traced: bool = False) -> str:
    letter, colour = LOOKS[status]
    baseline = 13 if passes else 17
    parts = [
        f'<rect x="{x + 1}" y="{y + 1}" width="{_CELL - 2}" height="{_CELL - 2}" rx="4" fill="{colour}"/>',
        _text(
            x + 13.5,
            y + baseline,
            letter + "*" * stale,
            'fill="#fff" font-weight="bold" text-anchor="middle"',
        ),
    ]
    if passes:
        look = 'fill="#fff" font-size="9" text-anchor="middle"' + ' text-decoration="underline"' * traced
        parts.append(_text(x + 13.5, y + 23, str(passes), look))
    return "".join(parts)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(text)}</text>'
