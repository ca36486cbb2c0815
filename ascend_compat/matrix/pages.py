"""The pages of the docs that are drawn from the results."""

from __future__ import annotations

from pathlib import Path

from ascend_compat.files import write_whole
from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.picture import draw
from ascend_compat.matrix.tables import as_deployments, as_features, as_gains, as_supported

PAGES = {
    "docs/matrix.svg": draw,
    "docs/results.md": as_features,
    "docs/models.md": as_gains,
    "docs/supported.md": as_supported,
    "docs/deployed.md": as_deployments,
}


def redraw(file: Path) -> None:
    """Only a checkout has them."""
    pages = {file.parent / name: render for name, render in PAGES.items() if (file.parent / name).exists()}
    if pages:
        cells = load_cells(file)
        for page, render in pages.items():
            write_whole(page, render(cells))
