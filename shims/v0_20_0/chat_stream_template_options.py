"""The chat stream is passed the template's options, which the plugin's wrapper around it does not take.

They are forwarded, since they tell the reasoning parser whether the model was asked to think.
"""

import copy
import functools
from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

PATCH = "vllm_ascend.patch.platform.patch_minimax_usage_accounting"
STREAM = "vllm.entrypoints.openai.chat_completion.serving:OpenAIServingChat.chat_completion_stream_generator"


def _past_wrapper(
    wrapper: Callable[..., Any], self: Any, *args: Any, chat_template_kwargs: Any = None, **kwargs: Any
) -> Any:
    own = copy.copy(self)  # other requests share the original
    own._ascend_original_chat_completion_stream_generator = functools.partial(
        self._ascend_original_chat_completion_stream_generator, chat_template_kwargs=chat_template_kwargs
    )
    return wrapper(own, *args, **kwargs)


SHIM = Shim(
    since="0.20.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=39446,
    when=[Has(STREAM, "chat_template_kwargs: dict"), Lacks(PATCH, "chat_template_kwargs")],
    actions=[Wrap(STREAM, around=_past_wrapper, once_imported=PATCH)],
)
