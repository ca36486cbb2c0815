from tests.real import pair
from tests.real.harness import proves


@proves("hf-modules-helper-deleted", plugin="0.13.0", vllm="0.14.1", fails_with="init_cached_hf_modules")
def test_a_worker_that_trusts_remote_code_can_import_it():
    import sys

    from transformers.utils import HF_MODULES_CACHE

    with pair.one_rank(pair.engine_config(trust_remote_code=True)):
        assert HF_MODULES_CACHE in sys.path
