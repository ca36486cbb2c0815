"""Problems that the plugin's release notes report on real cards, where a launch can be told to meet them.

Reports that are only about speed are left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from packaging.specifiers import SpecifierSet

from ascend_compat.declare.subjects import Chip, Launch, Model, Option, Subject, Together
from ascend_compat.doctor.installed import Installed


class KnownProblem(NamedTuple):
    releases: str
    """A specifier for the releases of the plugin."""
    subject: Subject
    text: str
    issue: int | None = None
    """The number of the plugin's issue or pull request."""
    stops: bool = False
    """True if every such launch fails. The others happen under some load, or with some checkpoints."""
    vllm: str = ""
    """A specifier for the releases of vLLM, if the cause is there."""

    def __str__(self) -> str:
        link = f" See https://github.com/vllm-project/vllm-ascend/issues/{self.issue}" if self.issue else ""
        return f"The plugin's release notes report: {self.text}.{link}"


_DEEPSEEK_V3, _DEEPSEEK_V32 = Model("DeepseekV3ForCausalLM"), Model("DeepseekV32ForCausalLM")
_DEEPSEEK_V4, _GLM_5 = Model("DeepseekV4ForCausalLM"), Model("GlmMoeDsaForCausalLM")
_KIMI_K25, _MINIMAX_M2 = Model("KimiK25ForConditionalGeneration"), Model("MiniMaxM2ForCausalLM")
_QWEN3_NEXT, _QWEN3_5 = Model("Qwen3NextForCausalLM"), Model("Qwen3.5", r"Qwen3_5")
_QWEN3_5_MOE = Model("Qwen3_5MoeForConditionalGeneration")
_SPLIT = "kv-transfer-engines"  # prefill and decode on separate nodes

_KNOWN = (
    KnownProblem(
        "==0.35.0rc1",
        Together(Model("Qwen4", r"Qwen4"), "kv-pool"),
        "a decode node's KV pool needs prefix caching with Qwen4 and Qwen3.8-Flash-Next",
        27316,
    ),
    KnownProblem(
        "==0.35.0rc1",
        Together(Model("Hy4 Flash", r"HYV4Flash"), "kv-pool"),
        "Hy4 Flash cannot use a KV pool yet",
        27317,
        stops=True,
    ),
    KnownProblem(
        "==0.35.0rc1",
        Together(Model("Qwen3_5ForConditionalGeneration"), "other-quantization", Chip("A5")),
        "Qwen3.6-27B in W8A8 with an int8 cache does not start on an A5",
        27318,
    ),
    KnownProblem(
        "==0.35.0rc1",
        Together(Model("Step 3.7", r"Step3p7"), "w8a8", Chip("A5")),
        "Step 3.7 Flash in W8A8 hangs on one A5 node",
        27319,
    ),
    KnownProblem(
        "==0.35.0rc1",
        Together(_GLM_5, "mtp", Chip("A5")),
        "GLM-5.3 in W4A4 with MTP hangs on one A5 node",
        27321,
    ),
    KnownProblem(
        ">=0.30.0rc1,<0.31",
        Model("Gemma4ForConditionalGeneration"),
        "Gemma 4 E4B fails in an attention operator",
        19559,
    ),
    KnownProblem(
        ">=0.30.0rc1,<0.31",
        Together(_GLM_5, _SPLIT),
        "the accuracy of GLM-5.3 with separate prefill nodes is in question",
        17541,
    ),
    KnownProblem(
        ">=0.30.0rc1,<0.31",
        Together(Model("DeepseekV41ForCausalLM"), Option("additional_config.enable_dsa_cp")),
        "the accuracy of DeepSeek V4.1 with enable_dsa_cp is in question",
        17729,
    ),
    KnownProblem(
        "==0.26.0rc1",
        Together(_DEEPSEEK_V3, _SPLIT),
        "DeepSeek V3.1 may hang or fail with separate prefill nodes",
        14911,
    ),
    KnownProblem(
        "==0.26.0rc1",
        Together(_QWEN3_5, "dflash"),
        "a DFlash drafter for Qwen3.6-27B that has sliding windows needs the V2 runner",
        15650,
    ),
    KnownProblem(
        "==0.26.0rc1",
        Together(_DEEPSEEK_V4, "sleep"),
        "DeepSeek V4 may not wake up if sleep_mode_extra_cleanup is set",
        15648,
    ),
    KnownProblem(
        ">=0.23.0rc1,<0.24",
        Together("pipeline-parallel", "prefill-context-parallel"),
        "pipeline parallelism and prefill context parallelism cannot be combined",
        stops=True,
    ),
    KnownProblem(
        ">=0.23.0,<0.24",
        Option("additional_config.enable_reduce_sample"),
        "with enable_reduce_sample, log-probabilities can be wrong",
        13469,
    ),
    KnownProblem(
        ">=0.23.0,<0.24",
        Together("sparse-attention", "context-parallel", _SPLIT),
        "accuracy drops if only the prefill side or only the decode side has context parallelism",
        14322,
    ),
    KnownProblem(
        ">=0.23.0,<0.24",
        Together("sparse-attention", "context-parallel", Chip("A5")),
        "an A5 has no context parallelism for sparse attention",
        13303,
        stops=True,
    ),
    KnownProblem(
        ">=0.23.0,<0.24",
        Together(_GLM_5, Option("additional_config.enable_sparse_sfa_c8")),
        "with enable_sparse_sfa_c8, the accuracy of GLM-5.2 varies from run to run",
        14378,
    ),
    KnownProblem(
        ">=0.23.0rc1,<0.24", _DEEPSEEK_V4, "the memory use of DeepSeek V4 Pro grows while it serves", 12345
    ),
    KnownProblem(
        "==0.23.0rc1",
        Together(_QWEN3_5_MOE, _SPLIT, Chip("A5")),
        "Qwen3.5-397B in MXFP8 gives some wrong answers with separate prefill nodes",
        12339,
    ),
    KnownProblem(
        "==0.22.1rc1",
        Together(Model("LlamaForCausalLM"), "lora"),
        "LoRA on a Llama may crash on a mismatch of shapes",
        10577,
    ),
    KnownProblem(
        "==0.22.1rc1",
        Together(_QWEN3_5, "mtp", _SPLIT),
        "Qwen3.5 with MTP may lose accuracy with separate prefill nodes",
        10961,
    ),
    KnownProblem("==0.22.1rc1", _MINIMAX_M2, "MiniMax M2.7 on two nodes may hang or crash under load", 10591),
    KnownProblem(
        ">=0.20.2rc1,<0.22",
        Together(_GLM_5, "other-quantization"),
        "GLM-5 in W4A8 can give inaccurate output with MC2",
        9395,
    ),
    KnownProblem(
        "==0.21.0rc1",
        Together(_GLM_5, "expert-parallel", "full-graph"),
        "GLM-5.1 may fail with expert parallelism in a FULL graph",
        9503,
    ),
    KnownProblem(
        ">=0.20.2rc1,<0.22", Together(_QWEN3_5_MOE, "mtp"), "Qwen3.6-35B-A3B may crash with MTP", 9956
    ),
    KnownProblem(
        "==0.21.0rc1",
        Together(_DEEPSEEK_V4, "kv-pool"),
        "with a KV pool, DeepSeek V4 needs --no-disable-hybrid-kv-cache-manager",
        9975,
    ),
    KnownProblem("==0.19.1rc1", _GLM_5, "GLM-5 on one node may give wrong output or crash", 8843),
    KnownProblem(
        "==0.18.0",
        Together("fused-mc2", "data-parallel"),
        "fused MC2 can lose accuracy with many replicas and long batches",
        8320,
    ),
    KnownProblem("==0.18.0", Together(_MINIMAX_M2, "eplb"), "MiniMax M2 cannot use EPLB", 8341, stops=True),
    KnownProblem(
        "==0.18.0",
        Together("prefill-context-parallel", "eagle3"),
        "prefill context parallelism with EAGLE-3 may crash on a very short chunk",
        8402,
    ),
    KnownProblem(
        "==0.18.0", Together(_QWEN3_5, _SPLIT), "Qwen3.5 loses accuracy with separate prefill nodes", 8421
    ),
    KnownProblem(
        "==0.18.0",
        Together("sparse-attention", _SPLIT),
        "with separate prefill nodes, GLM-5 and DeepSeek V3.2 sometimes give empty or garbled text",
        8853,
    ),
    KnownProblem(
        "==0.18.0rc1",
        Together(_MINIMAX_M2, _SPLIT),
        "MiniMax M2.5 loses accuracy with separate prefill nodes",
    ),
    KnownProblem("==0.17.0rc1", _QWEN3_NEXT, "Qwen3-Next loses accuracy when it is split among ranks"),
    KnownProblem(
        "==0.16.0rc1",
        Together(_DEEPSEEK_V32, "context-parallel", "sequence-parallel"),
        "DeepSeek V3.2 cannot combine context parallelism with FlashComm1",
        stops=True,
    ),
    KnownProblem(
        ">=0.15.0rc1",
        _KIMI_K25,
        "Kimi-K2.5 needs fixes that vLLM has only from 0.17.0 on",
        6755,
        stops=True,
        vllm="<0.17",
    ),
    KnownProblem(
        "==0.13.0",
        Together(Model("Qwen2.5-VL, Gemma 3 or MiniMax", r"Qwen2_5_VL|Gemma3|MiniMax"), "w8a8"),
        "some quantised checkpoints of Qwen2.5-VL, Gemma 3 and MiniMax do not load",
        6302,
    ),
    KnownProblem("==0.13.0rc1", _DEEPSEEK_V32, "DeepSeek V3.2 loses accuracy on very short prompts", 5370),
    KnownProblem(
        "==0.12.0rc1",
        Together(Model("DeepSeek V3 or Qwen3", r"DeepseekV3For|Qwen3For"), "full-graph"),
        "DeepSeek V3 and Qwen3 fail in a FULL_DECODE_ONLY graph",
        4990,
    ),
    KnownProblem(
        "==0.12.0rc1",
        Model("HunYuanVLForConditionalGeneration"),
        "Hunyuan OCR does not work",
        4989,
        stops=True,
    ),
    KnownProblem(
        "==0.12.0rc1",
        Option("speculative_config.method", "suffix"),
        "the suffix drafter does not work",
        5010,
        stops=True,
    ),
    KnownProblem(
        "==0.11.0",
        Together(_QWEN3_NEXT, "expert-parallel"),
        "Qwen3-Next has no expert parallelism",
        stops=True,
    ),
    KnownProblem("==0.11.0", Together(_QWEN3_NEXT, "mtp"), "Qwen3-Next has no MTP", stops=True),
    KnownProblem("==0.11.0", _DEEPSEEK_V32, "DeepSeek V3.2 works only in torchair's graph mode"),
    KnownProblem(
        ">=0.11.0rc1,<0.12",
        Model("Qwen2AudioForConditionalGeneration"),
        "Qwen2-Audio needs a lower --gpu-memory-utilization, such as 0.8",
    ),
    KnownProblem(
        "==0.11.0rc2",
        Together("ray", "expert-parallel"),
        "expert parallelism does not work on Ray",
        4123,
        stops=True,
    ),
)


def known_problems(launch: Launch, installed: Installed) -> Iterator[KnownProblem]:
    plugin, vllm = installed.plugin, installed.vllm
    for known in _KNOWN:
        if plugin and vllm and known.subject.applies(launch):
            releases, causes = (SpecifierSet(each, prereleases=True) for each in (known.releases, known.vllm))
            if plugin.version in releases and str(vllm) in causes:
                yield known
