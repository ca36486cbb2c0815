"""YaRN takes its magnitude as Transformers spells it, in place of `attn_factor` and `apply_yarn_scaling`.

The plugin's subclass sits between two pieces of vLLM and speaks the old way to both.
"""

from typing import Any

from ascend_compat import Adapt, Has, Shim, Wrap


def as_old_arguments(
    init: Any,
    rope: Any,
    *args: Any,
    attention_factor: float | None = None,
    mscale: float | None = None,
    mscale_all_dim: float | None = None,
    **kwargs: Any,
) -> None:
    from vllm.model_executor.layers.rotary_embedding.common import yarn_get_mscale

    if attention_factor is None and mscale and mscale_all_dim:
        factor = args[5] if len(args) > 5 else kwargs["scaling_factor"]
        attention_factor = yarn_get_mscale(factor, mscale) / yarn_get_mscale(factor, mscale_all_dim)
    if attention_factor is not None:
        kwargs.update(attn_factor=attention_factor, apply_yarn_scaling=False)
    init(rope, *args, **kwargs)


def as_new_arguments(init: Any, *args: Any, **kwargs: Any) -> None:
    if not kwargs.pop("apply_yarn_scaling", True):
        kwargs["attention_factor"] = kwargs.pop("attn_factor", 1)
    init(*args, **kwargs)


YARN = "vllm.model_executor.layers.rotary_embedding.yarn_scaling_rope:YaRNScalingRotaryEmbedding.__init__"

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[Has(YARN, "attention_factor")],
    actions=[
        Adapt(YARN, drop={"extrapolation_factor": 1, "attn_factor": 1}),
        Wrap(YARN, around=as_new_arguments),
        Wrap("vllm_ascend.ops.rotary_embedding:AscendYaRNRotaryEmbedding.__init__", around=as_old_arguments),
    ],
)
