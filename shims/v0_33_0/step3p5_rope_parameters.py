"""Step 3.5's attention takes its RoPE settings ready-made. The plugin's decoder layer passes the parts."""

from ascend_compat import Has, Lacks, Model, Refuse, Shim

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.model_executor.models.step3p5", "GateLinear("),
        Lacks("vllm.model_executor.models.step3p5:Step3p5Attention.__init__", "yarn_only_types"),
    ],
    actions=[Refuse("vllm.model_executor.models.step3p5:Step3p5Attention.__init__", "Step 3.5")],
    broken=[Model("Step 3.5", "Step3p[57]")],
)
