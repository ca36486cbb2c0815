from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves("encoder-steps-skip-compiled", plugin="0.14.0rc1", vllm="0.15.0", fails_with="took the compiled path")
def test_only_steps_with_encoder_output_bypass_the_compiled_model():
    from vllm.forward_context import get_forward_context

    runner = pair.worker().model_runner
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context

    runner.model = lambda **_: SimpleNamespace(bypassed=get_forward_context().skip_compiled)

    def bypassed(**model_kwargs):
        with set_ascend_forward_context(None, runner.vllm_config, num_tokens=1):
            return runner._generate_process_reqs_hidden_states(
                1, None, None, None, None, model_kwargs
            ).bypassed

    assert not bypassed()
    assert bypassed(encoder_outputs=["audio"]), "took the compiled path"
