"""Judges each request together with its launch. A refusal ends that request, and the server goes on."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from ascend_compat import switches
from ascend_compat.apply.engine import Engine
from ascend_compat.apply.guard import Guard
from ascend_compat.apply.wrapper import WrapIfPresent
from ascend_compat.declare.actions import Action, Wrap
from ascend_compat.declare.subjects import RequestField, Route
from ascend_compat.errors import UnsupportedError
from ascend_compat.resolve.features import feature
from ascend_compat.support import recognition

PROCESSORS = ("vllm.v1.engine.input_processor:InputProcessor", "vllm.v1.engine.processor:Processor")
_ROUTES = "starlette.routing:Route.handle"


class RequestGuard:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self.watching = False
        self._fields = [each.name for each in guard.subjects(RequestField)]
        self._allowed = switches.listed("ASCEND_COMPAT_ALLOW")

    @cached_property
    def _in_requests(self) -> list[str]:
        return [id for id in self.guard.features if feature(id).in_request]

    def actions(self) -> list[Action]:
        return [WrapIfPresent(f"{each}.__init__", before=self._watch) for each in PROCESSORS]

    def _watch(self, *args: object, **kwargs: object) -> None:
        """Only a process that takes requests loads the features that a request can use."""
        if not self.watching:
            Engine([], str(self.guard.pair), {"request-guard": self._request_actions()}).start()
            self.watching = True

    def _request_actions(self) -> Iterator[Action]:
        if self._fields or self._in_requests:
            yield from (
                WrapIfPresent(f"{each}.process_inputs", before=self._requested) for each in PROCESSORS
            )
        for id in self.guard.features:
            for target in feature(id).called_as:
                yield WrapIfPresent(target, before=partial(self._called, id))
        if self.guard.subjects(Route):
            yield Wrap(_ROUTES, before=self._routed)

    def _requested(self, *args: object, **kwargs: object) -> None:
        for params in (*args, *kwargs.values()):
            if (kind := type(params).__name__) in ("SamplingParams", "PoolingParams"):
                ids = self._in_requests if kind == "SamplingParams" else []
                features = recognition.in_request(ids, params, self._allowed)
                fields = _changed_fields(params, self._fields)
                if features or fields:
                    self._judge_request(features, request_fields=fields)

    def _called(self, id: str, *args: object, **kwargs: object) -> None:
        self._judge_request([id])

    def _routed(self, route: Any, *args: object, **kwargs: object) -> None:
        from starlette.exceptions import HTTPException

        if Route(route.path) in self.guard.parts:
            try:
                self._judge_request([], route=route.path)
            except UnsupportedError as error:
                raise HTTPException(400, str(error)) from None

    def _judge_request(self, features: list[str], **used: Any) -> None:
        launch = self.guard.configured._replace(features=[*self.guard.configured.features, *features], **used)
        try:
            self.guard.judge(launch)
        except UnsupportedError as error:
            raise _invalid_request(str(error)) from None


def _invalid_request(message: str) -> Exception:
    """vLLM's server answers its validation error with status 400. Older releases do so for a ValueError."""
    invalid = getattr(sys.modules.get("vllm.exceptions"), "VLLMValidationError", ValueError)
    error: Exception = type("UnsupportedError", (UnsupportedError, invalid), {})(message)
    return error


def _changed_fields(params: Any, names: list[str]) -> list[str]:
    """Return those of the fields that differ from a default request's."""
    default = type(params)() if names else None
    return [name for name in names if getattr(params, name, None) != getattr(default, name, None)]
