"""The harness reports what happened in the pair, and its helpers give real objects."""

import pytest

from tests.real import pair
from tests.real.harness import Imitation, on_pair, proves

NATIVE = {"plugin": "0.14.0rc1", "vllm": "0.14.1"}


@on_pair(**NATIVE)
def test_a_body_starts_with_torch_and_without_vllm(tmp_path):
    import sys

    assert "torch_npu" in sys.modules and "vllm" not in sys.modules
    assert tmp_path.is_dir()


@on_pair(**NATIVE)
def test_layers_built_on_one_rank_are_the_plugins():
    with pair.one_rank():
        from vllm.model_executor.layers.linear import RowParallelLinear

        assert type(RowParallelLinear(8, 8)).__module__.startswith("vllm_ascend.")


@on_pair(**NATIVE, shims=False)
def test_the_worker_has_its_model():
    assert type(pair.worker("moe").get_model()).__name__.endswith("DeepseekV3ForCausalLM")


def fails():
    assert len("ab") == 3


def crashes():
    import os

    os._exit(0)


@pytest.mark.real
@pytest.mark.parametrize(("body", "message"), [(fails, "assert 2 == 3"), (crashes, "ended with status 0")])
def test_a_body_that_does_not_finish_fails_the_test(body, message):
    with pytest.raises(pytest.fail.Exception, match=message):
        on_pair(**NATIVE)(body)()


def imitates():
    from vllm.attention.layer import Attention

    assert Attention.__name__ == "Attention"


@pytest.mark.real
def test_a_proof_that_does_the_plugins_part_itself_passes_with_a_warning():
    with pytest.warns(Imitation, match="the test's own line breaks"):
        proves("attention-layer-moved", plugin="0.14.0rc1", vllm="0.16.0", fails_with="No module")(imitates)()
