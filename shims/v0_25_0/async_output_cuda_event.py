"""Asynchronous outputs wait on a torch.cuda.Event, where the plugin leaves one that never waits.

Tokens would be read before their copy from the device had finished.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ascend_compat import Has, Shim, Wrap


@contextlib.contextmanager
def leaving_real_events(cuda_as_npu: Callable[[], Any]) -> Iterator[None]:
    import torch

    with cuda_as_npu():
        yield
    torch.cuda.Event = torch.npu.Event


SHIM = Shim(
    since="0.25.0",
    until="0.34.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=47668,
    when=[
        Has("vllm.v1.worker.gpu_model_runner:AsyncGPUModelRunnerOutput", "torch.cuda.Event(blocking=True)")
    ],
    actions=[Wrap("vllm_ascend.worker.model_runner_v1:_torch_cuda_wrapper", around=leaving_real_events)],
)
