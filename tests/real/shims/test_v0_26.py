"""Plugin 0.25.1rc1 on vLLM 0.26.0."""

from functools import partial

import pytest

from tests.real import harness
from tests.real.shims import engine_parts

proves = partial(harness.proves, plugin="0.25.1rc1", vllm="0.26.0")
HYBRID = {"specs": (engine_parts.attention, engine_parts.mamba), "mamba_cache_mode": "align"}


@proves("v2-top-scores", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@proves("shared-prefix-on-request", fails_with="_mamba_block_aligned_split.. takes")
def test_a_mamba_prompt_is_scheduled_and_balancing_is_refused():
    from ascend_compat import UnsupportedError

    assert engine_parts.scheduler(**HYBRID).schedule().num_scheduled_tokens == {"a": 10}

    balanced = engine_parts.scheduler("vllm_ascend.patch.platform.patch_balance_schedule.BalanceScheduler")
    balanced._balance_enabled = True
    with pytest.raises(UnsupportedError, match="Balance scheduling"):
        balanced.schedule(False)


@proves("free-request-returns-pair", fails_with=r"assert \(None, None\) is None")
def test_a_finished_request_carries_no_transfer_parameters():
    output = engine_parts.finish(engine_parts.scheduler())
    assert output.finished
    assert output.kv_transfer_params is None


@proves("finish-requests-returns-requests", fails_with="AssertionError")
def test_a_request_is_handed_back_for_recomputation():
    made, handed_back = engine_parts.scheduler(), []
    request = made.requests["a"]
    made._finish_recomputed_request(request, handed_back)
    assert request.is_finished()
    assert [each.request_id for each in handed_back] == ["a"]
    assert "finish_requests" not in vars(made)


@proves("partial-hits-copy-blocks", fails_with="DID NOT RAISE")
def test_hits_inside_a_block_are_refused():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="--prefix-match-unit"):
        engine_parts.scheduler(**HYBRID, hash_block_size=16).schedule()
