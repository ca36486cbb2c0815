"""Async scheduling is on unless the user turns it off.

The plugin was released and tested with it off, so it stays off unless the user turns it on.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

_POST_INIT = "vllm.config.vllm:VllmConfig.__post_init__"


def _off_unless_asked(config: Any) -> None:
    if config.scheduler_config.async_scheduling is None:
        config.scheduler_config.async_scheduling = False


SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0",
    adapted_in="0.14.0rc1",
    upstream_pr=27614,
    when=[
        Has(_POST_INIT, "async_scheduling is None"),
        Lacks("vllm.config.scheduler:SchedulerConfig", "async_scheduling: bool = False"),
    ],
    actions=[Wrap(_POST_INIT, before=_off_unless_asked)],
)
