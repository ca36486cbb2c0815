"""How errors, and the versions of a launch, are worded in a log."""

from __future__ import annotations

import re

TOLERATED = re.compile(r"\b(?:DEBUG|INFO|WARNING)\b|Warning: |Optional module ")
# After one of these, an earlier error that had no traceback or was only a warning did no harm.
STARTED = re.compile(r"Application startup complete|init engine \(.*\) took|Processed prompts: 100%")
FRAME = re.compile(r'File "([^"]+)", line (\d+)(?:, in (\S+))?')
RAISED = re.compile(
    r"(?<![\w.])(?<!raise )(?<!except )(?<! as )((?:\w+\.)*(?:[A-Z]\w*)?(?:Error|Exception)): *(\S.*)"
)
ANY_RAISED = re.compile(r"((?:\w+\.)*(?:_?[A-Z][a-z]\w*|[A-Z]\w*Error))(?:: (.*)|:?$)")
# Errors that are pasted or logged without their type.
BARE = re.compile(
    r"()((?:No module named|cannot import name|Can't instantiate abstract|Invalid vllm version) .*"
    r"|(?<![\w.<>])[\w.<>]+(?:\(\) (?:got|missing|takes) |: cannot open shared object file).*"
    r"|(?:module |type object )?'[\w.]+' (?:object )?has no attribute .*"
    r"|Cannot install .{,500} conflicting dependencies.*|ResolutionImpossible.*"
    r"|(?:Could not find a version that|No matching distribution|No solution found when"
    r"|pip's dependency resolver) ?.*"
    r"|Package \S+ requires a different Python.*|(?<!\S)\S+: error: .*|Value error, .*"
    r"|Model architectures? .*"
    r"|The checkpoint you are trying to load .*|the socversion .*"
    r"|No CMAKE_\w+_COMPILER .*|(?<!\S)\S+: fatal error: .*|Failed building (?:wheel|editable) for .*)"
)
# When nothing better is found.
COMPLAINT = re.compile(r"\b(?:ERROR|FATAL|CRITICAL)\b|\berror:|Segmentation fault|core dumped")
FOLLOW_ON = re.compile(
    r"Engine core initialization failed|WorkerProc (?:initialization )?failed|failed to be inspected"
    r"|Error raised in subprocess|CalledProcessError|Worker failed with error|Engine process failed to start"
    r"|EngineCore (?:failed|encountered)|EngineDeadError|RayTaskError|ActorDiedError|ChildFailedError"
    r"|Failed to load the backend extension|Connection (?:closed|reset) by peer|BrokenPipeError|EOFError"
    r"|KeyboardInterrupt|SystemExit|CancelledError|^RuntimeError: cancelled|died unexpectedly|server exited"
    r"|ResolutionImpossible|Failed building|Failed to infer device type|HTTPError: HTTP Error 5"
    r"|The server had an error while processing your request"
)
NO_MEMORY = re.compile(
    r"(?i)out of memory|OutOfMemory|Memory_Allocation_Failure|failed to allocate memory"
    r"|available KV cache memory|Free memory on|No available memory for the cache"
)
_NUMBER = r"(\d[\w.+]*\w)"
FACTS = {
    "vllm": rf"(?:LLM engine \(v|vLLM (?:API |server )*[Vv]ersion *:? +|█.{{,60}} version "
    rf"|\d on vLLM |via vLLM |^(?:\[pip3?\] )?vllm[ =]+){_NUMBER}",
    "plugin": rf"(?:vLLM Ascend Version *: +|^(?:\[pip3?\] )?vllm[-_]ascend[ =]+"
    rf"|vllm-ascend (?=\S+ on vLLM)){_NUMBER}",
    "shims": r"^ascend_compat: vllm-ascend .* (?:bridged by|applying) (\d+) shim",
    "VLLM_VERSION": rf"(?<![A-Z_])VLLM_VERSION=[\"']?v?{_NUMBER}",
}
FACT_WORDS = ("LLM engine (", "ersion", " vLLM ", "VERSION=", "vllm ", "vllm==", "ascend ", "ascend==")
# Outside a traceback, a line without any of these is of no interest, and neither is a block.
WORDS = (
    *("Traceback", 'File "', 'File \\"', "Error", "Exception", "exception", "No module", "annot ", "() "),
    *("Can't", "no attribute", "Resolution", "ERROR", "error", "FATAL", "CRITICAL", "Segmentation", "dumped"),
    *("No solution", "No matching", "not find a", "Model arch", "The checkpoint", "No CMAKE", *FACT_WORDS),
    *("startup complete", "init engine", "Processed prompts"),
)
