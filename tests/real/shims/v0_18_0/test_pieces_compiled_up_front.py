from tests.real import pair
from tests.real.harness import proves


@proves("pieces-compiled-up-front", plugin="0.17.0rc1", vllm="0.18.0", fails_with="doesn't match mode")
def test_a_piece_is_compiled_from_inputs_of_the_tracing_mode():
    import torch
    from torch._guards import TracingContext, tracing
    from torch._subclasses import FakeTensorMode
    from torch.fx.experimental.symbolic_shapes import ShapeEnv

    pair.engine_config(additional_config={"ascend_compilation_config": {"enable_npugraph_ex": False}})
    from vllm_ascend.compilation import compiler_interface as plugins

    graph = torch.fx.symbolic_trace(lambda x: (x + 1,))
    example = FakeTensorMode().from_tensor(torch.zeros(2))
    passes = {plugins.COMPILATION_PASS_KEY: lambda g: g}
    with tracing(TracingContext(FakeTensorMode(shape_env=ShapeEnv()))):
        compiled, _ = plugins.AscendCompiler().compile(graph, [example], passes, None)
    assert compiled(torch.ones(2))[0].tolist() == [2, 2]
