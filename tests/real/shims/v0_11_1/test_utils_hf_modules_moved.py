import sys

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("utils-hf-modules-moved", plugin="0.11.0", vllm="0.12.0", fails_with="init_cached_hf_modules")
def test_a_worker_that_trusts_remote_code_can_import_it():
    from transformers.utils import HF_MODULES_CACHE

    config = torchair_parts.torchair_config("qwen2")
    config.model_config.trust_remote_code = True
    with pair.one_rank(config):
        assert HF_MODULES_CACHE in sys.path
