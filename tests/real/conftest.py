import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "pair(plugin, vllm): set by the harness; the pair that a test runs on")
    config.addinivalue_line("markers", "proves(shim): set by the harness; the shim that a test proves")


def pytest_collection_modifyitems(config, items):
    """Run the tests of one pair together, so that its server starts once."""
    items.sort(key=lambda item: mark.args if (mark := item.get_closest_marker("pair")) else ())
    for item in items if config.getoption("--strict-proofs") else ():
        item.add_marker(pytest.mark.filterwarnings("error::tests.real.harness.Imitation"))
