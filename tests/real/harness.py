"""Runs the body of a test inside the environment of a real pair of releases.

    @proves("attention-layer-moved", plugin="0.14.0rc1", vllm="0.16.0", fails_with="No module named")
    def test_the_plugin_imports_its_mla_layer():
        import vllm_ascend.ops.mla

The test's module is loaded there too, so import vLLM and torch inside functions. `tests.real.pair` gives
a body models, configs, workers and a process group. Arguments (parameters, `tmp_path`) are pickled across.
The decorators can be stacked, to run one body on several pairs.
"""

import functools
import inspect
import os
import re
import warnings

import pytest


class Imitation(UserWarning):
    """A proof does what the plugin would, in the plugin's place. `--strict-proofs` makes that a failure."""


def proves(shim, *, plugin, vllm, fails_with, extra=(), caller=None):
    """The body passes with all shims. With only `shim` skipped, its error matches `fails_with`.

    That error should not come from the body's own use of vLLM, unless `caller` says whom the body stands for.
    """

    def check(run):
        from ascend_compat.resolve.catalogue import load_catalogue
        from ascend_compat.support.assessment import skipped

        load_catalogue(lambda span: False, skip=[shim, *skipped()])  # raises if there is no such shim
        _must_pass(run({}), f"with shims, {plugin} on {vllm}")
        without = run({"ASCEND_COMPAT_SKIP": ",".join([shim, *skipped()])})
        if without.error is None:
            pytest.fail(f"the test passes without {shim}, so it proves nothing", pytrace=False)
        if not re.search(fails_with, without.error):
            pytest.fail(f"without {shim}, expected {fails_with!r} but got\n{without}", pytrace=False)
        if without.in_the_body and not caller:
            cause = (
                f"without {shim}, the test's own line breaks. Run the plugin's line instead: {without.error}"
            )
            warnings.warn(Imitation(cause), stacklevel=1)

    return _decorator(check, plugin, vllm, extra, pytest.mark.proves(shim))


def feature_proves(shim, feature, *, plugin, vllm, fails_with):
    """A test, for a break that only a whole feature shows: that passes with the shim, and not without."""

    @pytest.mark.real
    @pytest.mark.pair(plugin, vllm)
    @pytest.mark.proves(shim)
    def test():
        _only_with(shim, feature, plugin, vllm, fails_with)

    return test


def replay_proves(shim, pull_request, *, fails_with):
    """A test, for a break that only commits of the plugin's main met: `dense` just before this pull request.

    It needs clones of both projects, named by VLLM_CLONE and VLLM_ASCEND_CLONE.
    """
    vllm, plugin = os.environ.get("VLLM_CLONE"), os.environ.get("VLLM_ASCEND_CLONE")

    @pytest.mark.real
    @pytest.mark.proves(shim)
    @pytest.mark.skipif(not (vllm and plugin), reason="needs VLLM_CLONE and VLLM_ASCEND_CLONE")
    def test():
        from plugin_history import moves
        from replay import vllm_at

        (pin,) = (move.pin for move in moves(plugin) if move.commit.startswith(pull_request))
        _only_with(shim, "dense", f"{plugin}@{pull_request}^", vllm_at(vllm, pin), fails_with)

    return test


def _only_with(shim, feature, plugin, vllm, fails_with):
    from ascend_compat.verify.environment import environment
    from ascend_compat.verify.scenarios import run_scenario

    result = run_scenario(environment(plugin, vllm), feature)
    assert (result.passed or result.only_calls_differ) and shim in result.shims, result
    without = run_scenario(environment(plugin, vllm), feature, skip=[shim])
    assert not without.passed and re.search(fails_with, without.error), without
    # A shim that repairs the output is proved by it, even on a pair whose calls differ elsewhere.
    assert result.passed or not without.only_calls_differ, result


def on_pair(*, plugin, vllm, shims=True, extra=()):
    """The body passes on this pair. `extra` lists more requirements for the environment."""

    def check(run):
        _must_pass(run({} if shims else {"ASCEND_COMPAT": "0"}), f"{plugin} on {vllm}")

    return _decorator(check, plugin, vllm, extra)


def _must_pass(outcome, where):
    if outcome.error is not None:
        pytest.fail(f"{where}:\n{outcome}", pytrace=False)


def _decorator(check, plugin, vllm, extra, *marks):
    def decorate(inner):
        body = inspect.unwrap(inner)

        @functools.wraps(inner)
        def test(**arguments):
            from tests.real.servers import run_body

            if inner is not body:
                inner(**arguments)
            check(functools.partial(run_body, (plugin, vllm, tuple(extra)), body, arguments))

        for mark in (pytest.mark.real, pytest.mark.pair(plugin, vllm), *marks):
            test = mark(test)
        return test

    return decorate
