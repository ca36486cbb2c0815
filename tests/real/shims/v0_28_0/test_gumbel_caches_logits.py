import os

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("gumbel-caches-logits", plugin="0.27.1rc1", vllm="0.28.0", fails_with="logits_cache")
def test_speculation_on_the_v2_runner_is_refused():
    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    drafts = {"method": "eagle", "model": pair.tiny_model("eagle"), "num_speculative_tokens": 2}
    with pytest.raises(UnsupportedError, match="Speculative decoding"):
        v2_parts.generate(speculative_config={**drafts, "draft_sample_method": "probabilistic"})
