import pytest

AROUND = """
class Outer:
    one: "Config | None"
    many: dict[str, list[Config]]
    def __init__(self, config: Config):
        self.kept = config
        self.made = Config()
    @property
    def viewed(self) -> Config: ...
def current() -> Optional[Config]: ...
class Base:
    def run(self, given: Config): ...
class RunConfig(Config): ...
"""
OLD = "class Config:\n    size: int\n    def __init__(self): self.kind = 1" + AROUND
NEW = "class Config:\n    sizes: int" + AROUND
HEAD = "from typing import cast\nfrom vllm.core import *\n"


@pytest.mark.parametrize(
    "plugin",
    [
        "def run(c: Config): c.size",
        "def run(c: 'Config | None'): c.size",
        "def run(o: Outer): o.one.size",
        "def run(o: Outer): o.kept.size",
        "def run(o: Outer): o.made.size",
        "def run(o: Outer): o.viewed.size",
        "def run(o: Outer): o.many['a'][0].size",
        "def run(o: Outer): [c.size for _, cs in o.many.items() for i, c in enumerate(cs)]",
        "def run(): current().size",
        "def run(x): cast(Config, x).size",
        "def run(x):\n    if isinstance(x, Config): x.size",
        "def run(x):\n    assert isinstance(x.y, Config)\n    x.y.size",
        "def run(c: Config): getattr(c, 'size')",
        "def run(c: Config): c.size = 3",
        "def run(run_config): run_config.size",
        "class Mine(Config):\n    def run(self): self.size",
        "class Mine(Outer):\n    def run(self): self.kept.size",
        "class Mine(Base):\n    def run(self, given): given.size",
        "def run(self): self.kept.size\nOuter.run = run",
    ],
)
def test_types_are_inferred(breaks, plugin):
    assert breaks(HEAD + plugin, OLD, NEW) == ["attribute-missing Config size"]


@pytest.mark.parametrize(
    "plugin",
    [
        "def run(c): c.size",
        "def run(c: Config): c.never_there",
        "def run(c: Config): hasattr(c, 'size') and c.size",
        "def run(c: Config): getattr(c, 'size', 0)",
        "def run(c: Config):\n    try: c.size\n    except AttributeError: pass",
        "def run(c: Config):\n    c = other()\n    c.size",
        "def run(c: Config): c.mine = 1",
        "class Mine(Config):\n    def __init__(self): self.size = 1\n    def run(self): self.size",
    ],
)
def test_not_breaks(breaks, plugin):
    assert breaks(HEAD + plugin, OLD, NEW) == []


def test_suggests_the_new_name(findings):
    (found,) = findings(HEAD + "class A:\n    def run(self, c: Config): c.size", OLD, NEW)
    assert (found.now, found.site) == ("vllm.core.Config.sizes", "vllm_ascend.use:A.run")


def test_member_that_moved_to_a_subclass(breaks):
    new = NEW + "class Sized(Config):\n    size: int"
    assert breaks(HEAD + "def run(c: Config): c.size", OLD, new) == []


def test_name_that_the_plugin_injects(breaks):
    plugin = HEAD + "Config.extra = 1\ndef run(c: Config): c.extra, c.absent"
    assert breaks(plugin, None, NEW) == ["attribute-missing Config absent"]


def test_container_of_another_type(breaks):
    plugin = "import vllm.core\nvllm.core.TABLE.add(1)"
    assert breaks(plugin, "TABLE: set[int] = {1}", "TABLE = (1,)") == ["behaviour TABLE add"]


@pytest.mark.parametrize(
    ("plugin", "expected"),
    [
        ("class Mine(Layer): ...", ["behaviour Layer"]),
        ("def run(x): isinstance(x, (int, Layer))", ["behaviour Layer"]),
        ("Layer.helper()", ["behaviour Layer helper"]),
        ("Layer()", []),
    ],
)
def test_class_that_became_a_function(breaks, plugin, expected):
    old = "class Layer:\n    def helper(): ..."
    assert breaks("from vllm.core import Layer\n" + plugin, old, "def Layer(): ...") == expected


@pytest.mark.parametrize(
    ("old", "use", "broken"),
    [("def x(self): ...", "a.x()", True), ("x: int", "a.x = 1", True), ("x: int", "a.x", False)],
)
def test_member_that_became_a_property(breaks, old, use, broken):
    new = "class A:\n    @property\n    def x(self): ..."
    found = breaks(f"from vllm.core import A\ndef run(a: A): {use}", f"class A:\n    {old}", new)
    assert found == ["behaviour A x"] * broken


@pytest.mark.parametrize(
    ("plugin", "elsewhere", "expected"),
    [
        ("def run(x): x.padded_sizes", "", ["attribute-missing Table padded_sizes"]),
        ("def run(x): x.padded_sizes", "class Other:\n    padded_sizes: list", []),
        ("def run(x): x.padded_sizes\ndef make(x): x.padded_sizes = []", "", []),
        ("def run(x): hasattr(x, 'padded_sizes') and x.padded_sizes", "", []),
        (
            "def run(u: User): u.pad()",
            "class User:\n    def pad(self): self.t.padded_sizes",
            ["behaviour User pad"],
        ),
    ],
)
def test_member_that_no_class_has_any_more(breaks, plugin, elsewhere, expected):
    old = f"class Table:\n    padded_sizes: list\n{elsewhere}"
    assert breaks(HEAD + plugin, old, f"class Table: ...\n{elsewhere}") == expected


@pytest.mark.parametrize(("helper", "broken"), [("...", True), ("if not hasattr(a, 'x'): a.x = []", False)])
def test_a_member_that_the_plugin_adds_where_it_is_missing(breaks, helper, broken):
    plugin = (
        f"from vllm.core import A\ndef ensure(a):\n    {helper}\ndef use(a: A):\n    ensure(a)\n    a.x.pop()"
    )
    assert breaks(plugin, "class A: x = []", "class A: ...") == ["attribute-missing A x"] * broken


@pytest.mark.parametrize(
    ("body", "broken"),
    [
        ("def run(self):\n        if self.kind:\n            self.kind = 0", True),
        ("kind: int\n    def run(self):\n        self.kind = self.kind + 1", True),
        ("def run(self):\n        self.kind = 0\n        return self.kind", False),
        ("kind = 0\n    def run(self):\n        self.kind = self.kind + 1", False),
        ("def start(self): self.kind = 0\n    def run(self):\n        self.kind = self.kind + 1", False),
    ],
)
def test_an_assignment_after_the_read_does_not_provide_the_member(breaks, body, broken):
    plugin = f"{HEAD}class Mine(Config):\n    {body}\nclass Heir(Mine): ...\n"
    assert breaks(plugin, OLD, NEW) == ["attribute-missing Config kind"] * broken


def test_a_finding_names_the_feature_whose_code_it_lies_in(findings):
    use = HEAD + "def run(c: Config): c.size\n"
    found = findings(f"{use}#> lora/layers.py\n{use}", OLD, NEW)
    assert {each.file: each.features for each in found} == {
        "vllm_ascend/use.py": [],
        "vllm_ascend/lora/layers.py": ["lora"],
    }
