from tests.real import pair
from tests.real.harness import proves


@proves("idle-replica-skips-drafts", plugin="0.35.0rc1", vllm="0.36.0", fails_with="drafted 0 tokens")
def test_an_idle_step_drafts_as_on_the_native_pair():
    def tokens_of_an_idle_step(worker):
        speculator, asked = worker.model_runner.speculator, []
        propose = speculator.propose

        def watched(*args, **kwargs):
            asked.append(kwargs["num_speculative_tokens"])
            return propose(*args, **kwargs)

        speculator.propose = watched
        worker.execute_dummy_batch()
        return asked

    engine = pair.llm("mtp", speculative_config={"method": "mtp", "num_speculative_tokens": 1})
    ((count,),) = engine.collective_rpc(tokens_of_an_idle_step)
    assert count == 1, f"it drafted {count} tokens"
