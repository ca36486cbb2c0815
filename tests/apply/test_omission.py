import importlib

import pytest

from ascend_compat import Omit, ShimError, Supply, UnsupportedError, Wrap

OLD = "vllm_ascend.old"
OMIT = Omit(OLD, "The old runner")


def test_the_module_does_not_run_and_its_names_refuse(toys):
    toys.write(OLD, "raise RuntimeError('ran')")
    toys.shim(OMIT)
    user = toys.load("vllm_ascend.user", "from .old import Runner, helper\nclass Mine(Runner): ...")
    assert issubclass(user.Mine, importlib.import_module(OLD).Runner)
    for use in (user.Mine, user.helper):
        with pytest.raises(UnsupportedError, match="The old runner cannot be used"):
            use()


def test_only_its_own_shim_acts_on_it(toys):
    toys.shim(
        OMIT, Supply(f"{OLD}:warm_up", lambda: "skipped"), other=[Wrap(f"{OLD}:Runner.run", before=print)]
    )
    assert toys.load(OLD, "").warm_up() == "skipped"


def test_after_undo_the_module_is_its_own_again(toys):
    engine = toys.shim(OMIT)
    toys.load(OLD, "x = 1")
    engine.undo()
    assert importlib.import_module(OLD).x == 1


def test_a_module_that_has_run_cannot_be_omitted(toys):
    toys.load(OLD, "")
    with pytest.raises(ShimError, match="imported before the shims"):
        toys.shim(OMIT)


def test_a_package_cannot_be_omitted(toys):
    toys.shim(OMIT)
    with pytest.raises(ShimError, match="it is a package"):
        toys.load(f"{OLD}.inner", "")
