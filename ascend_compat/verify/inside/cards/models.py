"""Writes the tiny models that have experts again, in a form that suits real kernels in half precision."""

from __future__ import annotations

from pathlib import Path

from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.tiny import configs

#: CANN documents 1,024 to 8,192 as the hidden size of MoeDistributeDispatchV2 on an A3 and an A5.
HIDDEN = 1024


def write(folder: str) -> None:
    """The modules that make weights read the width as they are imported, so it is set before that."""
    configs.HIDDEN = HIDDEN
    from ascend_compat.verify.inside.tiny import derived
    from ascend_compat.verify.inside.tiny.__main__ import _write_model
    from ascend_compat.verify.inside.tiny.weights import random_weights

    # Every expert is chosen, or rounding would change the router's close choices, and so the output.
    wide = {"hidden_size": HIDDEN, "num_experts_per_tok": configs.MOE["n_routed_experts"]}
    moe, qwen3_moe = configs.MOE | wide | {"topk_group": configs.MOE["n_group"]}, configs.QWEN3_MOE | wide
    weights = random_weights(moe)
    _write_model(Path(folder, "moe"), moe, weights)
    _write_model(Path(folder, "mtp"), moe | {"num_nextn_predict_layers": 1}, derived.with_mtp(weights))
    _write_model(Path(folder, "qwen3-moe"), qwen3_moe, random_weights(qwen3_moe))


if __name__ == "__main__":
    main(write)
