"""A Llama with another, smaller Llama as its drafter."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has
from ascend_compat.declare.trial import Trial

FEATURE = Feature(
    flag="--speculative-config with the method draft_model",
    in_use=lambda config: config.speculative_config and config.speculative_config.method == "draft_model",
    code=r"draft_proposer|standalone_ar",
    engine={
        "speculative_config": {
            "method": "draft_model",
            "model": "{models}/draft",
            "num_speculative_tokens": 2,
        }
    },
    # On their own vLLM too, the V1 runner cannot capture this drafter in full, and the V2 runner not at all.
    where={
        Has("vllm_ascend.spec_decode.draft_proposer"): {
            "compilation_config": {"cudagraph_mode": "PIECEWISE"}
        },
        Has("vllm_ascend.worker.v2.spec_decode.standalone_ar"): {"enforce_eager": True},
    },
    run=Trial.greedy_with_drafts,
    evidence=[r"vllm_ascend\..*spec_decode\.(llm_base_proposer|standalone_ar)"],
)
