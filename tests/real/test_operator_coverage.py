"""Counts the NPU operators that a plugin names: computed, opaque, or missing from the stand-in.

`pytest -m real -rP tests/real/test_operator_coverage.py` prints the figures.
"""

from tests.real.harness import on_pair

#: What the stand-in lacks on at least one of these releases. A call to one raises the stand-in's error.
MISSING = {
    # These print, or ask about the machine, or map the host's memory.
    "device_print",
    "device_print_tensor",
    "get_npu_view_from_cpu_tensor",
    "get_physical_device_id",
    "is_minimax_sparse_attention_split_kv_available",
    "register_pinned_host_mmap",
    "supports_eccpu_offload",
    "unregister_pinned_host_mmap",
    # torch-npu 2.13.0 holds the schemas of these in pieces, which cannot be read.
    "_npu_flash_attention_unpad_v2",
    "_npu_flash_attention_v3",
    "_npu_paged_attention_splitfuse",
    "_npu_paged_attention_splitfuse_v2",
    # Their results are tokens, positions or counts, for which no valid values are declared.
    "dispatch_gmm_combine_decode",
    "npu_copy_and_expand_eagle_inputs",
    "npu_ngram_spec_decode",
}


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
@on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)
@on_pair(plugin="0.35.0rc1", vllm="0.35.0", shims=False)
def test_an_operator_that_the_plugin_names_can_be_called():
    import importlib.util
    import json
    import re
    from pathlib import Path

    import torch
    from torch_npu import catalogue, opaque
    from torch_npu.ops.registry import works_in_place
    from torch_npu.surface import OPERATORS

    package = Path(importlib.util.find_spec("vllm_ascend").origin).parent
    code = re.sub("#.*", "", "\n".join(file.read_text() for file in package.rglob("*.py")))
    named = {("npu", name) for name in re.findall(r"(?:torch_npu|ops\.npu)\.(_?npu_\w+)", code)}
    named |= set(re.findall(r"(?:ops|torch_npu)\.(atb|_C_ascend)\.(\w+)", code))
    for names in re.findall(r"from fla_npu\.ops\.ascendc import (\([^)]*|.*)", code):
        named |= {("fla_npu", name) for name in re.findall(r"\w+", names)}

    real = json.loads(catalogue._read("torch_npu_schemas.json"))
    chips = json.loads(catalogue._read("vllm_ascend_schemas.json"))
    real["_C_ascend"] = [text for texts in chips.values() for text in texts]
    kinds = {"computed": set(), "opaque": set(), "missing": set()}
    for namespace, name in named:
        texts = [text for text in real.get(namespace, ()) if re.match(rf"{name}[.(]", text)]
        if re.sub(r"^_(.*)_get_max_workspace$", r"\1", name) in OPERATORS[namespace]:
            kinds["computed"].add(name)
        elif namespace == "_C_ascend" and not texts:
            continue  # the plugin invents some of CUDA's names for vLLM's compiler, and no card has them
        elif texts and (
            name in opaque.DECLARED[namespace]
            or (namespace == "npu" and name in catalogue.torch_npu_shapes())
            or any(works_in_place(torch._C.parse_schema(text)) for text in texts)
        ):
            kinds["opaque"].add(name)
        else:
            kinds["missing"].add(name)
    print({kind: len(names) for kind, names in kinds.items()}, sorted(kinds["missing"]))
    assert len(kinds["computed"]) > 40 and len(kinds["opaque"]) > 40
    assert kinds["missing"] <= MISSING
