"""For the body of a test under `proves` or `on_pair`: the tiny models, and real vLLM objects around them.

`kind` is "dense" (Llama) or "moe" (DeepSeek-V3), and `options` are vLLM's engine arguments.
"""

import contextlib
import importlib
import os
import sys
import tempfile


def tiny_model(kind="dense"):
    return os.path.join(os.environ["TINY_MODELS"], kind)


def engine_arguments(kind="dense", **options):
    from ascend_compat.verify.feature_plan import ENGINE

    return {**ENGINE, "enforce_eager": True, "model": tiny_model(kind), "dtype": "float32", **options}


def engine_config(kind="dense", **options):
    """A VllmConfig that has been through the plugin's platform."""
    from vllm.engine.arg_utils import EngineArgs

    return EngineArgs(**engine_arguments(kind, **options)).create_engine_config()


def llm(kind="dense", **options):
    """A started engine. With `tensor_parallel_size=2`, `collective_rpc(function)` runs on both workers."""
    os.environ["VLLM_ALLOW_INSECURE_SERIALIZATION"] = "1"  # lets collective_rpc take a function
    from vllm import LLM

    return LLM(**engine_arguments(kind, **options))


def worker(kind="dense", **options):
    """The plugin's worker, in this process, with its model loaded: see `.model_runner` and `.get_model()`."""
    engine = llm(kind, **options)
    (found,) = engine.collective_rpc(lambda worker: worker)
    found.test_engine = engine  # or collecting the engine shuts the worker down
    return found


@contextlib.contextmanager
def one_rank(config=None):
    """Lets layers be built: sets up the plugin's patches and operators, the config and the process groups.

    Yields the config. No model is loaded.
    """
    from vllm.config import set_current_vllm_config
    from vllm.plugins import load_general_plugins

    config = config or engine_config()
    load_general_plugins()
    module, _, name = config.parallel_config.worker_cls.rpartition(".")
    with tempfile.TemporaryDirectory() as folder, set_current_vllm_config(config):
        getattr(importlib.import_module(module), name)(
            vllm_config=config,
            local_rank=0,
            rank=0,
            distributed_init_method=f"file://{folder}/store",
            is_driver_worker=True,
        )._init_worker_distributed_environment()
        kernels = sys.modules.get("vllm_ascend.ops.triton.triton_utils")
        if kernels:  # as the worker does once it has a device
            kernels.init_device_properties_triton()
        yield config
