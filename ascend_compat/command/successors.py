"""What to write in place of a flag that a later vLLM no longer has."""

from __future__ import annotations

from ascend_compat.command.grammar import Grammar

#: Each successor takes the same values, and may be a key of another flag's JSON.
SUCCESSORS = {
    "--compilation-config.level": "--compilation-config.mode",
    "--cuda-graph-sizes": "--cudagraph-capture-sizes",
    "--disable-log-requests": "--no-enable-log-requests",
    "--enable-mamba-fine-grained-prefix-cache": "--enable-mamba-shared-prefix-checkpoint",
    "--eplb-log-balancedness": "--eplb-config.log_balancedness=true",
    "--eplb-step-interval": "--eplb-config.step_interval",
    "--eplb-window-size": "--eplb-config.window_size",
    "--guided-decoding-backend": "--structured-outputs-config.backend",
    "--guided-decoding-disable-additional-properties": (
        "--structured-outputs-config.disable_additional_properties"
    ),
    "--guided-decoding-disable-any-whitespace": "--structured-outputs-config.disable_any_whitespace",
    "--guided-decoding-disable-fallback": "--structured-outputs-config.disable_fallback",
    "--disable-mm-preprocessor-cache": "--mm-processor-cache-gb=0",
    "--enable-multimodal-encoder-data-parallel": "--mm-encoder-tp-mode=data",
    "--log-config-file": "--logging-config.pylogging_config_file",
    "--num-redundant-experts": "--eplb-config.num_redundant_experts",
    "--override-pooler-config": "--pooler-config",
}
#: These were replaced by settings that take other values.
ADVICE = {
    "--rope-scaling": "set rope_parameters in --hf-overrides",
    "--rope-theta": "set rope_parameters in --hf-overrides",
    "--task": "use --runner, and --convert for a model that generates",
}


def successor_of(flag: str, grammar: Grammar) -> str | None:
    """Return None unless this release has the successor."""
    successor = SUCCESSORS.get(flag, "")
    names = {*grammar.settings, *(name for each in grammar.flags.values() for name in each.spellings)}
    return successor if successor.partition("=")[0] in names else None
