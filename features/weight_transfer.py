"""A trainer sends other weights over HCCL, and the running engine answers with them."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from safetensors.torch import load_file
    from vllm_ascend.distributed.weight_transfer.hccl_engine import HCCLWeightTransferEngine

    from ascend_compat.verify.inside.peer import free_port

    llm, trained = trial.llm, trial.models / "adapter" / "float"
    weights = {name: each.to("npu") for name, each in load_file(trained / "model.safetensors").items()}
    address, port = "127.0.0.1", free_port()

    def train() -> None:
        group = HCCLWeightTransferEngine._stateless_init_process_group(address, port, 0, 2, device=0)
        for weight in weights.values():
            group.broadcast(weight, src=0)

    meeting = {"master_address": address, "master_port": port, "rank_offset": 1, "world_size": 2}
    update = {
        "names": list(weights),
        "dtype_names": [str(each.dtype).removeprefix("torch.") for each in weights.values()],
        "shapes": [list(each.shape) for each in weights.values()],
    }
    trainer = ThreadPoolExecutor(1).submit(train)  # not in a `with`, which would wait for it after an error
    llm.init_weight_transfer_engine({"init_info": meeting})
    llm.start_weight_update()
    llm.update_weights({"update_info": update})
    llm.finish_weight_update()
    trainer.result()
    llm.reset_prefix_cache()
    return [{**output, "weights": str(trained)} for output in trial.greedy()]


FEATURE = Feature(
    flag="--weight-transfer-config with the backend hccl or nccl",
    in_use=lambda config: (
        getattr(config, "weight_transfer_config", None)  # vLLM 0.16 added it
        and config.weight_transfer_config.backend in (None, "hccl", "nccl")
    ),
    code=r"weight_transfer/(hccl|packed)",
    model="qwen3",
    engine={"weight_transfer_config": {"backend": "hccl"}},
    # The plugin refuses to update weights that are stored in its NZ format.
    variables={"VLLM_ASCEND_ENABLE_NZ": "0"},
    where={
        Has("vllm_ascend.ascend_config", "weight_nz_mode"): {"additional_config": {"weight_nz_mode": 0}},
        Has("vllm_ascend.patch.platform.patch_weight_transfer_engine", "nccl"): {
            "weight_transfer_config": {"backend": "nccl"}
        },
    },
    pack="new-weights",
    run=run,
    evidence=[r"vllm_ascend\..*hccl_engine:receive_weights"],
)
