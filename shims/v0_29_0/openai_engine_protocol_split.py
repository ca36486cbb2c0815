"""The API's common types were split between two new modules."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.29.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.entrypoints.generate.base.protocol:DeltaMessage")],
    actions=[
        Moved("vllm.entrypoints.openai.engine", to=[]),
        Moved(
            "vllm.entrypoints.openai.engine.protocol",
            to=["vllm.entrypoints.serve.engine.protocol", "vllm.entrypoints.generate.base.protocol"],
        ),
    ],
)
