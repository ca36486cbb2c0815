"""Trees with links, and a damaged store."""

from ascend_compat import check

OLD = "#> sub/__init__.py\n#> sub/a.py\ndef f(x): ..."


def symbols(*sources):
    return [finding.symbol for finding in check.run(*sources, shims=False).findings]


def test_a_linked_subpackage_is_read_on_both_sides_and_a_loop_ends(sources, tmp_path):
    plugin, old, new = sources("#> sub/use.py\nfrom vllm.sub.a import f\nf(1)", OLD, OLD.replace("(x)", "()"))
    for number, source in enumerate((plugin, new)):
        real = (source.package_dir / "sub").rename(tmp_path / f"elsewhere{number}")
        (source.package_dir / "sub").symlink_to(real)
        (real / "loop").symlink_to(source.package_dir)
    assert symbols(plugin, old, new) == ["vllm.sub.a.f"]


def test_a_damaged_store_is_computed_again(sources, cache):
    trees = sources("from vllm.sub.a import f", OLD, "")
    expected = symbols(*trees)
    stored = [file for file in cache.rglob("*") if file.is_file()]
    for file in stored:
        file.write_bytes(file.read_bytes()[:-9] + b"\xff" * 9)
    assert stored and expected and symbols(*trees) == expected
