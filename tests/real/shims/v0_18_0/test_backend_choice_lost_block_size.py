from tests.real import pair
from tests.real.harness import proves


@proves("backend-choice-lost-block-size", plugin="0.17.0rc1", vllm="0.18.0", fails_with="use_mla")
def test_the_block_size_is_not_taken_for_use_mla():
    assert pair.worker().model_runner.attn_backend.__name__ == "AscendAttentionBackend"
