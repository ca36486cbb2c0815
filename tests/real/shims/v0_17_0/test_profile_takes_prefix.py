import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("profile-takes-prefix", plugin="0.15.0rc1", vllm="0.17.0", fails_with="positional arguments")
def test_a_request_to_profile_reaches_the_plugins_worker():
    from ascend_compat import UnsupportedError

    engine = pair.llm()
    with pytest.raises(RuntimeError, match="Profiler is not enabled"):
        engine.start_profile()
    with pytest.raises(UnsupportedError, match="Naming a trace"):
        engine.start_profile("mine")
