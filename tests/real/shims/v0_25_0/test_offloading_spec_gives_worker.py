import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.refusal import unless_refused

CONNECTOR = {
    "kv_connector": "OffloadingConnector",
    "kv_role": "kv_both",
    "kv_connector_extra_config": {
        "num_cpu_blocks": 8,
        "spec_name": "NPUOffloadingSpec",
        "spec_module_path": "vllm_ascend.kv_offload.npu",
    },
}


@proves("offloading-spec-gives-worker", plugin="0.23.0.post1", vllm="0.25.1", fails_with="kv_offload")
def test_the_plugins_spec_is_refused():
    word = "kv-transfer-config.kv-connector-extra-config.spec-name-npuoffloadingspec"
    assert unless_refused(word, pair.llm, kv_transfer_config=CONNECTOR) is None


@on_pair(plugin="0.23.0.post1", vllm="0.23.0")
def test_the_spec_does_not_load_on_the_native_pair():
    with pytest.raises(ImportError, match=r"vllm\.v1\.kv_offload"):
        pair.llm(kv_transfer_config=CONNECTOR)
