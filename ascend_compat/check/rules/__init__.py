"""One rule a file. Each is `find(upgrade) -> findings`."""

from ascend_compat.check.rules import (
    abstract_methods,
    attributes,
    calls,
    changed_kind,
    imports,
    overrides,
    patches,
    remote_calls,
    results,
    skipped_init,
    unimplemented_methods,
    unreached_overrides,
    vanished_members,
)

RULES = (
    imports.find,
    attributes.find,
    vanished_members.find,
    calls.find,
    overrides.find,
    abstract_methods.find,
    unimplemented_methods.find,
    skipped_init.find,
    patches.find,
    results.find,
    changed_kind.find,
    unreached_overrides.find,
    remote_calls.find,
)
