"""The attention back ends' base classes, registry and selector moved into vllm.v1.attention."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.14.0",
    adapted_in="0.14.0rc1",
    upstream_pr=31916,
    when=[Lacks("vllm.attention.backends.abstract")],
    actions=[
        Moved("vllm.attention.backends.abstract", to="vllm.v1.attention.backend"),
        Moved("vllm.attention.backends.registry", to="vllm.v1.attention.backends.registry"),
        Moved("vllm.attention.backends.utils", to="vllm.v1.attention.backends.utils"),
        Moved("vllm.attention.selector", to="vllm.v1.attention.selector"),
    ],
    # Its last two parameters swapped places. The plugin's call registers nothing that is read either way:
    # the platform names its back end itself.
    covers=["vllm.v1.attention.backends.registry.register_backend"],
)
