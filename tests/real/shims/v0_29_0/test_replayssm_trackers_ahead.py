from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves(
    "replayssm-trackers-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="share_replayssm_ring_trackers"
)
def test_kv_caches_are_bound():
    with pair.one_rank():
        from vllm.v1.worker.utils import bind_kv_cache

    layer, caches = SimpleNamespace(), []
    bind_kv_cache({"layers.0.attn": "cache"}, {"layers.0.attn": layer}, caches)
    assert (layer.kv_cache, caches) == ("cache", ["cache"])
