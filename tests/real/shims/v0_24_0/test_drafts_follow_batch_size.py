from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.moe_parts import assert_same_output, reference


def assert_one_draft_a_step(**options):
    eagle = {
        "method": "eagle",
        "model": pair.tiny_model("eagle"),
        "num_speculative_tokens": 3,
        "num_speculative_tokens_per_batch_size": [(1, 4, 1)],
    }
    engine = pair.llm(speculative_config=eagle, disable_log_stats=False, **options)
    assert_same_output(engine, reference(pair.tiny_model()))
    counts = {each.name: getattr(each, "value", None) for each in engine.get_metrics()}
    drafts = counts["vllm:spec_decode_num_draft_tokens"] / counts["vllm:spec_decode_num_drafts"]
    assert drafts == 1, f"{drafts} drafts a step"


@proves("drafts-follow-batch-size", plugin="0.23.0.post1", vllm="0.24.0", fails_with="3.0 drafts a step")
def test_eagle_with_the_synchronous_scheduler():
    assert_one_draft_a_step(async_scheduling=False)


@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
def test_eagle_with_the_asynchronous_scheduler():
    assert_one_draft_a_step(async_scheduling=True)
