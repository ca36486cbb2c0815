import pytest

from ascend_compat import check
from ascend_compat.draft.plan import plan, write
from ascend_compat.draft.upgrade import upgrade_of
from ascend_compat.resolve import catalogue
from ascend_compat.sources import obtain


@pytest.mark.sources
def test_with_no_shims_the_moves_of_a_real_upgrade_come_out_complete(tmp_path, monkeypatch):
    catalogue.load_catalogue()  # so that the empty folder does not become the package of the real shims
    (tmp_path / "shims").mkdir()
    monkeypatch.setattr(catalogue, "data_path", lambda name: tmp_path / name)
    planned = plan(upgrade_of("0.14.0rc1", None, "0.16.0"))
    write(planned, tmp_path)
    by_id = {proposal.id: proposal for proposal in planned.proposals}
    assert by_id["mla-common-moved"].file == "shims/v0_15_0/mla_common_moved.py"
    assert by_id["attention-layer-moved"].file == "shims/v0_16_0/attention_layer_moved.py"
    assert by_id["mla-attention-impl-abstract"].draft

    for proposal in planned.proposals:
        compile(proposal.test_text, proposal.test, "exec")
        if proposal.draft:
            (tmp_path / proposal.file).unlink()
    report = check.run(obtain("0.14.0rc1", "vllm_ascend"), obtain("0.14.1", "vllm"), obtain("0.16.0", "vllm"))
    complete = {proposal.id for proposal in planned.proposals if not proposal.draft}
    assert "compilation-inductor-pass-moved" in complete
    assert complete <= {finding.shim for finding in report.findings}
