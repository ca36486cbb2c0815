"""vllm._bc_linter is gone. Its decorator only marked a class for a linter, and returned it as it was."""

from ascend_compat import Has, Lacks, Moved, Shim, Supply

SHIM = Shim(
    since="0.17.0",
    adapted_in="0.16.0rc1",
    upstream_pr=35274,
    when=[Lacks("vllm._bc_linter"), Has("vllm.config.vllm")],
    actions=[Moved("vllm._bc_linter", to=[]), Supply("vllm._bc_linter:bc_linter_include", lambda cls: cls)],
)
