"""The architectures behind the plugin's table of supported models, for the releases whose table was read.

The table is `docs/source/user_guide/support_matrix/supported_models.md` in each release's sdist. It names
models, so several of its rows may be one architecture. A row counts unless it is marked as unsupported, or
the plugin's own vLLM has no class for it. Gemma 4 and Kimi K3 cannot be built without their towers or
processors, so their text models are listed too. `miniature/model_sizes.py` has each architecture's config.
"""

from __future__ import annotations

from ascend_compat.declare.feature import Chip
from ascend_compat.errors import CompatError

DTYPES = ("bfloat16", "float16")

_IN_EVERY_RELEASE = """
    DeepseekOCR2ForCausalLM DeepseekV32ForCausalLM DeepseekV3ForCausalLM DeepseekV4ForCausalLM
    Glm4MoeForCausalLM GlmMoeDsaForCausalLM HYV3ForCausalLM KimiK25ForConditionalGeneration
    MiniMaxM2ForCausalLM PaddleOCRVLForConditionalGeneration Qwen2ForRewardModel
    Qwen3ASRForConditionalGeneration Qwen3ForCausalLM Qwen3MoeForCausalLM Qwen3NextForCausalLM
    Qwen3VLForConditionalGeneration Qwen3VLMoeForConditionalGeneration
    Qwen3_5ForConditionalGeneration Qwen3_5MoeForConditionalGeneration
"""
_UNTIL_0_30 = """
    AriaForConditionalGeneration BertModel DeepseekV2ForCausalLM Ernie4_5ForCausalLM Ernie4_5_MoeForCausalLM
    Gemma2ForCausalLM Gemma3ForCausalLM Gemma3ForConditionalGeneration InternLM2ForCausalLM LlamaForCausalLM
    LlavaNextForConditionalGeneration LlavaNextVideoForConditionalGeneration MiniCPM3ForCausalLM
    MiniCPMForCausalLM MiniCPMV Mistral3ForConditionalGeneration MistralForCausalLM MolmoForCausalLM
    Phi3ForCausalLM Phi3VForCausalLM Qwen2AudioForConditionalGeneration Qwen2ForCausalLM
    Qwen2VLForConditionalGeneration Qwen3OmniMoeForConditionalGeneration UltravoxModel
    XLMRobertaForSequenceClassification XLMRobertaModel
"""
_SINCE_0_30 = """
    CohereAsrForConditionalGeneration DeepseekV41ForCausalLM Gemma4ForConditionalGeneration
    Glm5NextForConditionalGeneration HYV4ForCausalLM KimiK3ForConditionalGeneration
    MiniMaxM3SparseForConditionalGeneration Qwen4ExpForConditionalGeneration SiglipModel
    Gemma4ForCausalLM KimiK3ForCausalLM
"""
_ONLY_0_35 = """
    HYV4FlashVLForConditionalGeneration HYV4VLForConditionalGeneration KimiK31ForConditionalGeneration
    Qwen3OmniMoeThinkerForConditionalGeneration Qwen4MoeForConditionalGeneration Step5ForConditionalGeneration
"""
TABLES = {
    "0.23.0.post1": f"{_IN_EVERY_RELEASE} {_UNTIL_0_30} BaichuanForCausalLM MiniMaxText01ForCausalLM",
    "0.30.0rc2": f"{_IN_EVERY_RELEASE} {_UNTIL_0_30} {_SINCE_0_30} DeepseekV4ForConditionalGeneration",
    "0.35.0rc1": f"{_IN_EVERY_RELEASE} {_SINCE_0_30} {_ONLY_0_35}",
}
#: The chip of those that the table does not list for the A2.
CHIPS: dict[str, Chip] = {
    "HYV3ForCausalLM": "A3",
    "HYV4FlashVLForConditionalGeneration": "A5",
    "HYV4ForCausalLM": "A3",
    "HYV4VLForConditionalGeneration": "A5",
    "KimiK31ForConditionalGeneration": "A3",
    "KimiK3ForCausalLM": "A3",
    "KimiK3ForConditionalGeneration": "A3",
    "Qwen4ExpForConditionalGeneration": "A3",
    "Step5ForConditionalGeneration": "A5",
}
_DUMMY = "--load-format=dummy"  # transformers names the weights unlike the publisher, whom vLLM follows
_TWO_RANKS = "--tensor-parallel-size=2"  # vllm-ascend cannot run DeepSeek V4 in the engine's own process
#: The flags of those that cannot take a default launch.
_FLAGS = {
    "AriaForConditionalGeneration": [_DUMMY],
    "DeepseekOCR2ForCausalLM": ["--enforce-eager"],  # on the stand-in, a native pair's graph would hang
    "DeepseekV4ForCausalLM": [_DUMMY, _TWO_RANKS],
    "DeepseekV4ForConditionalGeneration": [_TWO_RANKS],
    "HYV4FlashVLForConditionalGeneration": ["--enforce-eager"],  # its graphs need an 8-bit KV cache
    "Qwen3VLMoeForConditionalGeneration": [_DUMMY],
}
#: With these, the plugin mixes float16 and bfloat16 when a prompt has an earlier chunk, on any vLLM.
_LATENT_ATTENTION = ("DeepseekV2For", "DeepseekV3For", "KimiK")
_WHOLE_PROMPTS = ["--no-enable-chunked-prefill", "--no-enable-prefix-caching"]
#: Without those two features, this release keeps vLLM's block size, which its kernels do not take.
_BLOCK_SIZE = {"0.23.0.post1": ["--block-size=128"]}


def flags_of(plugin: str, architecture: str, dtype: str) -> list[str]:
    """Return the flags with which a release of the plugin rehearses an architecture in one type."""
    flags = [f"--dtype={dtype}", *_FLAGS.get(architecture, ())]
    if dtype == "float16" and architecture.startswith(_LATENT_ATTENTION):
        flags += _WHOLE_PROMPTS + _BLOCK_SIZE.get(plugin, [])
    return flags


def supported_by(plugin: str) -> list[str]:
    """Return the architectures that a release supports. Raises CompatError if its table was not read."""
    if plugin not in TABLES:
        raise CompatError(
            f"the supported models of vllm-ascend {plugin} are not recorded. "
            f"Use --plugin with one of {', '.join(TABLES)}."
        )
    return sorted(TABLES[plugin].split())
