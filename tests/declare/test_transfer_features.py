"""The features that move KV blocks or weights recognise only what `verify` runs for them."""

import pytest

from ascend_compat.command.words import exported
from ascend_compat.doctor.usage import features_of
from ascend_compat.resolve.features import feature_of

OURS = {
    *("kv-transfer-engines", "kv-pool", "other-kv-connectors"),
    *("offloading", "simple-offloading", "weight-offloading", "other-offloading"),
    *("weight-transfer", "other-weight-transfer", "model-loaders", "rfork"),
}


def connector(name, **extra):
    return {"kv_transfer_config": {"kv_connector": name, "kv_connector_extra_config": extra}}


def recognised(arguments, **variables):
    with exported(variables):
        return OURS.intersection(features_of({"architectures": ["LlamaForCausalLM"]}, arguments))


@pytest.mark.parametrize(
    ("arguments", "id"),
    [
        (connector("MooncakeConnectorV1"), "kv-transfer-engines"),
        (connector("MooncakeLayerwiseConnector"), "other-kv-connectors"),
        (
            connector("MultiConnector", connectors=[{"kv_connector": "MooncakeConnectorV1"}]),
            "other-kv-connectors",
        ),
        (connector("AscendStoreConnector", backend="Mooncake"), "kv-pool"),
        (connector("AscendStoreConnector", backend="memcache"), "other-kv-connectors"),
        (connector("AscendStoreConnector", use_layerwise=True), "other-kv-connectors"),
        (connector("OffloadingConnector"), "offloading"),
        (connector("OffloadingConnector", spec_name="TieringOffloadingSpec"), "other-offloading"),
        (connector("SimpleCPUOffloadConnector"), "simple-offloading"),
        ({"kv_offloading_size": 4}, "offloading"),
        ({"kv_offloading_size": 4, "kv_offloading_backend": "lmcache"}, "other-kv-connectors"),
        ({"offload_group_size": 2}, "weight-offloading"),
        ({"cpu_offload_gb": 2}, "other-offloading"),
        ({"weight_transfer_config": {}}, "weight-transfer"),
        ({"weight_transfer_config": {"backend": "npu_ipc"}}, "other-weight-transfer"),
        ({"load_format": "netloader"}, "model-loaders"),
        ({"load_format": "rfork"}, "rfork"),
    ],
)
def test_a_launch_uses_one_of_them(arguments, id):
    assert recognised(arguments) == {id}


def test_a_variable_chooses_the_simple_connector():
    assert recognised({"kv_offloading_size": 4}, VLLM_USE_SIMPLE_KV_OFFLOAD="1") == {"simple-offloading"}


def test_someone_elses_connector_is_none_of_them():
    assert recognised(connector("NixlConnector")) == set()


@pytest.mark.parametrize(
    ("file", "id"),
    [
        ("distributed/kv_transfer/kv_p2p/mooncake_connector.py", "kv-transfer-engines"),
        ("distributed/kv_transfer/kv_p2p/mooncake_layerwise_connector.py", "other-kv-connectors"),
        ("distributed/kv_transfer/kv_pool/ascend_store/pool_worker.py", "kv-pool"),
        ("distributed/kv_transfer/kv_pool/ascend_store/backend/memcache_backend.py", "other-kv-connectors"),
        ("distributed/kv_transfer/kv_pool/kv_offload/native/cpu_npu.py", "offloading"),
        ("kv_offload/npu.py", "offloading"),
        ("distributed/kv_transfer/kv_pool/kv_offload/simple/worker.py", "simple-offloading"),
        ("simple_kv_offload/npu_mem_ops.py", "simple-offloading"),
        ("distributed/kv_transfer/kv_pool/kv_offload/preempt_offload/worker.py", "other-offloading"),
        ("model_executor/offloader/prefetch.py", "weight-offloading"),
        ("distributed/weight_transfer/hccl_engine.py", "weight-transfer"),
        ("distributed/weight_transfer/npu_ipc_engine.py", "other-weight-transfer"),
        ("model_loader/netloader/load.py", "model-loaders"),
        ("model_loader/rfork/session.py", "rfork"),
    ],
)
def test_a_file_of_the_plugin_serves_one_of_them(file, id):
    assert feature_of(f"vllm_ascend/{file}") == id
