"""Where the package lies in a checkout, an sdist or a wheel."""

from __future__ import annotations

from pathlib import Path

from ascend_compat.errors import CompatError

# Top-level folders that may hold an __init__.py but are never the project's package.
NOT_PACKAGES = frozenset(
    {"benchmark", "benchmarks", "build", "csrc", "docs", "examples", "scripts", "test", "tests", "tools"}
)


def find_package(top: Path, package: str, origin: str, project: str | None = None) -> Path:
    """The package's folder in `top`, or `top` itself. Only vLLM has to have the name asked for."""
    if (top / "__init__.py").is_file() and not (top / package / "__init__.py").is_file():
        found = [top]
    else:
        found = [
            init.parent
            for pattern in ("*/__init__.py", "src/*/__init__.py")
            for init in sorted(top.glob(pattern))
            if init.parent.name not in NOT_PACKAGES and init.parent.name.isidentifier()
        ]
    by_name = {folder.name: folder for folder in found}
    if package in by_name:
        return by_name[package]
    others = [folder for folder in found if folder.name != "vllm"]
    if package == "vllm" or not others:
        holds = f" It holds {', '.join(by_name)}." if by_name else ""
        raise CompatError(
            f"{origin} has no package {package} (no {package}/__init__.py).{holds} "
            "Give a release number, a wheel, an sdist, a checkout or the package's own folder."
        )
    named = [folder for folder in others if folder.name == (project or top.name).lower().replace("-", "_")]
    if len(named or others) > 1:
        raise CompatError(
            f"{origin} holds several packages ({', '.join(by_name)}). Give the folder of the one you mean."
        )
    return (named or others)[0]


def project_dir(package_dir: Path) -> Path:
    """The folder with the project's metadata and its .git."""
    return package_dir.parent.parent if package_dir.parent.name == "src" else package_dir.parent
