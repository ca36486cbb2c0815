from functools import partial

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("partial-hash-hits-optional", plugin="0.29.0rc1", vllm="0.30.0", fails_with="allow_partial_hash_hits")
def test_a_coordinator_is_built_unless_partial_hits_are_forbidden():
    pair.engine_config()
    from vllm.v1.core.kv_cache_coordinator import get_kv_cache_coordinator

    build = partial(
        get_kv_cache_coordinator,
        small_parts.cache_config(),
        512,
        hash_block_size=128,
        scheduler_block_size=128,
    )
    assert len(build(allow_partial_hash_hits=True).single_type_managers) == 1
    with pytest.raises(UnsupportedError, match="CPU offloading"):
        build(allow_partial_hash_hits=False)
