import json
import shutil

from tests.real import pair
from tests.real.harness import proves


@proves("dory-has-layers-without-rope", plugin="0.30.0rc2", vllm="0.33.0", fails_with="validate_rope")
def test_each_kind_of_attention_keeps_its_own_rope(tmp_path):
    ropes = {"full_attention": {"rope_theta": 7.0}, "sliding_attention": {}}
    config = {"architectures": ["DoryForCausalLM"], "model_type": "dory", "rope_theta": 9.0}
    shutil.copytree(pair.tiny_model(), tmp_path, dirs_exist_ok=True)
    (tmp_path / "config.json").write_text(json.dumps({**config, "rope_parameters": ropes}))
    read = pair.engine_config(model=str(tmp_path)).model_config.hf_config.rope_parameters
    assert {kind: rope["rope_theta"] for kind, rope in read.items()} == {
        "full_attention": 7.0,
        "sliding_attention": 9.0,
    }
