"""The result of this stage."""

from __future__ import annotations

from functools import cached_property

from ascend_compat.check.usage.inventory import Inventory
from ascend_compat.check.usage.liveness import Liveness


class Usage(Inventory):
    """The plugin beside one vLLM: what it uses, and what of vLLM can still run with it."""

    @cached_property
    def liveness(self) -> Liveness:
        return Liveness(self)
