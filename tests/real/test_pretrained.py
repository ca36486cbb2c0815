"""A real checkpoint, tokenizer and chat template, from Hugging Face. It takes a quarter of an hour."""

import shutil
from pathlib import Path

import pytest

from ascend_compat.verify.environment import environment
from ascend_compat.verify.process import run_job


@pytest.mark.real
def test_a_pretrained_model_served_with_the_default_flags_chats_as_on_the_native_pair(tmp_path):
    job = {"model": "HuggingFaceTB/SmolLM2-135M-Instruct"}
    shutil.copy(Path(__file__).with_name("chat_driver.py"), tmp_path)
    answers = [
        run_job(
            environment("0.35.0rc1", vllm),
            "chat_driver",
            job,
            log=tmp_path / f"{vllm}.log",
            timeout=1500,
            variables={"PYTHONPATH": str(tmp_path), "ASCEND_COMPAT": shims},
        )
        for vllm, shims in (("0.36.0", "1"), ("0.35.0", "0"))
    ]
    print(answers)
    assert answers[0] == answers[1] and "Paris" in answers[0]
