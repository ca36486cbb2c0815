from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-capture-inputs", plugin="0.26.0rc1", vllm="0.27.1", fails_with="skip_attn|full_cudagraph")
def test_the_v2_runner_is_refused():
    import torch

    graphs = {"enforce_eager": False, "compilation_config": {"cudagraph_mode": "FULL_DECODE_ONLY"}}
    with v2_parts.refused(), pair.one_rank(pair.engine_config(**graphs)) as config:
        from vllm_ascend.worker.v2.spec_decode.eagle.aclgraph import EagleAclGraphManager
        from vllm_ascend.worker.v2.utils import torch_cuda_wrapper

        with torch_cuda_wrapper():
            manager = EagleAclGraphManager(
                config, torch.device("cpu"), config.compilation_config.cudagraph_mode, decode_query_len=1
            )
            manager.speculator = SimpleNamespace(model=torch.nn.Identity())
            manager.capture(None, None, None, None, [], None)
