"""SchedulerConfig takes max_model_len and is_encoder_decoder, but no longer keeps them."""

import functools
from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

_ASCEND = "vllm_ascend.core.schedule_config:AscendSchedulerConfig"


def _keep(config: Any, max_model_len: int, is_encoder_decoder: bool) -> None:
    config.max_model_len, config.is_encoder_decoder = max_model_len, is_encoder_decoder


def _pass_on(initialize: Callable[..., Any], cls: type, source: Any, overrides: Any) -> Any:
    """The plugin copies the fields of vLLM's config into a call of `cls`, and these two are not fields."""
    length = getattr(overrides, "max_model_len", source.max_model_len)
    construct = functools.partial(cls, max_model_len=length, is_encoder_decoder=source.is_encoder_decoder)
    return initialize(construct, source, overrides)


def _take(post_init: Callable[[Any], None], config: Any, *values: Any) -> None:
    _keep(config, *values)
    post_init(config)


SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=28733,
    when=[Has("vllm.config.scheduler:SchedulerConfig.max_model_len", "InitVar")],
    actions=[
        Wrap("vllm.config.scheduler:SchedulerConfig.__post_init__", before=_keep),
        Wrap(f"{_ASCEND}.initialize_from_config", around=_pass_on),
        Wrap(f"{_ASCEND}.__post_init__", around=_take),
    ],
)
