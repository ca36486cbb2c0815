"""A Ray cluster of two nodes that were started beforehand, and know nothing of the shims."""

from __future__ import annotations

import json
import os
import subprocess
import sys

from ascend_compat.verify.inside.network import is_isolated

NODES = ("127.0.0.2", "127.0.0.3")  # vLLM wants an address for each, and Ray replaces 127.0.0.1
ADDRESS = f"{NODES[0]}:6379"


def start_node(ip: str, python: str = sys.executable, **variables: str) -> None:
    """One NPU each, so that two workers need both nodes. The job's end kills Ray with its process group."""
    if not is_isolated():
        raise RuntimeError("the cluster starts only in a network of its own")
    role = (
        ["--head", "--port=6379", "--include-dashboard=false"] if ip == NODES[0] else [f"--address={ADDRESS}"]
    )
    inherited = {name: value for name, value in os.environ.items() if "ASCEND_COMPAT" not in name}
    if os.environ.get("ASCEND_COMPAT") == "0":
        inherited["ASCEND_COMPAT"] = "0"
    options = [f"--node-ip-address={ip}", f"--resources={json.dumps({'NPU': 1})}", "--disable-usage-stats"]
    sizes = ["--num-cpus=1", "--num-gpus=0", f"--object-store-memory={100 << 20}"]
    subprocess.run(
        [python, "-m", "ray.scripts.scripts", "start", *role, *options, *sizes],
        env={**inherited, "VLLM_HOST_IP": ip, **variables},
        stdin=subprocess.DEVNULL,
        check=True,
    )


def join() -> None:
    """Make this process a driver on the first node."""
    os.environ.update(RAY_ADDRESS=ADDRESS, VLLM_HOST_IP=NODES[0])
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Ray then looks up no address of its own


def start() -> None:
    for ip in NODES:
        start_node(ip)
    join()
