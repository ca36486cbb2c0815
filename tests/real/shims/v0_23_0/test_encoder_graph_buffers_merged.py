from types import SimpleNamespace

import pytest

from tests.real.harness import proves


@proves("encoder-graph-buffers-merged", plugin="0.22.1rc1", vllm="0.23.0", fails_with="replay_buffers")
def test_encoder_graphs_are_refused():
    from vllm_ascend.worker.encoder_acl_graph import EncoderAclGraphManager

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="cudagraph_mm_encoder"):
        EncoderAclGraphManager._run_budget_graph(SimpleNamespace(), {}, 64)  # as vLLM calls it
