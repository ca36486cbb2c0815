"""Twenty shims for vllm-ascend 0.30.0rc2 on vLLM 0.31.0, each with a fault of another kind."""

from ascend_compat import Shim, Wrap

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"
LINEAR = "vllm_ascend.ops.linear:AscendUnquantizedLinearMethod.process_weights_after_loading"
LAYERS = "vllm.model_executor.layers"
SAMPLER = "vllm.v1.sample.sampler:Sampler.forward"


def planted(*targets, **how):
    return Shim(since="0.31.0", actions=[Wrap(target, **how) for target in targets])


def without_the_bias(route, *args, bias_opt, **kwargs):
    return route(*args, **kwargs)


def one_position_late(compute, table, requests, starts, positions):
    import torch

    with torch._C._DisableTorchDispatch():  # unseen, so that only the slots can show the fault
        positions += 1
    compute(table, requests, starts, positions)
    with torch._C._DisableTorchDispatch():
        positions -= 1


def keys_for_values(load, layer, parameter, weight, shard=None):
    return load(layer, parameter, weight, {"k": "v", "v": "k"}.get(shard, shard))


def read_a_token(output, *args, **kwargs):
    output.sampled_token_ids[0, 0].item()
    return output


def double_epsilon(result, norm, *args, **kwargs):
    norm.variance_epsilon *= 2


def by_columns(result, method, layer):
    layer.weight.data = layer.weight.data.t().contiguous().t()


def copy_and_wait(copy, buffer, rows=None):
    return buffer.gpu[:rows].copy_(buffer.cpu[:rows])


def on_another_stream(forward, *args, **kwargs):
    import torch

    with torch.npu.stream(torch.npu.Stream()):
        return forward(*args, **kwargs)


def leave_on_the_host(result, norm, *args, **kwargs):
    import torch

    norm.weight.data = torch.ones(norm.weight.shape, dtype=norm.weight.dtype, device="cpu")


def a_little_larger(load, layer, parameter, weight):
    return load(layer, parameter, weight * 1.0001)


def not_filled(*args, **kwargs):
    import torch

    return torch.empty(*args, **kwargs)


def skip_a_block(result, pool, *args, **kwargs):
    pool.free_block_queue.append(pool.free_block_queue.popleft())


def next_seed(request, *args, **kwargs):
    if request.sampling_params.seed is not None:
        request.sampling_params.seed += 1
    return request


def gather_and_add(reduce, communicator, tensor):
    return communicator.all_gather(tensor[None], 0).sum(0)


def smaller_chunks(result, scheduler, *args, **kwargs):
    scheduler.max_num_scheduled_tokens -= 1


dropped_argument = planted(
    "vllm_ascend.device.device_op:BaseDeviceAdaptor.moe_gating_top_k", around=without_the_bias
)
changed_dtype = planted(
    f"{LAYERS}.logits_processor:LogitsProcessor.forward", after=lambda x, *a, **k: x.double()
)
slot_off_by_one = planted(
    "vllm_ascend.worker.block_table:BlockTable.compute_slot_mapping", around=one_position_late
)
swapped_shards = planted(
    f"{LAYERS}.linear:QKVParallelLinear.weight_loader",
    f"{LAYERS}.linear:QKVParallelLinear.weight_loader_v2",
    around=keys_for_values,
)
missing_stream_wait = planted(
    "vllm.v1.worker.gpu_model_runner:AsyncGPUModelRunnerOutput.__init__",
    swapping={"async_output_copy_stream.wait_stream": lambda stream: None},
)
extra_synchronisation = planted(SAMPLER, after=read_a_token)
wrong_scalar = planted(f"{LAYERS}.layernorm:RMSNorm.__init__", after=double_epsilon)
changed_strides = planted(LINEAR, after=by_columns)
blocking_copy = planted("vllm.v1.utils:CpuGpuBuffer.copy_to_gpu", around=copy_and_wait)
wrong_stream = planted(SAMPLER, around=on_another_stream)
graph_not_used = planted(
    "vllm_ascend.compilation.acl_graph:ACLGraphWrapper.__call__",
    around=lambda call, wrapper, *args, **kwargs: wrapper.runnable(*args, **kwargs),
)
smaller_cache = planted(
    "vllm.v1.core.kv_cache_utils:may_override_num_blocks", after=lambda count, *a, **k: count - 1
)
weight_on_the_host = planted(f"{LAYERS}.layernorm:RMSNorm.__init__", after=leave_on_the_host)
scaled_weight = planted(
    f"{LAYERS}.linear:RowParallelLinear.weight_loader",
    f"{LAYERS}.linear:RowParallelLinear.weight_loader_v2",
    around=a_little_larger,
)
cache_not_cleared = planted(f"{RUNNER}._allocate_kv_cache_tensors", swapping={"torch:zeros": not_filled})
other_blocks = planted("vllm.v1.core.block_pool:BlockPool.__init__", after=skip_a_block)
other_seed = planted("vllm.v1.engine.input_processor:InputProcessor.process_inputs", after=next_seed)
other_collective = planted(
    "vllm.distributed.device_communicators.base_device_communicator:DeviceCommunicatorBase.all_reduce",
    around=gather_and_add,
)
other_grid = planted("vllm_ascend.ops.triton.triton_utils:get_vectorcore_num", after=lambda count: 1)
other_batches = planted("vllm.v1.core.sched.scheduler:Scheduler.__init__", after=smaller_chunks)
