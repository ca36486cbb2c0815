"""The V2 runner sends the grammar's bitmask through a pool of buffers, and no longer on a stream of its own.

The kernel that applies the mask gets the same values. The copies are on its stream, so no wait is needed.
Sleep mode saves and restores these buffers one by one, so it too sees other sizes and another number of them.
"""

from ascend_compat.declare.difference import Call, Difference

_MODULE = "vllm.v1.worker.gpu.structured_outputs"
_SLEEP = "vllm_ascend.device_allocator.camem"
_FOR_EACH_BUFFER = [
    Call(
        f"{_SLEEP}:_put_to_sleep",
        ["_C_ascend.register_pinned_host_mmap", "acl.rt.memcpy", "unmap_and_release"],
    ),
    Call(f"{_SLEEP}:wake_up", ["create_and_map", "acl.rt.memcpy"]),
]

DIFFERENCE = Difference(
    since="0.36.0",
    removed=[
        Call(f"{_MODULE}:__init__", ["aten.zeros"]),
        Call(f"{_MODULE}:apply_grammar_bitmask", ["aten.copy_", "stream.wait_stream"]),
        *_FOR_EACH_BUFFER,
    ],
    added=[
        Call(f"{_MODULE}:__init__", ["aten.zeros_like"]),
        Call(f"{_MODULE}:apply_grammar_bitmask", ["aten.zeros_like", "aten.copy_"]),
        *_FOR_EACH_BUFFER,
    ],
)
