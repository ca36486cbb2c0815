from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts
from tests.real.shims import small_parts as parts


@proves("kv-connector-defers-finalize", plugin="0.17.0rc1", vllm="0.18.0", fails_with="clear_metadata")
def test_the_plugins_runner_executes_a_step():
    assert small_parts.generate(pair.llm()) == small_parts.expected()


@on_pair(plugin="0.17.0rc1", vllm="0.18.0")
def test_saves_are_awaited_and_metadata_is_kept_only_when_asked(tmp_path):
    from vllm.config import KVTransferConfig

    transfer = KVTransferConfig(
        kv_connector="ExampleConnector",
        kv_role="kv_both",
        kv_connector_extra_config={"shared_storage_path": str(tmp_path)},
    )
    with pair.one_rank(pair.engine_config(kv_transfer_config=transfer)) as config:
        from vllm.distributed.kv_transfer import ensure_kv_transfer_initialized, get_kv_transfer_group
        from vllm.forward_context import set_forward_context
        from vllm.v1.core.sched.output import SchedulerOutput
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        ensure_kv_transfer_initialized(config, parts.cache_config())
        connector, step = get_kv_transfer_group(), SchedulerOutput.make_empty()
        step.kv_connector_metadata = connector.build_connector_meta(step)
        for clear in (True, False):
            connected = NPUModelRunner.maybe_get_kv_connector_output(step, clear_metadata=clear)
            with set_forward_context(None, config), parts.calls() as called, connected:
                assert connector.has_connector_metadata()
            assert connector.has_connector_metadata() is not clear
            assert sum(name.endswith(":wait_for_save") for name in called) == 1
