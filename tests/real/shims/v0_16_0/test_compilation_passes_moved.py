from tests.real.harness import proves


@proves(
    "compilation-passes-moved",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with=r"No module named 'vllm.compilation.(vllm_)?inductor_pass'",
)
def test_the_plugins_pass_manager_shares_vllms_pass_context():
    from vllm.compilation.passes import inductor_pass, vllm_inductor_pass
    from vllm_ascend.compilation import graph_fusion_pass_manager as manager

    assert manager.get_pass_context is inductor_pass.get_pass_context
    assert manager.VllmInductorPass is vllm_inductor_pass.VllmInductorPass
