"""AFD's dual-batch settings, through the real EngineArgs.create_engine_config().

afd-plugin is on no package index. AFD_PLUGIN_CHECKOUT names a checkout of its tag v0.19.1rc1.
"""

import contextlib
import importlib
import os
import sys

import pytest

from tests.real.harness import on_pair, proves
from tests.real.pair import engine_config

PAIR = {"plugin": "0.19.1rc1", "vllm": "0.19.1"}
STANDARD = "vllm_ascend.worker.worker.NPUWorker"
WORKERS = {
    "attention": "afd_plugin.v1.worker.npu.AFDNPUAttentionWorker",
    "ffn": "afd_plugin.v1.worker.npu.AFDNPUFFNWorker",
}
DEFAULT = "allgather_reducescatter"


def afd_config(role="attention", settings=(), **options):
    return engine_config(
        additional_config={"afd": {"role": role}, "refresh": True, **dict(settings)}, **options
    )


def fields(config):
    parallel = config.parallel_config
    return parallel.enable_dbo, parallel.ubatch_size, parallel.all2all_backend, parallel.worker_cls


@contextlib.contextmanager
def after_the_platform(observe):
    """vLLM sets the splitting operators between the platform's normalisation and the validation."""
    from vllm.config import CompilationConfig

    original = CompilationConfig.set_splitting_ops_for_v1

    def observed(self, **arguments):
        observe(arguments["all2all_backend"])
        original(self, **arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CompilationConfig, "set_splitting_ops_for_v1", observed)
        yield


def check_overlap_survives():
    for role, options, expected in [
        ("attention", {"enable_dbo": True}, (True, 0, DEFAULT)),
        ("ffn", {"ubatch_size": 4}, (False, 4, DEFAULT)),
        ("ffn", {"enable_dbo": True, "all2all_backend": "mori"}, (True, 0, "mori")),
    ]:
        seen = []
        with after_the_platform(seen.append):
            config = afd_config(role, **options)
            assert fields(config) == (*expected, WORKERS[role]), "overlap was lost"
            config.__post_init__()  # as the engine core does after its handshake
            assert fields(config) == (*expected, WORKERS[role])
        assert set(seen) == {"deepep_low_latency"}


@pytest.fixture
def checkout():
    path = os.environ.get("AFD_PLUGIN_CHECKOUT")
    if not path:
        pytest.skip("afd-plugin is on no package index: set AFD_PLUGIN_CHECKOUT to its tag v0.19.1rc1")
    assert os.path.isdir(os.path.join(path, "afd_plugin")), f"{path} has no afd_plugin folder"
    return os.path.abspath(path)


def register_afd(checkout):
    """What vLLM does through afd-plugin's entry point, which hides its own failures."""
    sys.path.insert(0, checkout)
    import afd_plugin
    from vllm.config import VllmConfig
    from vllm.platforms import current_platform

    afd_plugin.register_afd()
    importlib.import_module("afd_plugin.compat.npu").apply_afd_ascend_patches_if_needed()
    for patched in (VllmConfig.__post_init__, current_platform.check_and_update_config):
        assert patched.__module__.startswith("afd_plugin.")


def check_beside_afd_plugin():
    from ascend_compat import UnsupportedError

    check_overlap_survives()
    assert fields(afd_config("ffn")) == (False, 0, "flashinfer_all2allv", WORKERS["ffn"])
    assert fields(afd_config(enable_dbo=True, worker_cls=STANDARD)) == (True, 0, DEFAULT, STANDARD)
    with pytest.raises(UnsupportedError, match="AFD has no worker"):  # ours, so the shim is really on
        afd_config(settings={"xlite_graph_config": {"enabled": True}}, enable_dbo=True)


@proves("afd-dual-batch", **PAIR, fails_with="overlap was lost")
def test_overlap_and_the_real_back_end_survive():
    check_overlap_survives()


@proves("afd-dual-batch", **PAIR, fails_with="overlap was lost")
def test_an_explicit_worker_and_a_deepep_back_end_stay():
    config = afd_config(enable_dbo=True, worker_cls=STANDARD, all2all_backend="deepep_high_throughput")
    assert fields(config) == (True, 0, "deepep_high_throughput", STANDARD), "overlap was lost"


@proves("afd-dual-batch", **PAIR, fails_with="DID NOT RAISE")
def test_other_workers_and_roles_are_refused():
    from ascend_compat import CompatError

    with pytest.raises(CompatError, match=r"AFD has no worker.*XliteWorker"):
        afd_config(settings={"xlite_graph_config": {"enabled": True}}, enable_dbo=True)
    with pytest.raises(CompatError, match=r'"attention" or "ffn".*decoder'):
        afd_config("decoder")
    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(CompatError, match=r"AFD has no worker.*Worker310"),
    ):
        patch.setattr("vllm_ascend.platform.is_310p", lambda: True)
        afd_config(enable_dbo=True)


@on_pair(**PAIR)
def test_an_exception_restores_everything():
    config = afd_config(enable_dbo=True, ubatch_size=2)
    config.parallel_config.worker_cls = "auto"

    def fail(*_):
        raise OSError("part way")

    with after_the_platform(fail), pytest.raises(OSError, match="part way"):
        config.__post_init__()
    assert fields(config) == (True, 2, DEFAULT, "auto")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(OSError, match="part way"):
        patch.setattr("vllm_ascend.platform.refresh_block_size", fail)  # after the platform's resets
        config.__post_init__()
    assert fields(config) == (True, 2, DEFAULT, "auto")


@on_pair(**PAIR)
def test_other_configurations_are_normalised_as_ever():
    assert fields(engine_config(enable_dbo=True)) == (False, 0, "flashinfer_all2allv", STANDARD)
    assert fields(afd_config("ffn")) == (False, 0, "flashinfer_all2allv", WORKERS["ffn"])


@on_pair(**PAIR)
def test_another_platform_is_untouched():
    """vLLM's base platform, under a GPU's device type: the real CUDA one needs a driver."""
    os.environ["VLLM_PLUGINS"] = ""
    import vllm.platforms

    vllm.platforms.current_platform.device_type = "cuda"
    from vllm.config import ParallelConfig, VllmConfig

    afd = {"afd": {"role": "ffn"}}
    assert VllmConfig(additional_config=afd).parallel_config.worker_cls == "auto"
    with pytest.raises(ValueError, match=f"Microbatching.*{DEFAULT} is not"):
        VllmConfig(additional_config=afd, parallel_config=ParallelConfig(enable_dbo=True))


@on_pair(**PAIR)
def test_an_early_failed_import_is_retried():
    sys.modules["vllm_ascend.ascend_config"] = None
    with pytest.raises(ImportError):
        importlib.import_module("vllm_ascend.platform")
    del sys.modules["vllm_ascend.ascend_config"]
    check_overlap_survives()


@on_pair(**PAIR)
def test_afd_plugin_patches_after_the_shim(checkout):
    register_afd(checkout)
    check_beside_afd_plugin()


@on_pair(**PAIR, shims=False)
def test_afd_plugin_patches_before_the_shim(checkout):
    assert "ascend_compat.apply.engine" not in sys.modules
    register_afd(checkout)
    os.environ["ASCEND_COMPAT"] = "1"
    for name in [name for name in sys.modules if name.partition(".")[0] == "ascend_compat"]:
        del sys.modules[name]
    importlib.import_module("ascend_compat")
    check_beside_afd_plugin()
