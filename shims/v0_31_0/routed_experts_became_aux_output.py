"""Routed experts are returned through a connector, which the plugin's own schedulers do not serve.

vLLM feeds that connector only from its V2 runner. Here the plugin's V1 runner feeds it too.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ascend_compat import Has, Shim, Together, Wrap

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def asked_for(runner: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(runner.vllm_config.aux_output_config.enabled)


def connect(result: None, runner: Any, *args: Any, **kwargs: Any) -> None:
    from vllm.distributed.aux_output_connector.worker import get_aux_output_connector

    runner.aux_output_connector = get_aux_output_connector(
        runner.get_model(), runner.vllm_config, runner.kv_cache_config
    )


def begin_step(runner: Any, scheduler_output: Any, *args: Any, **kwargs: Any) -> None:
    runner.aux_output_connector.begin_step(scheduler_output.aux_output_connector_metadata)


def with_routed_experts(sample: Callable[..., Any], runner: Any, *args: Any, **kwargs: Any) -> Any:
    import numpy

    if runner.execute_model_state is None:  # the model did not run in this step
        return sample(runner, *args, **kwargs)
    step, requests = runner.execute_model_state.scheduler_output, runner.input_batch.req_ids
    batch = SimpleNamespace(
        req_ids=requests,
        query_start_loc_np=numpy.cumsum([0, *(step.num_scheduled_tokens[id] for id in requests)]),
        num_computed_tokens_np=runner.input_batch.num_computed_tokens_cpu[: len(requests)].copy(),
    )
    pending = runner.aux_output_connector.prepare_output(batch)
    if pending is None:  # only the first rank returns them
        return sample(runner, *args, **kwargs)
    drafts = numpy.array([len(step.scheduled_spec_decode_tokens.get(id, ())) for id in requests])
    sampled, rejected = numpy.zeros_like(drafts), numpy.zeros_like(drafts)
    pending.enqueue_cpu_copy(sampled, rejected)  # it has ended once the sampled tokens have reached the host

    def finish(output: Any) -> Any:
        sampled[:] = [len(tokens) for tokens in output.sampled_token_ids]
        rejected[:] = numpy.where(sampled > 0, drafts + 1 - sampled, 0)
        output.aux_output_connector_output = pending.process_output()
        return output

    result = sample(runner, *args, **kwargs)
    if not runner.use_async_scheduling:
        return finish(result)
    wait = result.get_output
    result.get_output = lambda: finish(wait())
    return result


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.config.vllm:VllmConfig.aux_output_config")],
    actions=[
        Wrap(f"{RUNNER}.initialize_kv_cache", after=connect, only_if=asked_for),
        Wrap(f"{RUNNER}.execute_model", before=begin_step, only_if=asked_for),
        Wrap(f"{RUNNER}.sample_tokens", around=with_routed_experts, only_if=asked_for),
    ],
    covers=[
        "vllm.config.vllm.VllmConfig.aux_output_config",
        "vllm.config.aux_output.AuxOutputConfig.enable_return_routed_experts",
        "vllm.config.aux_output.AuxOutputConfig.max_bytes",
    ],
    broken=[
        Together("routed-experts", scheduler)
        for scheduler in ("balance-scheduler", "dyntra-scheduler", "other-schedulers", "recompute-scheduler")
    ],
)
