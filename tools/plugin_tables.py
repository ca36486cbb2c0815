"""Reads which quantisation methods and models a release of the plugin supports, for `stacks.py`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ascend_compat.resolve.chips import SPELLINGS
from ascend_compat.resolve.evidence import pin_files
from ascend_compat.resolve.locate import read_text

_WITH_FP8 = "A5 A6"
_BUT_THE_310P = f"A2 A3 {_WITH_FP8}"
#: From the best to the worst. An architecture has the best status of its models.
_STATUSES = {
    "✅": "supported",
    "🔵": "experimental",
    "🟡": "untested",
    "🔴": "unmaintained",
    "❌": "unsupported",
}
#: The table names models. Each pattern is matched with a whole name, in any letter case.
_ARCHITECTURES = {
    r"aria": "AriaForConditionalGeneration",
    r"baichuan2?": "BaichuanForCausalLM",
    r"bert": "BertModel",
    r"chatglm": "ChatGLMModel",
    r"cohere.transcribe": "CohereAsrForConditionalGeneration",
    r"deepseek.v2\.5": "DeepseekV2ForCausalLM",
    r"deepseek.(r1|v3|v3(/3)?\.1)": "DeepseekV3ForCausalLM",
    r"deepseek.v3\.2( exp)?": "DeepseekV32ForCausalLM",
    r"deepseek.v4(-flash|-pro)?": "DeepseekV4ForCausalLM",
    r"deepseek.v4-flash-vision.*": "DeepseekV4ForConditionalGeneration",
    r"deepseek.v4\.1.*": "DeepseekV41ForCausalLM",
    r"deepseekocr2": "DeepseekOCR2ForCausalLM",
    r"ernie4\.5": "Ernie4_5ForCausalLM",
    r"ernie4\.5-moe": "Ernie4_5_MoeForCausalLM",
    r"florence-2": "Florence2ForConditionalGeneration",
    r"gemma-2": "Gemma2ForCausalLM",
    r"gemma-3": "Gemma3ForCausalLM",
    r"gemma3": "Gemma3ForConditionalGeneration",
    r"gemma4": "Gemma4ForConditionalGeneration",
    r"glm-4": "GlmForCausalLM",
    r"glm-4-0414": "Glm4ForCausalLM",
    r"glm-4\.[5x]": "Glm4MoeForCausalLM",
    r"glm-4v": "GLM4VForCausalLM",
    r"glm-5[\d./]*": "GlmMoeDsaForCausalLM",
    r"glm-5\.3-flash": "Glm5NextForConditionalGeneration",
    r"hy3.*": "HYV3ForCausalLM",
    r"hy4-preview.*": "HYV4ForCausalLM",
    r"hy4 .*": "HYV4VLForConditionalGeneration",
    r"hy4-flash": "HYV4FlashVLForConditionalGeneration",
    r"internlm": "InternLM2ForCausalLM",
    r"internvl.*": "InternVLChatModel",
    r"keye-vl.*": "KeyeForConditionalGeneration",
    r"kimi-k2-thinking": "DeepseekV3ForCausalLM",
    r"kimi-k2\.[56].*": "KimiK25ForConditionalGeneration",
    r"kimi-k3": "KimiK3ForConditionalGeneration",
    r"kimi-k3\.1.*": "KimiK31ForConditionalGeneration",
    r"llama(2/3/3\.1.*|3\.1/3\.2)": "LlamaForCausalLM",
    r"llama4": "Llama4ForConditionalGeneration",
    r"mllama": "MllamaForConditionalGeneration",
    r"llava ?1\.5.*": "LlavaForConditionalGeneration",
    r"llava( 1\.6|-next)": "LlavaNextForConditionalGeneration",
    r"llava-next-video": "LlavaNextVideoForConditionalGeneration",
    r"minicpm": "MiniCPMForCausalLM",
    r"minicpm3": "MiniCPM3ForCausalLM",
    r"minicpm-v": "MiniCPMV",
    r"minimax-m2.*": "MiniMaxM2ForCausalLM",
    r"minimax-m3.*": "MiniMaxM3SparseForConditionalGeneration",
    r"minimax-text": "MiniMaxText01ForCausalLM",
    r"mistral(/.*)?": "MistralForCausalLM",
    r"mistral3": "Mistral3ForConditionalGeneration",
    r"molo?mo": "MolmoForCausalLM",
    r"paddleocr-vl": "PaddleOCRVLForConditionalGeneration",
    r"phi-(3/4|4-mini)": "Phi3ForCausalLM",
    r"phi-3-vis.*": "Phi3VForCausalLM",
    r"qwen ?2(\.5)?(-based)?|qwq.*": "Qwen2ForCausalLM",
    r"qwen2-audio": "Qwen2AudioForConditionalGeneration",
    r"qwen2-vl|qvq": "Qwen2VLForConditionalGeneration",
    r"qwen2\.5-math-rm.*": "Qwen2ForRewardModel",
    r"qwen2\.5-omni": "Qwen2_5OmniModel",
    r"qwen2\.5-vl": "Qwen2_5_VLForConditionalGeneration",
    r"qwen3(-based|-dense)?": "Qwen3ForCausalLM",
    r"qwen3-(moe|coder.*|\d+b-a\d+b)": "Qwen3MoeForCausalLM",
    r"qwen3-asr": "Qwen3ASRForConditionalGeneration",
    r"qwen3-next": "Qwen3NextForCausalLM",
    r"qwen3-omni.*": "Qwen3OmniMoeForConditionalGeneration",
    r"qwen3-vl": "Qwen3VLForConditionalGeneration",
    r"qwen3-vl-(moe|\d+b-a\d+b.*)": "Qwen3VLMoeForConditionalGeneration",
    r"qwen3\.\d-(dense|27b.*)": "Qwen3_5ForConditionalGeneration",
    r"qwen3\.\d-\d+b-a\d+b": "Qwen3_5MoeForConditionalGeneration",
    r"qwen3\.8-flash-next": "Qwen4ExpForConditionalGeneration",
    r"qwen4-\d+b-a\d+b": "Qwen4MoeForConditionalGeneration",
    r"siglip2": "SiglipModel",
    r"solar pro": "SolarForCausalLM",
    r"stablelm": "StableLmForCausalLM",
    r"starcoder2": "Starcoder2ForCausalLM",
    r"step-5.*": "Step5ForConditionalGeneration",
    r"telechat2": "TeleChat2ForCausalLM",
    r"ultravox": "UltravoxModel",
    r"whisper": "WhisperForConditionalGeneration",
    r"xlm-roberta.*": "XLMRobertaModel",
}


def quantisation_of(package: Path) -> dict[str, str]:
    """Return the chips of each method that the platform accepts. `fp8` stands for FP8 in blocks."""
    listed = re.search(
        r"supported_quantization: .*? = \[(.*?)\]", read_text(package / "platform.py"), re.DOTALL
    )
    constants = dict(re.findall(r'(\w+_METHOD) = "(.*)"', read_text(package / "utils.py")))
    methods = [constants.get(word, word) for word in re.findall(r"\w+", listed[1] if listed else "")]
    # A 310P registers only ModelSlim's format, and only an A5 or a later chip multiplies in eight-bit floats.
    chips = {
        name: "*" if name == "ascend" else _WITH_FP8 if "fp8" in name else _BUT_THE_310P for name in methods
    }
    if not any(package.rglob("fp8_block.py")):  # until then `fp8` had the layout of DeepSeek V4 alone
        chips.pop("fp8", None)
    elif "_require_fp8_weight_matmul" not in "".join(map(read_text, package.rglob("fp8_config.py"))):
        chips["fp8"] = _BUT_THE_310P  # other chips turn the weights back into the model's type
    return chips


def supported_models(top: Path) -> dict[str, dict[str, str]]:
    """Return, for each status, the architectures that have it on each chip, between spaces."""
    best: dict[tuple[str, str], int] = {}
    for page in top.glob("docs/source/user_guide/**/supported_models.md"):
        for architecture, chip, rank in _rows(read_text(page)):
            best[chip, architecture] = min(rank, best.get((chip, architecture), rank))
    table: dict[str, dict[str, list[str]]] = {status: defaultdict(list) for status in _STATUSES.values()}
    for (chip, architecture), rank in sorted(best.items()):
        table[[*_STATUSES.values()][rank]][chip].append(architecture)
    return {
        status: {chip: " ".join(names) for chip, names in rows.items()}
        for status, rows in table.items()
        if rows
    }


def _rows(page: str) -> Iterator[tuple[str, str, int]]:
    """The chips are in a column of their own, or else in the title of a tab, or else are the A2 and A3."""
    tab, column = "", None
    for line in map(str.strip, page.splitlines()):
        cells = [re.sub(r"\[(.*?)\]\(.*?\)", r"\1", cell).strip() for cell in line.split("|")[1:-1]]
        if re.match(r"#|===|:+\{tab-item", line):
            tab = "" if line.startswith("#") else line
        elif cells[:1] == ["Model"]:
            column = next((place for place, cell in enumerate(cells) if "Hardware" in cell), None)
        elif len(cells) > 1 and cells[1][:1] in _STATUSES:
            hardware = "".join(cells[column : column + 1]) if column else ""
            names = (
                name for pattern, name in _ARCHITECTURES.items() if re.fullmatch(pattern, cells[0], re.I)
            )
            for name in names:
                for chip in _chips_in(hardware) or _chips_in(tab) or ["A2", "A3"]:
                    yield name, chip, [*_STATUSES].index(cells[1][0])


def _chips_in(text: str) -> list[str]:
    text = text.replace("Atlas inference products", "310P")
    return [chip for chip, names in SPELLINGS.items() if re.search(names, text, re.IGNORECASE)]


def stated_by(release: str, top: Path, table: dict[str, dict[str, str]]) -> dict[str, str | None]:
    """Return the release's vLLM, CANN and Python. `table` has what the docs of later releases say.

    Those are the authority, since a release often predates its own row in them.
    """
    policy = read_text(top / "docs/source/community/versioning_policy.md").replace(" ", "")
    rows = re.findall(r"^\|v([\w.]+)\|[^|]*?v([\d.]+)\w*\|([<>=][^|]+)\|(\d[\w.]*)\|", policy, re.MULTILINE)
    for name, vllm, python, cann in rows:
        table.setdefault(name, {"vllm": vllm, "cann": cann, "python": python})
    fallback = {
        "vllm": pin_files(top / "vllm_ascend")[0],
        "cann": _search(top / "Dockerfile", r'(?:CANN_VERSION="?|/cann:)(\d[\w.]*)'),
        "python": _search(top / "README.md", r"Python ([<>=][<>=\d., ]+)"),
    }
    return {**fallback, **table.get(release, {})}


def _search(file: Path, pattern: str) -> str | None:
    found = re.search(pattern, read_text(file))
    return found[1].replace(" ", "") if found else None
