"""What `check` knows of vLLM, its plugins and torch, beyond their source."""

from __future__ import annotations

import re

GATE = "vllm_version_is"

#: The plugin's modules that every launch imports, by the names that hardware plugins give them.
LAUNCH_MODULES = ("", ".platform", ".patch.platform", ".patch.worker", ".worker.worker", ".worker.worker_v1")

#: What a plugin adds to the name of a class of vLLM's, when it writes its own.
DEVICE_WORDS = r"^(Ascend|NPU|Npu)|310P?$"

#: Calls that need a GPU or vLLM's compiled kernels, and words in a test that keeps other devices from them.
#: torch-npu's allocator does not serve the memory functions of `torch.accelerator`.
ONLY_ON_A_GPU = (
    r"torch\.cuda\.(?!is_|device_count|nvtx)|torch\.accelerator\.(\w*memory|empty_cache)"
    r"|torch\.ops\._C\w*\.|\w+\._custom_ops\."
)
ASKS_FOR_THE_DEVICE = r"(?i)cuda(?!_?graph)|rocm|xpu|platform|device_type"

#: What a torch module's call runs. vLLM's custom ops run the second on a plugin's device.
FORWARDS = ("forward", "forward_oot")

#: A custom op runs one of these unless the plugin has its own.
DEVICE_FORWARDS = {f"forward_{device}" for device in ("native", "cuda", "hip", "cpu", "xpu", "tpu")}

#: The decorator of a Triton kernel, whose body is not Python.
KERNEL = "jit"

#: Where torch keeps the operators that vLLM registers.
OPERATORS = "torch.ops.vllm."

#: torch.nn.Module's methods that give the instance an attribute, named by their first argument.
TORCH_SETTERS = {"register_buffer", "register_parameter", "register_module", "add_module"}

_TORCH_MEMBERS = """
    _apply _buffers _forward_hooks _forward_pre_hooks _modules _parameters apply bfloat16 buffers children
    compile cpu cuda double eval extra_repr float forward get_buffer get_parameter get_submodule half
    load_state_dict modules named_buffers named_children named_modules named_parameters npu parameters
    register_forward_hook register_forward_pre_hook requires_grad_ set_submodule state_dict to to_empty train
    training type zero_grad
"""
#: What torch.nn.Module gives its subclasses.
TORCH_MEMBERS = {*_TORCH_MEMBERS.split(), *TORCH_SETTERS}

_ELSEWHERE = {"amd", "rocm", "aiter", "xpu", "tpu", "neuron", "specialized", "benchmarks"}


def is_for_elsewhere(module: str) -> bool:
    """Whether a module of vLLM's is for other hardware, even a few cards of it, or is no part of serving."""
    return not _ELSEWHERE.isdisjoint(module.replace("_", ".").split("."))


def is_built(module: str) -> bool:
    """Compiled extensions and files written by the build are absent from a source tree."""
    return bool(re.fullmatch(r"\w+\._(version|\w*[A-Z]\w*)", module))  # such as _C and _moe_C


#: The classes and the table in which vLLM declares what a user can set.
ENGINE_ARGUMENTS, WHOLE_CONFIG, SERVER_ARGUMENTS = "EngineArgs", "VllmConfig", "FrontendArgs"
ENGINE_REQUESTS, BEAM_SEARCH = ("SamplingParams", "PoolingParams"), "BeamSearchParams"
VARIABLES = "environment_variables"

#: The feature of vLLM's second model runner, and the package that holds that runner's code.
V2_RUNNER, V2_PACKAGE = "v2-runner", ".worker.gpu."

#: The features under which the plugin puts in another scheduler, model runner, worker or loader.
OPTIONAL_REPLACEMENTS = {
    "recompute-scheduler",
    "balance-scheduler",
    "batch-job-scheduler",
    "dynamic-batch-scheduler",
    "dyntra-scheduler",
    "other-schedulers",
    "short-request-scheduler",
    V2_RUNNER,
    "xlite",
    "model-loaders",
    "rfork",
    "atlas-310p",
}

# Vendors, and the libraries that run only on their devices. "cuda" and "cpu" alone prove nothing: the
# plugin reuses the settings for CUDA graphs, and every device offloads to the CPU.
_OTHER_HARDWARE = re.compile(
    r"(?<![a-z])(amd|rocm|aiter|nvidia|xpu|tpu|flashinfer|trtllm|deep_?ep|deep_?gemm|cutlass|cutedsl|marlin"
    r"|(cuda|cpu)_(communicator|worker|model_runner|attn)|forward_(cuda|hip|cpu)|platforms.(cuda|\w*cpu)"
    r"|model_executor.kernels|worker.cpu)(?![a-z])"
)


def is_config(module: str) -> bool:
    """Return whether a module is one of those that hold vLLM's config classes."""
    return module.split(".")[1:2] == ["config"]


def names_other_hardware(name: str) -> bool:
    """Return whether the name of a setting, module or function ties it to a GPU, a TPU or a CPU backend."""
    return bool(_OTHER_HARDWARE.search(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=EP)(?=[A-Z])", "_", name).lower()))
