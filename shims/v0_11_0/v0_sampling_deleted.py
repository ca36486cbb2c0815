"""The V0 engine's sampler and its SamplingMetadata were deleted."""

from ascend_compat import Lacks, Moved, Refuse, Shim

_METADATA = "vllm.model_executor.sampling_metadata"
_SAMPLER = "vllm.model_executor.layers.sampler"

# Under V1 the models name these classes in annotations only, and hand LogitsProcessor None for the metadata.

SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=25345,
    when=[Lacks("vllm.model_executor.sampling_metadata"), Lacks("vllm.model_executor.layers.sampler")],
    actions=[
        Moved(_METADATA, to=[]),
        Refuse(f"{_METADATA}:SamplingMetadata", "The V0 engine"),
        Moved(_SAMPLER, to=[]),
        Refuse(f"{_SAMPLER}:SamplerOutput", "The V0 engine"),
        Moved(f"{_SAMPLER}:get_sampler", to="vllm.v1.sample.sampler:Sampler"),
    ],
    covers=["vllm.model_executor.layers.logits_processor.LogitsProcessor.forward"],
)
