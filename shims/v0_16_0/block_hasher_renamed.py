"""A request's block hasher was renamed. The CPU offload connector clears it, to pickle the request."""

from ascend_compat import Has, Renamed, Shim

REQUEST = "vllm.v1.request:Request"

SHIM = Shim(
    since="0.16.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=34183,
    when=[Has(REQUEST, "self._block_hasher")],
    actions=[Renamed(f"{REQUEST}.get_hash_new_full_blocks", to="_block_hasher")],
)
