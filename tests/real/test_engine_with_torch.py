"""The engine's promises that need real torch, pydantic and vLLM."""

import importlib
import sys

import pytest

from tests.real import pair
from tests.real.harness import on_pair

bridged = on_pair(plugin="0.14.0rc1", vllm="0.16.0")

TOY = """
import torch
from pydantic.dataclasses import dataclass
scale = 1
def adapted(x, amount=0): return x + amount
def wrapped(x): return x * scale
def typed(x: "torch.Tensor", n: "int") -> "torch.Tensor": return x
class Layer(torch.nn.Module):
    def new(self, x): return x + 3
    def forward(self, x): return self.old(x) + self.supplied + self.alias
@dataclass
class Config:
    new: int = 0
"""


def shimmed_toy(folder, *actions):
    from ascend_compat import Shim
    from ascend_compat.apply.engine import Engine
    from ascend_compat.resolve.loading import Entry

    (folder / "toy.py").write_text(TOY)
    sys.path.insert(0, str(folder))
    Engine([Entry("toy", Shim(since="1", actions=actions))], "toys").start()
    return importlib.import_module("toy")


@bridged
def test_compiled_equals_eager_in_one_graph_that_is_compiled_once(tmp_path):
    import torch

    from ascend_compat import Adapt, Moved, Renamed, Supply, Wrap

    toy = shimmed_toy(
        tmp_path,
        Adapt("toy:adapted", order=["old", "x"], rename={"old": "amount"}, drop={"gone": None}),
        Adapt("toy:adapted", result=lambda y: y + 100),
        Wrap(
            "toy:wrapped", after=lambda y, x: y + 1000, swapping={"toy:scale": 2}, only_if=lambda x: x.dim()
        ),
        Supply("toy:Layer.supplied", 5),
        Renamed("toy:Layer.old", to="new"),
        Renamed("toy:Layer.alias", to="supplied"),
        Moved("toy:moved", to="toy:adapted"),
        Moved("old_toy", to="toy"),
    )
    old_toy, layer = importlib.import_module("old_toy"), toy.Layer()

    def model(x):
        return layer(old_toy.wrapped(toy.moved(7, x, gone=None)))

    graphs = []
    compiled = torch.compile(model, fullgraph=True, backend=lambda graph, _: graphs.append(graph) or graph)
    with torch.utils._python_dispatch._disable_current_modes():  # torch 2.9 recompiles under the stand-in's
        assert [run(torch.ones(1)).item() for run in (model, compiled, compiled)] == [1229] * 3
    assert (len(graphs), toy.scale) == (1, 1)


@bridged
def test_an_adapted_function_still_gives_a_custom_op_its_schema(tmp_path):
    import torch

    from ascend_compat import Adapt

    toy = shimmed_toy(tmp_path, Adapt("toy:typed", drop={"gone": None}))
    assert torch.library.infer_schema(toy.typed, mutates_args=()) == "(Tensor x, SymInt n) -> Tensor"


@bridged
def test_a_pydantic_dataclass_cannot_swallow_a_renamed_keyword(tmp_path):
    from ascend_compat import Adapt, ShimError

    assert shimmed_toy(tmp_path, Adapt("toy:Config.__init__", rename={"old": "new"})).Config(old=3).new == 3
    with pytest.raises(ShimError, match="it takes no typo"):
        shimmed_toy(tmp_path, Adapt("toy:Config.__init__", rename={"older": "typo"}))


@bridged
def test_the_shims_are_in_vllms_compile_cache_key():
    from vllm import envs

    assert envs.compile_factors()["ASCEND_COMPAT_FINGERPRINT"]


@on_pair(plugin="0.14.0rc1", vllm="0.14.1")
def test_a_native_pair_has_nothing_on_its_per_step_path():
    from vllm import SamplingParams

    engine = pair.llm()
    ours = set()

    def watch(frame, event, _):
        code = frame.f_code
        in_library = "ascend_compat/" in code.co_filename and "/verify/" not in code.co_filename
        if event == "call" and (in_library or code.co_name == "shimmed" or "/shims/v" in code.co_filename):
            ours.add(f"{code.co_filename}:{code.co_name}")

    def generate():
        return engine.generate({"prompt_token_ids": [3, 4, 5]}, SamplingParams(max_tokens=4, ignore_eos=True))

    generate()  # the first step still imports modules
    sys.setprofile(watch)
    (output,) = generate()
    sys.setprofile(None)
    assert (len(output.outputs[0].token_ids), ours) == (4, set())


@on_pair(plugin="0.14.0rc1", vllm="0.16.0", shims=False)
def test_importing_after_the_plugin_has_run_says_what_came_too_late():
    import os
    import subprocess

    code = "import vllm_ascend.envs, ascend_compat"
    env = {**os.environ, "ASCEND_COMPAT": ""}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "too late for vllm-ascend 0.14.0rc1 on vLLM 0.16.0: vllm_ascend.envs" in done.stderr
