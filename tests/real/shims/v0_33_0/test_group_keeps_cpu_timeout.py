from tests.real import pair
from tests.real.harness import proves


@proves("group-keeps-cpu-timeout", plugin="0.30.0rc2", vllm="0.33.0", fails_with="cpu_timeout")
def test_the_plugins_group_reduces_on_the_cpu():
    import torch

    with pair.one_rank():
        from vllm.distributed import get_dp_group

        get_dp_group().cpu_all_reduce_(counts := torch.tensor([3]))
    assert counts.tolist() == [3]
