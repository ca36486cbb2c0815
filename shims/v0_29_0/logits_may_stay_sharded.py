"""A model can ask for its own rank's logits, which are not gathered."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.model_executor.layers.logits_processor:LogitsProcessor._get_logits", "skip_gather")],
    actions=[
        Adapt(
            "vllm_ascend.ops.vocab_parallel_embedding:AscendLogitsProcessor._get_logits",
            order=["hidden_states", "lm_head", "embedding_bias", "skip_gather"],
            drop={"skip_gather": False},
            feature="Sampling from sharded logits",
        )
    ],
)
