from tests.real import pair
from tests.real.harness import proves


@proves("sampler-awaits-unread-tokens", plugin="0.20.2rc1", vllm="0.21.0", fails_with="a greedy request")
def test_the_sampler_is_given_earlier_tokens_only_for_a_request_that_reads_them():
    from vllm import SamplingParams

    worker = pair.worker(async_scheduling=True)
    batch = worker.model_runner.input_batch
    update, given = batch.update_async_output_token_ids, []

    def note_and_update():
        given.append(bool(batch.sampling_metadata.output_token_ids))
        update()

    batch.update_async_output_token_ids = note_and_update

    def is_given_tokens(**options):
        given.clear()
        settings = SamplingParams(temperature=0, max_tokens=3, ignore_eos=True, **options)
        worker.test_engine.generate("Hello", settings, use_tqdm=False)
        return set(given)

    assert is_given_tokens() == {False}, "a greedy request made the sampler wait"
    assert is_given_tokens(frequency_penalty=1.0) == {True}
