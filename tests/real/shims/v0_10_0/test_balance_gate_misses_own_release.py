from tests.real import pair
from tests.real.harness import proves


@proves("balance-gate-misses-own-release", plugin="0.14.0rc1", vllm="0.14.0", fails_with="not the balance")
@proves("balance-gate-misses-own-release", plugin="0.14.0rc1", vllm="0.14.1", fails_with="not the balance")
def test_the_variable_chooses_the_balance_scheduler():
    import os

    os.environ["VLLM_ASCEND_BALANCE_SCHEDULING"] = "1"
    scheduler = pair.engine_config(async_scheduling=False).scheduler_config.get_scheduler_cls()
    assert scheduler.__name__ == "BalanceScheduler", f"{scheduler} is not the balance scheduler"
