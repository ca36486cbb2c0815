from tests.real import pair
from tests.real.harness import proves


@proves("groups-told-all2all", plugin="0.26.0rc1", vllm="0.27.1", fails_with="use_all2all")
def test_the_expert_group_is_the_plugins():
    with pair.one_rank(pair.engine_config("moe")):
        from vllm.distributed import get_ep_group

        assert type(get_ep_group()).__name__ == "GroupCoordinatorPatch"
