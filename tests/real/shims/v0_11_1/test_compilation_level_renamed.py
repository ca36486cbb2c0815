import importlib

from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("compilation-level-renamed", plugin="0.11.0", vllm="0.12.0", fails_with="CompilationLevel")
def test_the_platforms_level_is_vllms_mode():
    from vllm.config import CompilationMode

    for graph, mode in [(True, CompilationMode.NONE), (False, CompilationMode.VLLM_COMPILE)]:
        importlib.import_module("vllm_ascend.ascend_config").clear_ascend_config()
        compilation = torchair_parts.torchair_config("qwen2", graph=graph).compilation_config
        assert compilation.mode is compilation.level is mode
