import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("kv-cache-planning-moved", plugin="0.30.0rc2", vllm="0.33.0", fails_with="_approximate_gcd")
def test_the_plugins_patches_reach_the_planner_and_its_own_layouts_are_refused():
    pair.engine_config()
    from vllm.v1.core import kv_cache_planning

    assert kv_cache_planning.get_kv_cache_config_from_groups.__module__.startswith("vllm_ascend.")
    with pytest.raises(UnsupportedError, match="DeepSeek V4, GLM-5 Next"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV4ForCausalLM"]})
