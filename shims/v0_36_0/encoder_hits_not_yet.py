"""The plugin's schedulers ask which encoder outputs a plan found cached, which came after 0.36.

They would release those if the request then cannot run. With the list left empty the request keeps them
until it does run, as it does in this vLLM's own scheduler.
"""

from ascend_compat import Adapt, Has, Lacks, Shim

PLAN = "vllm.v1.core.sched.scheduler:Scheduler._plan_encoder_inputs"

SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[Has(PLAN), Lacks(PLAN, "new_cache_hits")],
    actions=[Adapt(PLAN, drop={"new_cache_hits": lambda hits: not hits})],
)
