import pytest

from tests.real import pair
from tests.real.harness import proves


@proves(
    "loaders-take-prefix",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with="unexpected keyword argument 'prefix'",
)
def test_netloader_falls_back_on_the_files_and_refuses_a_prefix():
    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config(load_format="netloader")) as config:
        from vllm.model_executor.model_loader import get_model

        with pytest.raises(UnsupportedError, match="draft model with netloader"):
            get_model(vllm_config=config, prefix="draft")
        assert type(get_model(vllm_config=config)).__name__ == "LlamaForCausalLM"
