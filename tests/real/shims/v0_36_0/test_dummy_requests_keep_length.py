from tests.real import pair
from tests.real.harness import proves


@proves("dummy-requests-keep-length", plugin="0.35.0rc1", vllm="0.36.0", fails_with="has 2 tokens")
def test_a_dummy_request_takes_the_padding_as_on_the_native_pair():
    def tokens_of_the_request(worker):
        from vllm_ascend.worker.v2.input_batch import AscendInputBatch

        batch = AscendInputBatch.make_dummy(1, 16, worker.model_runner.input_buffers, uniform_token_count=2)
        return int(batch.seq_lens_np[0])

    (count,) = pair.llm().collective_rpc(tokens_of_the_request)
    assert count == 16, f"the request has {count} tokens"
