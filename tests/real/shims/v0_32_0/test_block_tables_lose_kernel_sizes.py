from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("block-tables-lose-kernel-sizes", plugin="0.30.0rc2", vllm="0.32.0", fails_with="BlockTables")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
