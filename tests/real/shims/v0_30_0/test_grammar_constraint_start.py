from types import SimpleNamespace

from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("grammar-constraint-start", plugin="0.29.0rc1", vllm="0.30.0", fails_with="should_advance")
def test_a_grammar_trims_drafts_once_reasoning_has_ended():
    scheduler = engine_parts.scheduler()
    from vllm_ascend.patch.platform.patch_pp_mtp import _update_pp_mtp_spec_token_ids as take_drafts

    request, step = scheduler.requests["a"], scheduler.schedule()
    output = SimpleNamespace(req_id_to_index={"a": 0}, sampled_token_ids=[[66]], spec_token_ids=[[67, 68]])
    take_drafts(scheduler, step, output)
    assert request.spec_token_ids == [67, 68]
    grammar = SimpleNamespace(validate_tokens=lambda drafts: drafts[:1])
    request.structured_output_request = SimpleNamespace(reasoning_ended=True, grammar=grammar)
    take_drafts(scheduler, step, output)
    assert request.spec_token_ids == [67]
