"""For the shims that refuse the plugin's V2 model runner."""

import contextlib
import os

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.shims import small_parts


@contextlib.contextmanager
def refused():
    """With the shim, the worker refuses to start. Without it, the block must go on to the line that broke."""
    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    with pytest.raises(UnsupportedError, match="Unset VLLM_USE_V2_MODEL_RUNNER"):
        yield


def generate(sampling=(), **options):
    from vllm import SamplingParams

    engine = pair.llm(**options)
    engine.generate({"prompt_token_ids": [65, 66, 67]}, SamplingParams(max_tokens=3, **dict(sampling)))


def assert_runs(function, **sampling):
    """For a break that raises nothing: vLLM goes round the plugin's `module:function`."""
    with small_parts.calls() as seen:
        generate(sampling)
    assert function in seen, f"{function} never ran"
