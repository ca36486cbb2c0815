"""Parsing a definition only when it is needed gives what parsing the whole file gives."""

import textwrap

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat.check.syntax import nodes, outline
from ascend_compat.check.syntax.reduce import reduce_file
from ascend_compat.sources import obtain


def whole(node):
    """Plain data, with all parsed and without line numbers."""
    if isinstance(node, nodes.Unparsed):
        (parsed,) = outline.parse_definition(node.text).body
        assert (parsed.name, parsed.decorator_names) == (node.name, node.decorator_names)
        if (
            node.text.startswith(" ")
            and not node.is_class
            and (likely := outline.may_store(node)) is not None
        ):
            assert parsed.stores <= likely, node.text
        return whole(parsed)
    if isinstance(node, nodes.Node):
        fields = msgspec.structs.asdict(node).items()
        return type(node), {name: whole(value) for name, value in fields if not name.endswith("line")}
    return [whole(each) for each in node] if isinstance(node, tuple) else node


def assert_same(text):
    assert whole(outline.outline_file(text)) == whole(reduce_file(text))


LINES = [
    "pass",
    'x = """\ndef not_one():\nclass Nor: pass\n"""',
    "x = '\"\"\"'  # '''",
    "y = [\n1,\n]",
    "z = 1 + \\\n2",
    "x = 'a\\\ndef b'",
    "global counter",
    "global \\\n    one, \\\n    two",
    "self.a, (self.b, c) = 1, (2, 3)",
    "(\n    self.d,\n    self.e,\n) = pair",
    "self.h, \\\n    self.i = pair",
    "for self.f in (): pass",
    "self.register_buffer('g', 1)",
    "\n# def comment():\npass",
]
HEADS = [
    "def f(self):",
    "async def g(\n    self,\n):",
    "@a.b(\n    1\n)\n@c\ndef h(cls):",
    "class K(\n    A,\n):",
    "if x:",
]


def nested(inner, indent):
    def block(head, statements):
        body = "\n".join(statements)
        # Lines inside strings and after backslashes keep their place.
        return f"{head}\n" + textwrap.indent(
            body, indent, lambda line: not line.startswith(("def n", "1,", "2"))
        )

    return st.builds(block, st.sampled_from(HEADS), st.lists(inner, min_size=1, max_size=3))


@pytest.mark.parametrize("indent", ["    ", "  ", "\t"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(data=st.data())
def test_any_layout(indent, data):
    statement = st.recursive(st.sampled_from(LINES), lambda inner: nested(inner, indent), max_leaves=8)
    text = "\n".join(data.draw(st.lists(statement, max_size=4))) + data.draw(st.sampled_from(["", "\n"]))
    assert_same(text)


@pytest.mark.sources
@pytest.mark.parametrize("release", ["0.10.0", "0.35.0"])
def test_every_file_of_a_release(release):
    files = list(obtain(release, "vllm").package_dir.rglob("*.py"))
    assert len(files) > 800
    for file in files:
        assert_same(file.read_text(encoding="utf-8-sig"))
