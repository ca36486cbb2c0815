"""The runner clears the positions of the rows that only pad a batch to the size of a graph.

That is one more call in each such step, and the plugin never needed it: it drops the output of those rows.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

_PREPROCESS = "vllm.v1.worker.gpu_model_runner:GPUModelRunner._preprocess"


class _WithoutPadding:
    """Stands for the positions. vLLM slices them from the start to read, and from the middle to clear."""

    def __init__(self, positions: Any) -> None:
        self._positions = positions

    def __getitem__(self, rows: slice) -> Any:
        return self._positions.gpu[rows] if rows.start is None else self._positions.cpu[:0]


def _keeping_the_padding(preprocess: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    positions, self.positions = self.positions, _WithoutPadding(self.positions)
    try:
        return preprocess(self, *args, **kwargs)
    finally:
        self.positions = positions


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37873,
    when=[
        Has(_PREPROCESS, "self.positions[num_scheduled_tokens:num_input_tokens].zero_()"),
        Lacks("vllm_ascend.worker.model_runner_v1:NPUModelRunner", "optimistic_seq_lens_cpu"),
    ],
    actions=[Wrap(_PREPROCESS, around=_keeping_the_padding)],
)
