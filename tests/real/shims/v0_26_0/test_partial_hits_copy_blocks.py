import pytest

from tests.real.harness import proves
from tests.real.shims import engine_parts
from tests.real.shims.engine_parts import HYBRID


@proves("partial-hits-copy-blocks", plugin="0.25.1rc1", vllm="0.26.0", fails_with="DID NOT RAISE")
def test_hits_inside_a_block_are_refused():
    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="--prefix-match-unit"):
        engine_parts.scheduler(**HYBRID, hash_block_size=16).schedule()
