"""The embeddings of a batch are one tensor, and go to the host in one copy instead of row by row."""

from ascend_compat.declare.difference import Call, Difference

COPY = "vllm.v1.worker.gpu_model_runner:_copy_pooler_output_to_cpu"

DIFFERENCE = Difference(
    since="0.33.0", changed=[Call(COPY, ["aten.to"], ["self"])], removed=[Call(COPY, ["aten.to"])]
)
