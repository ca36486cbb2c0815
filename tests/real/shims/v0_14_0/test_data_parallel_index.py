import os

import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("data-parallel-index", plugin="0.13.0", vllm="0.14.1", fails_with="DID NOT RAISE")
def test_data_parallelism_is_refused_where_the_plugin_starts_the_engines():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="data parallelism"):
        pair.engine_config("moe", data_parallel_size=2)
    os.environ["SHM_BARRIER"] = "false"
    assert pair.engine_config("moe", data_parallel_size=2).parallel_config.data_parallel_size == 2
