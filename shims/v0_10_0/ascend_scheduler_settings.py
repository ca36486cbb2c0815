"""The plugin removed AscendScheduler, and ascend_scheduler_config with it, in favour of vLLM's scheduler."""

from typing import Any

from ascend_compat import Lacks, Setting, Shim

# Not long_prefill_token_threshold: AscendScheduler counted long prompts by it, and vLLM cuts them at it.
_ARGUMENTS = {
    "enable_chunked_prefill": "enable_chunked_prefill",
    "chunked_prefill_enabled": "enable_chunked_prefill",
    "max_num_batched_tokens": "max_num_batched_tokens",
    "max_num_seqs": "max_num_seqs",
    "disable_chunked_mm_input": "disable_chunked_mm_input",
    "policy": "scheduling_policy",
}


def _was_enabled(args: Any) -> bool:
    """Otherwise the section had no effect, and must not gain one."""
    return bool(args.additional_config["ascend_scheduler_config"].get("enabled"))


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.12.0rc1",
    when=[Lacks("vllm_ascend.ascend_config:AscendSchedulerConfig")],
    actions=[
        *(
            Setting(f"ascend_scheduler_config.{key}", argument=argument, only_if=_was_enabled)
            for key, argument in _ARGUMENTS.items()
        ),
        Setting("ascend_scheduler_config"),
    ],
)
