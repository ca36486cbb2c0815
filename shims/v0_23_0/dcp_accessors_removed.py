"""The size and rank of the decode context group are read from the group itself."""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Supply,
)

STATE = "vllm.distributed.parallel_state"


def reader(member: str) -> Any:
    def read() -> Any:
        from vllm.distributed.parallel_state import get_dcp_group

        return getattr(get_dcp_group(), member)

    return read


SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[
        Has("vllm.v1.attention.backend"),
        Lacks(STATE, "def get_decode_context_model_parallel_rank"),
        Has(
            "vllm_ascend.attention.context_parallel.common_cp", "get_decode_context_model_parallel_world_size"
        ),
    ],
    actions=[
        *(
            Supply(f"{STATE}:get_decode_context_model_parallel_{name}", reader(member))
            for name, member in (("rank", "rank_in_group"), ("world_size", "world_size"))
        )
    ],
)
