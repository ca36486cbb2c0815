"""Which torch, transformers and Triton a pair is proved on: the plugin's own, wherever it pins one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from ascend_compat.errors import CompatError

OLDEST_TORCH = Version("2.9.0")  # the stand-in is not written for older ones
UNPINNED_TORCH = Version("2.13.0")


@dataclass(frozen=True)
class Stack:
    torch: str
    transformers: str
    triton_ascend: str | None
    """The release to whose API Triton's interpreter is limited. None if the plugin asks for none."""
    unmet: tuple[str, ...]
    """What the plugin asks of torch, or vLLM of transformers, that this stack does not give."""

    @property
    def torchvision(self) -> str:
        return torchvision_for(Version(self.torch))

    @property
    def packages(self) -> str:
        """The list in requirements/ that goes with this transformers."""
        return f"transformers{min(Version(self.transformers).major, 5)}"

    def __str__(self) -> str:
        triton = (
            f"Triton 3.6, limited to the API of triton-ascend {self.triton_ascend}"
            if self.triton_ascend
            else "no Triton"
        )
        return f"torch {self.torch}, transformers {self.transformers} and {triton}"


def torchvision_for(torch: Version) -> str:
    return f"0.{torch.minor + 15}.{torch.micro}"


def stack_for(plugin: Iterable[str], vllm: Iterable[str]) -> Stack:
    """From the requirements of both. vLLM's own torch pin is for CUDA, and no Ascend install follows it."""
    ours, theirs = parsed(plugin), parsed(vllm)
    torch = str(max(_pin(ours, "torch") or UNPINNED_TORCH, OLDEST_TORCH))
    transformers = str(_pin(ours, "transformers") or _listed_transformers([*ours, *theirs]))
    triton = _pin(ours, "triton-ascend")
    unmet = [each for each in theirs if each.name == "transformers" and transformers not in each.specifier]
    unmet += [each for each in ours if each.name == "torch" and _pin([each], "torch") != Version(torch)]
    return Stack(
        torch,
        transformers,
        str(triton) if triton else None,
        tuple(f"{each.name}{each.specifier}" for each in unmet),
    )


def _pin(requirements: Iterable[Requirement], name: str) -> Version | None:
    wanted = (each for each in requirements if canonicalize_name(each.name) == name)
    pins = (rule.version for each in wanted for rule in each.specifier if rule.operator.startswith("=="))
    return next((Version(Version(pin).base_version) for pin in pins if "*" not in pin), None)


def _listed_transformers(requirements: Iterable[Requirement]) -> Version:
    """The old list's, unless a release asks for a newer one than that."""
    old, new = (_pin(parsed(listed(f"transformers{major}")), "transformers") for major in (4, 5))
    assert old and new
    rules = (rule for each in requirements if each.name == "transformers" for rule in each.specifier)
    return old if all(rule.contains(old) for rule in rules if not rule.operator.startswith("<")) else new


def listed(name: str) -> list[str]:
    text = (Path(__file__).with_name("requirements") / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def parsed(lines: Iterable[str]) -> list[Requirement]:
    """The requirements that apply to this machine."""
    try:
        requirements = [Requirement(line.strip()) for line in lines]
    except InvalidRequirement as error:
        raise CompatError(f"a requirement of this pair cannot be read: {error}") from None
    return [each for each in requirements if not each.marker or each.marker.evaluate({"extra": ""})]
