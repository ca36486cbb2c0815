"""A sleep at level 2 keeps the parameters that --sleep-preserve-parameter-names matches.

vLLM's worker does that. The plugin's worker replaces it, and would wake with those parameters zeroed.
"""

import fnmatch
from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

WORKER = "vllm_ascend.worker.worker:NPUWorker"
ANY_DRAFT = "draft.*"  # vLLM accepts it even if there is no draft model


def parameters_of(runner: Any) -> dict[str, Any]:
    """The parameters by name. Those that only the draft model has are under `draft.`."""
    parameters = dict(runner.get_model().named_parameters())
    if (draft := runner.get_draft_model()) is not None:
        known = set(map(id, parameters.values()))
        for name, parameter in draft.named_parameters(prefix="draft"):
            if id(parameter) not in known:
                parameters[name] = parameter
    return parameters


def copy_to_host(worker: Any, level: int = 1) -> None:
    patterns = worker.model_config.sleep_preserve_parameter_names
    if level != 2 or not patterns:
        return
    parameters = parameters_of(worker.model_runner)
    kept = {}
    for pattern in patterns:
        names = fnmatch.filter(parameters, pattern)
        if not names and pattern != ANY_DRAFT:
            raise ValueError(
                f"--sleep-preserve-parameter-names has {pattern!r}, which matches no parameter of the model."
            )
        kept.update({name: parameters[name].data for name in names})
    worker.preserved_parameters = [(data, data.to("cpu", copy=True)) for data in kept.values()]


def copy_back(result: None, worker: Any, tags: list[str] | None = None) -> None:
    if tags is None or "weights" in tags:
        for data, saved in worker.preserved_parameters:
            data.copy_(saved)
        worker.preserved_parameters = ()


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.config.model:ModelConfig.sleep_preserve_parameter_names")],
    actions=[
        Supply(f"{WORKER}.preserved_parameters", ()),
        Wrap(f"{WORKER}.sleep", before=copy_to_host),
        Wrap(f"{WORKER}.wake_up", after=copy_back),
    ],
    covers=["vllm.config.model.ModelConfig.sleep_preserve_parameter_names"],
)
