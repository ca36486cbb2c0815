"""With pipeline parallelism, the plugin could schedule a decode step before the prompt's last chunk was back.

The plugin holds a request back until its token is sampled, but lets it go when any of its steps returns. If
that step was an earlier chunk of the prompt, the first stage was fed token 0. Here only the latest step lets
it go. vLLM 0.31 no longer combines async scheduling and pipeline parallelism on the V1 runner.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap


def hold_until_latest_step(result: None, scheduler: Any, *args: Any, **kwargs: Any) -> None:
    """Changes this scheduler alone, so that a step without pipeline parallelism costs nothing."""
    if not scheduler.use_pp:
        return
    after_schedule, update_from_output = scheduler._update_after_schedule, scheduler.update_from_output

    def requests_in(step: Any) -> list[Any]:
        return [scheduler.requests[id] for id in step.num_scheduled_tokens if id in scheduler.requests]

    def note_latest(step: Any) -> None:
        after_schedule(step)
        for request in requests_in(step):
            request.latest_step = step

    def keep_held(step: Any, output: Any) -> Any:
        held = [
            (request, request.next_decode_eligible_step)
            for request in requests_in(step)
            if getattr(request, "latest_step", step)
            is not step  # a new request may reuse an aborted one's id
        ]
        outputs = update_from_output(step, output)
        for request, eligible_step in held:
            request.next_decode_eligible_step = eligible_step
        return outputs

    scheduler._update_after_schedule, scheduler.update_from_output = note_latest, keep_held


SHIM = Shim(
    since="0.10.0",
    until="0.31.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.worker.gpu_model_runner"),
        Lacks("vllm.config.vllm", "pipeline parallelism with async scheduling"),
        Has("vllm_ascend.patch.platform.patch_pp_mtp", "request.next_decode_eligible_step = 0"),
    ],
    actions=[
        Wrap("vllm.v1.core.sched.async_scheduler:AsyncScheduler.__init__", after=hold_until_latest_step)
    ],
)
