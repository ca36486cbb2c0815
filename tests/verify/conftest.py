import pytest

from ascend_compat.sources import Source
from ascend_compat.verify import environment


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A real environment around two empty packages, with no layers to install."""
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "the cache"))
    monkeypatch.setattr(environment, "layers_for", lambda *pair: [])
    monkeypatch.setattr(environment, "schema_layers", lambda *pair: [])

    def build(vllm="1.0"):
        sources = []
        for name, version in (("vllm_ascend", "2.0"), ("vllm", vllm)):
            package = tmp_path / "site" / name
            package.mkdir(parents=True, exist_ok=True)
            (package / "__init__.py").touch()
            sources.append(Source(package, version, f"{name} {version}", (), f"[toy]\n{name} = {name}:f\n"))
        return environment.environment(*sources)

    return build
