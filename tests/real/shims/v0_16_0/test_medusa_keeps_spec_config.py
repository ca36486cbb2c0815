from tests.real import pair
from tests.real.harness import proves


@proves("medusa-keeps-spec-config", plugin="0.15.0rc1", vllm="0.16.0", fails_with="spec_config")
def test_medusa_loads_its_draft():
    drafts = {"method": "draft_model", "model": pair.tiny_model("qwen3"), "num_speculative_tokens": 1}
    with pair.one_rank(pair.engine_config(speculative_config=drafts)) as config:
        from vllm_ascend.spec_decode.medusa_proposer import MedusaProposer

        proposer = MedusaProposer(config, "cpu", None)
        proposer.load_model(None)
    assert type(proposer.model).__name__ == "Qwen3ForCausalLM"
