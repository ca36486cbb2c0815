"""DeepSeek's first layer no longer copies its input for the residual, which it may then scale in place."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

FORWARD = "vllm.model_executor.models.deepseek_v2:DeepseekV2DecoderLayer.forward"


def on_a_copy(
    forward: Any, layer: Any, positions: Any, hidden_states: Any, residual: Any, llama_4_scaling: Any = None
) -> Any:
    if residual is None:
        hidden_states = hidden_states.clone()
    return forward(layer, positions, hidden_states, residual, llama_4_scaling)


SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has(FORWARD, "input_is_sequence_parallel"), Lacks(FORWARD, "hidden_states.clone()")],
    actions=[Wrap(FORWARD, around=on_a_copy)],
)
