from tests.real import pair
from tests.real.harness import proves


@proves("encoder-window-ignored", plugin="0.35.0rc1", vllm="0.36.0", fails_with="not close")
def test_modernbert_embeds_texts_within_and_past_its_window_as_transformers_does(tmp_path):
    import torch
    import transformers

    torch.manual_seed(0)
    special = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = transformers.ModernBertConfig(
        vocab_size=256,
        hidden_size=128,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=1,
        local_attention=16,
        initializer_range=0.2,
        **special,
    )
    model = transformers.ModernBertModel(config).eval()
    model.save_pretrained(tmp_path)
    texts = [list(range(1, length)) for length in (60, 8, 11)]

    engine = pair.llm(
        model=str(tmp_path),
        runner="pooling",
        tokenizer=pair.tiny_model(),
        max_model_len=96,
        enable_prefix_caching=False,
        pooler_config=mean_pooling(),
    )
    for batch in (texts, texts[1:2]):
        answers = engine.embed([{"prompt_token_ids": text} for text in batch])
        for text, answer in zip(batch, answers, strict=True):
            mean = model(torch.tensor([text])).last_hidden_state[0].mean(0)
            torch.testing.assert_close(
                torch.tensor(answer.outputs.embedding), mean / mean.norm(), atol=1e-4, rtol=0
            )


def mean_pooling():
    from vllm.config import PoolerConfig

    return PoolerConfig(seq_pooling_type="MEAN")
