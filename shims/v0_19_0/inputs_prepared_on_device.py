"""The runner computes positions and lengths on the device, and its helpers changed to suit.

The plugin still computes them on the host. It gets its paired buffers back, and vLLM's inherited code
indexes their device halves.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply, Wrap

BASE = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"
RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def _paired_buffers(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    import numpy

    self.positions = self._make_buffer(len(self.positions), dtype=self.positions.dtype)
    self.seq_lens = self._make_buffer(len(self.seq_lens), dtype=self.seq_lens.dtype)
    self.optimistic_seq_lens_cpu = self.seq_lens.cpu
    self.arange_np = numpy.arange(max(len(self.arange_np), self.max_model_len), dtype=numpy.int64)


def _wants_both(self: Any, num_tokens: Any, arange_out: Any = None, cumsum_dtype: Any = None) -> bool:
    return arange_out is None


def _returning_both(cumsum: Callable[..., Any], self: Any, num_tokens: Any, **kwargs: Any) -> tuple[Any, Any]:
    import numpy

    offsets = numpy.empty(num_tokens.sum(), dtype=numpy.int64)
    return cumsum(self, num_tokens, offsets, **kwargs), offsets


def _with_previous_rows(prepare: Callable[..., None], self: Any, step: Any, total: int, cumsum: Any) -> None:
    # Under async scheduling this map is all that finds the token each request sampled last.
    self._compute_prev_positions(self.input_batch.num_reqs)
    prepare(self, step, self.input_batch.num_reqs, total, cumsum)


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=32951,
    when=[Has(f"{BASE}._compute_prev_positions"), Lacks(RUNNER, "optimistic_seq_lens_cpu")],
    actions=[
        Supply("vllm.v1.utils:CpuGpuBuffer.__getitem__", lambda self, index: self.gpu[index]),
        Wrap(f"{BASE}.__init__", after=_paired_buffers),
        Wrap(f"{RUNNER}._get_cumsum_and_arange", only_if=_wants_both, around=_returning_both),
        Wrap(f"{RUNNER}._prepare_input_ids", around=_with_previous_rows),
    ],
    covers=[
        f"vllm.v1.worker.gpu_model_runner.GPUModelRunner.{member}"
        for member in ("positions", "seq_lens", "_get_cumsum_and_arange", "_prepare_input_ids")
    ],
)
