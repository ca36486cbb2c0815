import asyncio
import inspect
from dataclasses import replace

import pytest

from ascend_compat import UnsupportedError
from ascend_compat.apply import known_breaks
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Break, Results
from ascend_compat.support.assessment import assess_releases

SOURCE = """
async def awaited(thing, name): return getattr(thing, name)
def called(thing, name): return getattr(thing, name)
"""


@pytest.mark.parametrize("name", ["awaited", "called"])
def test_a_function_keeps_its_kind_and_only_the_known_error_is_explained(toys, name):
    module, releases = toys.load("toy.server", SOURCE), ("0.35.0rc1", "0.36.0")
    results = Results(open=(Break(None, "`gone` has gone", f"toy.server:{name}", ("gone",)),))
    matrix = replace(load_matrix(), folder=None, embedded={releases: results})
    toys.shim(*known_breaks.actions(assess_releases(*releases, matrix, [])))
    function = getattr(module, name)
    assert inspect.iscoroutinefunction(function) == (name == "awaited")

    def call(attribute):
        return asyncio.run(function(1, attribute)) if name == "awaited" else function(1, attribute)

    assert call("real") == 1
    with pytest.raises(UnsupportedError, match="known break"):
        call("gone")
    with pytest.raises(AttributeError):
        call("other")
