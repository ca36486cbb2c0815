from tests.real import pair
from tests.real.harness import proves


@proves("workers-reset-encoder-cache", plugin="0.15.0rc1", vllm="0.16.0", fails_with="reset_encoder_cache")
def test_the_executor_empties_the_workers_encoder_cache():
    worker = pair.worker()
    worker.model_runner.encoder_cache["image"] = "stale"
    worker.test_engine.llm_engine.reset_encoder_cache()
    assert not worker.model_runner.encoder_cache
