import pytest

from ascend_compat import UnsupportedError
from tests.real.harness import proves


@proves("v1-runner-deleted", plugin="0.30.0rc2", vllm="0.35.0", fails_with="DID NOT RAISE")
def test_a_launch_without_the_v1_runner_is_refused():
    with pytest.raises(UnsupportedError, match="deleted the V1 model runner"):
        import vllm  # noqa: F401
