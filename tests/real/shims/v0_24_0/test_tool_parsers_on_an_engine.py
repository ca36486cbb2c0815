from tests.real.harness import replay_proves

test_dense = replay_proves("tool-parsers-on-an-engine", "8c28b0eb13", fails_with="_extract_tool_call_regions")
