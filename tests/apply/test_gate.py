import pytest

from ascend_compat import Gate

ASKS = "from vllm_ascend.utils import vllm_version_is\nold = vllm_version_is('v0.15.0')"


@pytest.fixture(autouse=True)
def plugin(toys):
    toys.write("vllm_ascend.utils", "def vllm_version_is(version): return 'unshimmed'")


@pytest.mark.parametrize(("believes", "answer"), [("0.15.0", True), ("0.15.1", False), (None, False)])
def test_a_gate_answers_for_the_whole_plugin(toys, believes, answer):
    toys.shim(Gate(believes))
    assert toys.load("vllm_ascend.a", ASKS).old is answer


def test_one_module_can_take_another_branch_than_those_it_imports(toys):
    toys.shim(
        Gate("0.15.0", within="vllm_ascend.a"), Gate(None), other=[Gate("0.15", within="vllm_ascend.c")]
    )
    toys.write("vllm_ascend.b", ASKS)
    a = toys.load("vllm_ascend.a", "from vllm_ascend import b\n" + ASKS)
    assert (a.old, a.b.old, a.vllm_version_is("0.15.0")) == (True, False, True)
    assert toys.load("vllm_ascend.c", ASKS).vllm_version_is("0.15")


def test_undo_gives_the_plugin_its_own_function_back(toys):
    engine = toys.shim(Gate(None), Gate("0.15.0", within="vllm_ascend.b"))
    toys.load("vllm_ascend.a", ASKS)
    engine.undo()
    assert toys.load("vllm_ascend.b", ASKS).old == "unshimmed"
