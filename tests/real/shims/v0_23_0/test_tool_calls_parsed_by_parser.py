from tests.real.harness import replay_proves

test_dense = replay_proves(
    "tool-calls-parsed-by-parser", "72797cfa15", fails_with="_parse_tool_calls_from_content"
)
