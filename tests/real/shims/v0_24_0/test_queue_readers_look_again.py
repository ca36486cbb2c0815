from tests.real import pair
from tests.real.harness import proves


@proves("queue-readers-look-again", plugin="0.23.0", vllm="0.24.0", fails_with="it would wait for ever")
def test_an_idle_reader_of_shared_memory_looks_again():
    pair.engine_config()
    from vllm.distributed.device_communicators.shm_broadcast import MessageQueue

    wait = MessageQueue.ReadTimeoutWithWarnings(timeout=None, should_warn=False).timeout_ms()
    assert wait is not None, "it would wait for ever"
