from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "free-request-returns-pair",
    plugin="0.25.1rc1",
    vllm="0.26.0",
    fails_with=r"assert \(None, None\) is None",
)
def test_a_finished_request_carries_no_transfer_parameters():
    output = engine_parts.finish(engine_parts.scheduler())
    assert output.finished
    assert output.kv_transfer_params is None
