from tests.real.harness import proves
from tests.real.shims.torchair_parts import ascend_scheduler


@proves("v0-delay-factor-deleted", plugin="0.10.2rc1", vllm="0.11.0", fails_with="delay_factor")
def test_the_older_scheduler_constructs():
    assert ascend_scheduler().block_size == 128
