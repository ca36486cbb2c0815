"""Real layers, schedulers and drafters of vLLM 0.16 to 0.20, as small as they come."""

import contextlib
import importlib
import json
import shutil
import sys
from pathlib import Path

from tests.real import pair

BLOCK = 128
MOE_SHAPE = {"num_experts": 4, "top_k": 2, "hidden_size": 8, "intermediate_size": 8}


def cache_config(more_groups=()):
    import torch
    from vllm.v1.kv_cache_interface import FullAttentionSpec, KVCacheConfig, KVCacheGroupSpec

    spec = FullAttentionSpec(block_size=BLOCK, num_kv_heads=1, head_size=8, dtype=torch.float32)
    groups = [KVCacheGroupSpec(["a"], spec), *more_groups]
    return KVCacheConfig(num_blocks=24, kv_cache_tensors=[], kv_cache_groups=groups)


def scheduler(name, config=None, more_groups=(), **arguments):
    """Built with keywords, as the engine does."""
    config = config or pair.engine_config(async_scheduling=False)
    from vllm.v1.structured_output import StructuredOutputManager

    config.cache_config.num_gpu_blocks = 24
    module, _, name = name.partition(":")
    return getattr(importlib.import_module(module), name)(
        vllm_config=config,
        kv_cache_config=cache_config(more_groups),
        structured_output_manager=StructuredOutputManager(config),
        block_size=BLOCK,
        **arguments,
    )


def request(tokens=10, **arguments):
    import inspect

    from vllm import SamplingParams
    from vllm.v1.request import Request

    if "eos_token_id" in inspect.signature(Request).parameters:
        arguments["eos_token_id"] = None
    return Request("a", [65] * tokens, SamplingParams(max_tokens=4), None, **arguments)


@contextlib.contextmanager
def calls():
    """Collects `module:function` for each Python function called inside."""
    seen = []

    def note(frame, event, _):
        if event == "call":
            seen.append(f"{frame.f_globals.get('__name__')}:{frame.f_code.co_name}")

    sys.setprofile(note)
    try:
        yield seen
    finally:
        sys.setprofile(None)


def generate(engine, lengths=(6, 6)):
    """Greedy tokens for two prompts."""
    from vllm import SamplingParams

    prompts = [{"prompt_token_ids": [65, 66, 67, 68, 69]}, {"prompt_token_ids": [70, 71, 72]}]
    options = [SamplingParams(temperature=0, max_tokens=length, ignore_eos=True) for length in lengths]
    return [list(each.outputs[0].token_ids) for each in engine.generate(prompts, options, use_tqdm=False)]


def expected(kind="dense", lengths=(6, 6)):
    """What transformers makes of the same prompts."""
    import torch
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(pair.tiny_model(kind))
    results = []
    for tokens, length in zip(([65, 66, 67, 68, 69], [70, 71, 72]), lengths, strict=True):
        for _ in range(length):
            tokens.append(int(model(torch.tensor([tokens])).logits[0, -1].argmax()))
        results.append(tokens[-length:])
    return results


def eagle(folder):
    """A speculative config whose drafter is the tiny model's first layer. Most of its drafts are wrong."""
    import torch
    from safetensors.torch import load_file, save_file

    draft = Path(shutil.copytree(pair.tiny_model(), Path(folder, "draft"), dirs_exist_ok=True))
    config = json.loads((draft / "config.json").read_text())
    (draft / "config.json").write_text(json.dumps({**config, "num_hidden_layers": 1}))
    weights = {
        name.removeprefix("model."): tensor.clone()
        for name, tensor in load_file(draft / "model.safetensors").items()
        if ".layers.0." in name and "input_layernorm" not in name
    }
    weights["fc.weight"] = torch.eye(config["hidden_size"]).repeat(1, 2)
    save_file(weights, draft / "model.safetensors")
    return {"method": "eagle", "model": str(draft), "num_speculative_tokens": 2}


def chat_stream(chat_request, attributes, **arguments):
    """Runs the server's chat stream over an engine that generates nothing, and returns the chunks."""
    import asyncio

    from vllm.entrypoints.openai.chat_completion.serving import OpenAIServingChat
    from vllm.entrypoints.openai.engine.protocol import RequestResponseMetadata
    from vllm.tokenizers import get_tokenizer

    server = object.__new__(OpenAIServingChat)  # its constructor wants a running engine
    off = ("use_harmony", "enable_force_include_usage", "enable_log_outputs", "enable_prompt_tokens_details")
    vars(server).update(dict.fromkeys(off, False), tool_call_id_type="random", **attributes)

    async def outputs():
        for output in ():
            yield output

    async def chunks():
        tokenizer, metadata = get_tokenizer(pair.tiny_model()), RequestResponseMetadata(request_id="a")
        stream = server.chat_completion_stream_generator(
            chat_request, outputs(), "a", "tiny", [], tokenizer, metadata, None, **arguments
        )
        return [chunk async for chunk in stream]

    return asyncio.run(chunks())


def vision_layer(index):
    from vllm.model_executor.layers.attention import MMEncoderAttention

    return MMEncoderAttention(num_heads=1, head_size=64, prefix=f"visual.blocks.{index}.attn")


def ngram(**more):
    return {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 1, **more}


def generate_with_drafts(engine, **options):
    """The prompt holds most of the vocabulary, so an n-gram drafter always has a draft."""
    from vllm import SamplingParams

    wanted = SamplingParams(max_tokens=8, temperature=0, ignore_eos=True, **options)
    (answer,) = engine.generate({"prompt_token_ids": list(range(250))}, wanted, use_tqdm=False)
    return answer.outputs[0].token_ids


def padded_sizes():
    """The batch sizes that the plugin's runner gives the model for 8 tokens, then for 2, in graph mode."""
    worker, sizes = pair.worker(), []
    runner = worker.model_runner
    runner.use_aclgraph = True
    runner.cudagraph_batch_sizes = runner.compilation_config.cudagraph_capture_sizes = [1, 4, 16]
    runner.compilation_config.max_cudagraph_capture_size = 16
    first_layer = worker.get_model().model.layers[0]
    first_layer.register_forward_pre_hook(lambda layer, inputs: sizes.append(len(inputs[0])))
    generate(worker.test_engine, (2, 2))
    return sizes
