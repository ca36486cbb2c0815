"""The plugin keeps a prefill node from preempting, but only on vLLM 0.23.0.

A preempted request's last token can still arrive, and the decoding node is then sent blocks that were freed.
"""

from typing import Any

from ascend_compat import Has, Option, Shim, Together, Wrap

SWITCH = "vllm_ascend.patch.platform.patch_balance_schedule:_disable_preemption_on_prefill_node"


def is_prefill_node(gated: bool, vllm_config: Any) -> bool:
    transfer = vllm_config.kv_transfer_config
    return transfer is not None and transfer.kv_role == "kv_producer"


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    when=[Has("vllm.v1.core.sched.scheduler:Scheduler.schedule", "throttle_prefills"), Has(SWITCH)],
    actions=[Wrap(SWITCH, after=is_prefill_node)],
    # A prefill node runs the plugin's own scheduling loop, which never holds prefills back.
    broken=[
        Together(Option("prefill_schedule_interval"), Option("kv_transfer_config.kv_role", "kv_producer"))
    ],
)
