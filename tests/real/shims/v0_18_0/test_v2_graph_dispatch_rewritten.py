from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-graph-dispatch-rewritten", plugin="0.17.0rc1", vllm="0.18.0", fails_with="decode_query_len")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
