"""The stand-in is the chip that it is told to be, and is as strict as that chip."""

import subprocess

import pytest

from ascend_compat.verify.environment import environment
from tests.real.harness import on_pair

standin = on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)

REPORT = """
import importlib.util, torch
from vllm_ascend import utils
utils.check_ascend_device_type()
print(utils.get_ascend_device_type().name, torch.npu.device_count(), bool(importlib.util.find_spec("triton")))
"""


def on_chip(plugin, vllm, chip, code):
    env = environment(plugin, vllm, chip=chip)
    command = [env.python, "-c", code]
    return subprocess.run(command, env=env.variables, cwd=env.folder, capture_output=True, text=True)


@pytest.mark.real
@pytest.mark.parametrize(
    ("plugin", "vllm", "chip", "expected"),
    [("0.12.0rc1", "0.12.0", "A3", "_910_93 16 False"), ("0.30.0rc2", "0.30.0", "310P", "_310P 8 False")],
)
def test_the_plugin_finds_the_chip_that_it_was_built_for(plugin, vllm, chip, expected):
    done = on_chip(plugin, vllm, chip, REPORT)
    assert done.stdout.splitlines()[-1:] == [expected], done.stderr


@pytest.mark.real
def test_a_chip_that_a_release_has_no_code_for_is_not_played():
    error = on_chip("0.11.0", "0.11.0", "A5", "import torch_npu").stderr
    assert "StandInNotImplementedError" in error and "an A5 with this release" in error


@standin
def test_attention_spreads_nan_but_a_row_that_sees_nothing_gives_zeros():
    import torch
    import torch_npu

    def attend(query, key):
        return torch_npu.npu_fused_infer_attention_score(
            query,
            key,
            torch.ones_like(key),
            input_layout="TND",
            sparse_mode=3,
            atten_mask=torch.ones(2048, 2048, dtype=torch.bool).triu(1),
            actual_seq_lengths=[len(query)],
            actual_seq_lengths_kv=[len(key)],
        )[0][:, 0, 0]

    query, key = torch.ones(2, 3, 1, 4)
    assert attend(query, key[:2]).tolist() == [0, 1, 1]
    key[1] = torch.nan
    assert attend(query, key).isnan().tolist() == [False, True, True]


@standin
def test_operators_refuse_mixed_types():
    import torch
    import torch_npu

    half, other = torch.ones(2, 1, 4).half(), torch.ones(2, 1, 4).bfloat16()
    lengths = {"input_layout": "TND", "actual_seq_lengths": [2], "actual_seq_lengths_kv": [2]}
    attend = torch_npu.npu_fused_infer_attention_score
    assert attend(half, half, half, **lengths)[0].dtype == torch.float16
    for call in [
        lambda: attend(other, half, half, **lengths),
        lambda: attend(half, half, other, **lengths),
        lambda: attend(half.float(), half, half, **lengths),
        lambda: attend(half, half, half, query_rope=half, key_rope=other, **lengths),
        lambda: torch_npu.npu_add_rms_norm(half, other, half[0, 0]),
        lambda: torch_npu.npu_apply_rotary_pos_emb(half, half, other, other),
    ]:
        with pytest.raises(RuntimeError, match=r"of (one|the same) type"):
            call()


@standin
def test_a_triton_kernel_cannot_use_float64_or_the_high_half_of_a_uint64_product():
    import torch
    import triton
    import triton.language as tl

    globals()["tl"] = tl  # the interpreter looks for the language among a kernel's globals

    @triton.jit
    def square(pointer, TYPE: tl.constexpr, HIGH: tl.constexpr):
        value = tl.load(pointer).to(TYPE)
        tl.store(pointer, (tl.umulhi(value, value) if HIGH else value * value).to(tl.int64))

    number = torch.tensor([3])
    square[(1,)](number, tl.uint64, False)
    assert number.item() == 9
    for arguments, message in [((tl.float64, False), "float64"), ((tl.uint64, True), "umulhi of uint64")]:
        with pytest.raises(Exception, match=f"triton-ascend cannot compile.*{message}"):
            square[(1,)](number, *arguments)
