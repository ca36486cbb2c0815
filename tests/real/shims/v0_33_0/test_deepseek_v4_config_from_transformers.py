from tests.real import pair
from tests.real.harness import proves


@proves(
    "deepseek-v4-config-from-transformers",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="configs.deepseek_v4",
)
def test_the_old_config_module_serves_transformers_class():
    with pair.one_rank():
        from vllm_ascend.models.deepseek_v4.compressor import DeepseekV4Config

    assert DeepseekV4Config.__module__.startswith("transformers.")
