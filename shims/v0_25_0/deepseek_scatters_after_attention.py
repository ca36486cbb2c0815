"""DeepSeek's layers can leave attention unreduced and keep their tokens scattered over the ranks.

The plugin's attention always reduces. The model also gathers whenever it sees fewer tokens than positions,
which is wrong under FlashComm1, where the plugin gathers. So it runs its layers without that.
"""

from typing import Any

from ascend_compat import Adapt, Has, Shim, Wrap

DEEPSEEK = "vllm.model_executor.models.deepseek_v2"


def without_gathers(
    new: Any, model: Any, input_ids: Any, positions: Any, intermediate_tensors: Any, inputs_embeds: Any = None
) -> Any:
    from vllm.distributed import get_pp_group
    from vllm.model_executor.models.deepseek_v2 import _get_llama_4_scaling
    from vllm.sequence import IntermediateTensors

    stage = get_pp_group()
    if stage.is_first_rank:
        hidden = model.embed_input_ids(input_ids) if inputs_embeds is None else inputs_embeds
        residual = None
    else:
        hidden, residual = intermediate_tensors["hidden_states"], intermediate_tensors["residual"]
    scaling, settings = None, getattr(model.config, "llama_4_scaling", None)
    if settings is not None:
        scaling = _get_llama_4_scaling(
            settings["original_max_position_embeddings"], settings["beta"], positions
        )
    for_the_drafter = []
    for index in range(model.start_layer, model.end_layer):
        if index in model.aux_hidden_state_layers:
            for_the_drafter.append(hidden + residual)
        hidden, residual = model.layers[index](positions, hidden, residual, scaling)
    if not stage.is_last_rank:
        return IntermediateTensors({"hidden_states": hidden, "residual": residual})
    if model.end_layer in model.aux_hidden_state_layers:
        for_the_drafter.append(hidden + residual)
    hidden, _ = model.norm(hidden, residual)
    return (hidden, for_the_drafter) if for_the_drafter else hidden


SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=45895,
    when=[Has(f"{DEEPSEEK}:DeepseekV2MLAAttention.__init__", "reduce_results")],
    actions=[
        Adapt(
            f"{DEEPSEEK}:DeepseekV2MLAAttention.__init__",
            drop={"reduce_results": True},
            feature="Sequence-parallel MoE in DeepSeek models",
            once_imported="vllm_ascend.patch.worker.patch_deepseek_v2",
        ),
        Wrap(f"{DEEPSEEK}:DeepseekV2Model.forward", around=without_gathers),
    ],
)
