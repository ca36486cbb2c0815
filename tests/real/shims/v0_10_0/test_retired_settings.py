from tests.real.harness import on_pair, proves
from tests.real.shims.settings_parts import NEWEST, arguments, configure


@on_pair(**NEWEST)
def test_a_native_pair_without_old_keys_is_untouched():
    given = {"enable_cpu_binding": False}
    args = arguments(additional_config=given)
    _, said = configure(args)
    assert said == []
    assert args.additional_config is given

    import vllm.envs

    assert not [name for name in vllm.envs.environment_variables if name.startswith("ASCEND_COMPAT")]


@proves("retired-settings", **NEWEST, fails_with="weight_prefetch_config|layer_sharding")
def test_retired_keys_are_named_and_do_not_stop_the_launch():
    old = {"enable_prefetch": True, "layer_sharding": ["o_proj"], "enable_cpu_binding": False}
    config, (warning,) = configure(arguments(additional_config=old))
    assert config.additional_config["enable_cpu_binding"] is False
    assert warning.endswith("No equivalent, so ignored: layer_sharding; enable_prefetch.")
