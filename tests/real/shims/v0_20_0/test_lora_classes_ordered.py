from tests.real import pair
from tests.real.harness import proves


@proves("lora-classes-ordered", plugin="0.19.1rc1", vllm="0.20.2", fails_with="no attribute 'add'")
def test_the_plugins_lora_classes_follow_vllms_once():
    with pair.one_rank():
        from vllm.lora import utils
        from vllm_ascend.lora.utils import AscendRowParallelLinearWithLoRA, refresh_all_lora_classes

    own = utils._all_lora_classes
    refresh_all_lora_classes()
    refresh_all_lora_classes()
    assert utils._all_lora_classes[: len(own)] == own
    assert utils._all_lora_classes.count(AscendRowParallelLinearWithLoRA) == 1
