"""Which shims' changes each of the plugin's pins has. `tools/date_shims.py` writes the table."""

from __future__ import annotations

import json

from ascend_compat.resolve.evidence import same_commit
from ascend_compat.resolve.locate import data_path

FILE = "pins.json"


def changes_in(pin: str | None) -> dict[str, bool]:
    """By shim, whether its probes on vLLM hold at the pin. Empty for a pin that the history lacks."""
    if not pin:
        return {}
    table = json.loads((data_path("shims") / FILE).read_bytes())
    for place, known in enumerate(table["pins"]):
        if same_commit(pin, known):
            return {
                id: any(first <= place <= last for first, last in runs) for id, runs in table["shims"].items()
            }
    return {}
