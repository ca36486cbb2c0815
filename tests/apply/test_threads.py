"""The launch beside other threads. Events, not delays, put each thread where the fault needs it."""

import pytest

SLOW_SHIMS = """
import __main__
from ascend_compat import Moved, Shim, Wrap

getattr(__main__, "while_resolving", lambda: None)()
SHIM = Shim(since="0.10.0", actions=[
    Wrap("vllm.toy:f", after=lambda result: result + 100),
    Wrap("other:f", after=lambda result: result + 100),
    Moved("vllm.old", to="vllm.toy"),
])
"""


@pytest.fixture
def site(toy_site):
    toy_site.write("slow_shims.py", SLOW_SHIMS)
    toy_site.declare("slow", "slow = slow_shims")
    toy_site.write("other.py", "def f(): return 1")
    return toy_site


@pytest.mark.parametrize("target", ["vllm.toy", "vllm.old"])
def test_a_target_that_another_thread_imports_while_the_launch_resolves_is_shimmed(site, target):
    code = f"""
        import importlib, threading, ascend_compat
        second = threading.Thread(target=lambda: print(importlib.import_module({target!r}).f()))
        def while_resolving():
            second.start()
            second.join(0.3)  # it would be done by now, were it not made to wait
        import vllm
        second.join()
    """
    assert site.output(code) == "101"


def test_the_launch_waits_for_another_packages_module_that_a_thread_is_running(site):
    site.write(
        "other.py", "import __main__\n__main__.running.set()\n__main__.launched.wait(0.5)\ndef f(): return 1"
    )
    code = """
        import threading, ascend_compat
        running, launched = threading.Event(), threading.Event()
        threading.Thread(target=__import__, args=["other"]).start()
        running.wait()
        import vllm
        launched.set()
        import other
        print(other.f())
    """
    assert site.output(code) == "101"


def test_a_late_launch_from_inside_a_target_is_refused_and_not_lost(site):
    site.write("vllm/toy.py", "import ascend_compat\ndef f(): return 1")
    assert "vllm.toy is still loading" in site.output("import vllm.toy")


def test_status_gives_one_answer_to_many_threads_beside_a_launch(site):
    code = """
        import sys, time, ascend_compat
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-6)
        def while_resolving():
            time.sleep(0.01)
        with ThreadPoolExecutor(9) as pool:
            answers = [pool.submit(lambda: ascend_compat.status().shims) for _ in range(24)]
            import vllm.toy
        print({answer.result() for answer in answers}, vllm.toy.f())
    """
    assert site.output(code) == "{('slow',)} 101"
