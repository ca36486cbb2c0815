"""Plugin 0.23.0's own fixes, which its gates would switch off on a vLLM that still needs them."""

from functools import partial

from tests.real import harness, pair
from tests.real.shims import engine_parts

proves = partial(harness.proves, plugin="0.23.0", vllm="0.24.0")
on_0_25 = partial(harness.proves, plugin="0.23.0", vllm="0.25.1")
DEFAULT = "vllm.v1.core.sched.scheduler.Scheduler"


def connector(role):
    from vllm.config import KVTransferConfig

    module = "ascend_compat.verify.inside.connector"
    return KVTransferConfig(kv_connector="BlockStore", kv_connector_module_path=module, kv_role=role)


def request(name, length, tokens=1):
    from vllm import SamplingParams
    from vllm.v1.request import Request

    return Request(name, [65] * length, SamplingParams(max_tokens=tokens), None)


def window():
    import torch
    from vllm.v1.kv_cache_interface import SlidingWindowSpec

    return SlidingWindowSpec(
        block_size=128, num_kv_heads=1, head_size=8, dtype=torch.float32, sliding_window=16
    )


@on_0_25("skipped-blocks-told-prompt-length", fails_with="takes 3 positional arguments but 4")
@proves("window-blocks-outlive-steps", fails_with="a block that a step in flight reads was freed")
def test_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight():
    made = engine_parts.scheduler(DEFAULT, [window], max_num_batched_tokens=200, enable_prefix_caching=False)
    made.add_request(request("long", 500))
    made.schedule()
    (before,) = made.kv_cache_manager.get_block_ids("long")
    made.schedule()  # with no output of the first step yet
    (after,) = made.kv_cache_manager.get_block_ids("long")
    assert after[: len(before)] == before, "a block that a step in flight reads was freed"


@proves("queue-readers-look-again", fails_with="it would wait for ever")
def test_an_idle_reader_of_shared_memory_looks_again():
    pair.engine_config()
    from vllm.distributed.device_communicators.shm_broadcast import MessageQueue

    wait = MessageQueue.ReadTimeoutWithWarnings(timeout=None, should_warn=False).timeout_ms()
    assert wait is not None, "it would wait for ever"


@proves("prefill-nodes-never-preempt", fails_with="a request was preempted")
def test_a_prefill_node_that_runs_out_of_blocks_preempts_nothing():
    options = {"kv_transfer_config": connector("kv_producer"), "max_num_batched_tokens": 128}
    made = engine_parts.scheduler(DEFAULT, **options)
    made.add_request(request("long", 500))
    made.schedule()
    pool = made.kv_cache_manager.block_pool
    pool.get_new_blocks(pool.get_num_free_blocks())
    assert not made.schedule().preempted_req_ids, "a request was preempted"


@on_0_25("cache-hits-per-group", fails_with="'int' object is not iterable")
@proves("cache-hits-per-group", fails_with="'int' object is not iterable")
def test_a_hybrid_model_is_scheduled_with_a_prefix_cache_and_a_connector():
    made = engine_parts.scheduler(
        DEFAULT,
        [engine_parts.attention, engine_parts.mamba],
        mamba_cache_mode="align",
        kv_transfer_config=connector("kv_both"),
    )
    assert made.schedule().num_scheduled_tokens == {"a": 10}


@proves("balancer-finds-routed-experts", fails_with="WorkerProc initialization failed")
def test_redundant_experts_are_given_room_and_their_weights():
    import os

    os.environ["DYNAMIC_EPLB"] = "true"
    balancer = {"eplb_config": {"dynamic_eplb": True, "num_redundant_experts": 2}}
    options = {"tensor_parallel_size": 2, "enable_expert_parallel": True, "additional_config": balancer}
    config = pair.engine_config("qwen3-moe", **options)
    from vllm.v1.executor import Executor

    def experts(worker):
        runner = worker.get_model().model.layers[0].mlp.experts
        weights = runner.routed_experts.w2_weight
        return {
            expert: float(weights[slot].sum()) for expert, slot in enumerate(runner._expert_map) if slot >= 0
        }

    first, second = Executor.get_class(config)(config).collective_rpc(experts)
    assert len(first) == len(second) == 5 and len(first | second) == 8
    assert all(first[expert] == second[expert] != 0 for expert in first.keys() & second.keys())


@proves("quantised-layer-is-routed-experts", fails_with="assert False")
def test_fp8_takes_the_experts_for_a_moe_layer():
    with pair.one_rank(pair.engine_config("qwen3-moe")):
        from vllm.model_executor.layers.fused_moe import FusedMoE
        from vllm_ascend.quantization.fp8_config import _is_fused_moe_layer

        runner = FusedMoE(
            num_experts=4, top_k=2, hidden_size=128, intermediate_size=128, prefix="layers.0.mlp"
        )
        assert _is_fused_moe_layer(runner.routed_experts)
