"""Puts the launch's index into the wheel. See ascend_compat/resolve/index.py."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IndexHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":  # a checkout keeps its own
            return
        os.environ["ASCEND_COMPAT"] = "0"
        sys.path.insert(0, self.root)
        from ascend_compat.resolve import catalogue, index, matrix, matrix_file, own_code

        catalogue.load_catalogue()  # a malformed shim stops the build
        listing, file = catalogue.list_files(), Path(self.root, "version_matrix.yaml")
        texts = {
            "shims": index.serialised(listing.sizes, catalogue.index_of(listing)),
            file.stem: index.serialised(matrix.stamp(file), matrix_file.read_document(file)[0]),
            own_code.INDEX: index.serialised(own_code.stamp(), own_code.file_digests({})[1]),
        }
        for name, text in texts.items():
            Path(self._folder.name, f"{name}.json").write_text(text, encoding="utf-8")
        build_data["force_include"][self._folder.name] = f"ascend_compat/{index.FOLDER}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
