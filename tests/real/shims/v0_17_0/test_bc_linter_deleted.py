from tests.real.harness import proves


@proves("bc-linter-deleted", plugin="0.15.0rc1", vllm="0.17.0", fails_with="_bc_linter")
def test_the_recompute_schedulers_output_is_still_a_dataclass():
    from vllm.v1.core.sched.output import SchedulerOutput
    from vllm_ascend.core.recompute_scheduler import RecomputeSchedulerOutput

    assert issubclass(RecomputeSchedulerOutput, SchedulerOutput)
    assert "recomputed_reqs" in RecomputeSchedulerOutput.__dataclass_fields__
