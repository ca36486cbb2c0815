"""Which launches get simulated peers."""

from types import SimpleNamespace

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature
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


@pytest.mark.parametrize(
    ("chip", "tensor", "data", "expected"),
    [
        ("A2", 8, 1, False),
        ("A2", 16, 1, True),
        ("A2", 2, 8, True),
        ("A3", 1, 1, False),
        ("A3", 2, 1, True),
        ("A5", 2, 1, True),
        ("_310P", 16, 1, False),
    ],
)
def test_mc2_is_recognised_by_chip_and_ranks(monkeypatch, tmp_path, chip, tensor, data, expected):
    (tmp_path / "vllm_ascend").mkdir()
    (tmp_path / "vllm_ascend" / "__init__.py").touch()
    (tmp_path / "vllm_ascend" / "_build_info.py").write_text(f"__device_type__ = {chip!r}\n")
    monkeypatch.syspath_prepend(tmp_path)
    parallel = SimpleNamespace(
        enable_expert_parallel=True, tensor_parallel_size=tensor, data_parallel_size=data
    )
    assert feature("mc2").in_use(SimpleNamespace(parallel_config=parallel)) == expected
