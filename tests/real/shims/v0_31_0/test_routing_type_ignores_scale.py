from tests.real import pair
from tests.real.harness import proves


@proves("routing-type-ignores-scale", plugin="0.30.0rc2", vllm="0.31.0", fails_with="routed_scaling_factor")
def test_the_plugins_router_names_its_kind():
    with pair.one_rank():
        from vllm_ascend.ops.fused_moe.router.grouped_topk_router import AscendGroupedTopKRouter

    router = object.__new__(AscendGroupedTopKRouter)
    vars(router).update(scoring_func="sigmoid", top_k=2, renormalize=True, routed_scaling_factor=2.5)
    vars(router).update(use_grouped_topk=True, num_expert_group=2, e_score_correction_bias=[0])
    assert router.routing_method_type.name == "DeepSeekV3"
