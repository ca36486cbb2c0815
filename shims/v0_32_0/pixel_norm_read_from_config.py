"""vLLM asks transformers for the mean and scale of the pixels that it normalises on the device.

The plugin's transformers answers with nothing if they are in a preprocessor_config.json of their own. vLLM
then takes it that the pixels need no normalising, and the model sees values from 0 to 255.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

LOAD = "vllm.model_executor.layers.fusion.mm_input_norm:_load_norm_params"


def read_preprocessor_config(model_config: Any) -> None:
    from vllm.transformers_utils.repo_utils import get_hf_file_to_dict

    if not model_config.hf_image_processor_config:
        found = get_hf_file_to_dict("preprocessor_config.json", model_config.model, model_config.revision)
        model_config.hf_image_processor_config = found or {}


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(LOAD, "hf_image_processor_config")],
    actions=[Wrap(LOAD, before=read_preprocessor_config)],
)
