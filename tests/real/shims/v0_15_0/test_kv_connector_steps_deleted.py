import sys

from tests.real import pair
from tests.real.harness import proves

CONNECTOR = """
from vllm.distributed.kv_transfer.kv_connector.v1 import KVConnectorBase_V1
calls = []
class Recorder(KVConnectorBase_V1):
    def start_load_kv(self, context): calls.append(("load", self._get_connector_metadata()))
    def save_kv_layer(self, *_): calls.append("layer")
    def wait_for_save(self): calls.append("saved")
    def get_num_new_matched_tokens(self, *_): return 0, False
    def build_connector_meta(self, _): return "plan"
    wait_for_layer_load = update_state_after_alloc = lambda *_: None
"""


@proves(
    "kv-connector-steps-deleted", plugin="0.14.0rc1", vllm="0.15.0", fails_with="maybe_setup_kv_connector"
)
def test_a_kv_connector_is_driven_around_the_forward_pass(tmp_path):
    from vllm import SamplingParams
    from vllm.config import KVTransferConfig

    (tmp_path / "recorder.py").write_text(CONNECTOR)
    sys.path.insert(0, str(tmp_path))
    connector = KVTransferConfig(
        kv_connector="Recorder", kv_connector_module_path="recorder", kv_role="kv_both"
    )
    engine = pair.llm(kv_transfer_config=connector)
    engine.generate({"prompt_token_ids": [3, 4, 5]}, SamplingParams(max_tokens=1))
    assert list(dict.fromkeys(sys.modules["recorder"].calls)) == [("load", "plan"), "layer", "saved"]
