"""`new --from-log` on the real failure of the README's demo."""

import pytest

from ascend_compat import cli


@pytest.mark.sources
def test_an_error_that_a_shim_covers_names_the_shim_and_not_the_arguments(tmp_path, capsys):
    (log := tmp_path / "log").write_text(
        "TypeError: InputBatch.make_dummy() got an unexpected keyword argument 'is_prefill'\n"
    )
    words = ["new", "--plugin=0.35.0rc1", "--new=0.36.0", f"--from-log={log}", f"--output={tmp_path / 'out'}"]
    assert cli.main(words) == 2
    assert "the shim dummy-prefill-not-yet already covers" in capsys.readouterr().err
