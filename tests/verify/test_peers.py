"""Which launches get simulated peers."""

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.verify.inside.peers import rank_count, simulated


@pytest.mark.parametrize("engine", [{}, {"tensor_parallel_size": 2}, {"pipeline_parallel_size": "2"}])
def test_two_ranks_are_real(engine):
    assert simulated(dict(engine)) == engine


def test_more_ranks_keep_their_sizes_and_get_our_executor():
    engine = {"tensor_parallel_size": "4", "data_parallel_size": "8", "prefill_context_parallel_size": 2}
    changed = simulated(engine)
    assert rank_count(changed) == 64
    assert changed["distributed_executor_backend"].endswith("FirstRankExecutor")
    assert changed["api_server_count"] == 1


def test_a_wide_pipeline_is_refused():
    with pytest.raises(CompatError, match="--pipeline-parallel-size"):
        simulated({"tensor_parallel_size": 2, "pipeline_parallel_size": 2})
