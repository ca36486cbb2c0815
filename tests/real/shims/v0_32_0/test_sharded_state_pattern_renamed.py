import os

from tests.real import pair
from tests.real.harness import proves


@proves("sharded-state-pattern-renamed", plugin="0.30.0rc2", vllm="0.32.0", fails_with="DEFAULT_PATTERN")
def test_shards_are_named_as_before(tmp_path):
    import torch

    with pair.one_rank():
        from vllm_ascend._310p.sharded_state_loader_310p import ShardedStateLoader310

        ShardedStateLoader310.save_model(torch.nn.Linear(2, 2), str(tmp_path))
    assert os.listdir(tmp_path) == ["model-rank-0-part-0.safetensors"]
