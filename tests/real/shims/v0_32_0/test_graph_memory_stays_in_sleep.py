from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.refusal import unless_refused


@proves("graph-memory-stays-in-sleep", plugin="0.35.0rc1", vllm="0.36.0", fails_with="the flag is ignored")
def test_the_flag_is_refused():
    options = {"enable_sleep_mode": True, "sleep_mode_offload_cudagraph": True, "enforce_eager": False}
    if config := unless_refused("sleep-mode-offload-cudagraph", pair.engine_config, **options):
        assert config.use_cumem_cudagraph_pool, "the flag is ignored"
