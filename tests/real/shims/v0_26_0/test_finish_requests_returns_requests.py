from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("finish-requests-returns-requests", plugin="0.25.1rc1", vllm="0.26.0", fails_with="AssertionError")
def test_a_request_is_handed_back_for_recomputation():
    made, handed_back = engine_parts.scheduler(), []
    request = made.requests["a"]
    made._finish_recomputed_request(request, handed_back)
    assert request.is_finished()
    assert [each.request_id for each in handed_back] == ["a"]
    assert "finish_requests" not in vars(made)
