import copy

from tests.real.harness import on_pair, proves
from tests.real.shims.settings_parts import FIRST, MIDDLE, NEWEST, OLD_SCRIPT, arguments, configure


@proves("torchair-settings", **FIRST, fails_with="capture sizes")
@proves("torchair-settings", **MIDDLE, fails_with="capture sizes")
@proves("torchair-settings", **NEWEST, fails_with="torchair_graph_config")
def test_torchair_settings_become_acl_graph_settings():
    given = copy.deepcopy(OLD_SCRIPT)
    config, said = configure(arguments(additional_config=given))
    assert config.compilation_config.cudagraph_capture_sizes == [16], "capture sizes"
    assert config.compilation_config.cudagraph_mode.name == "FULL_DECODE_ONLY"
    assert given == OLD_SCRIPT
    (warning,) = said
    assert "compilation_config.cudagraph_capture_sizes=[16]" in warning
    assert "enable_chunked_prefill=True" in warning
    assert "torchair_graph_config.use_cached_graph" in warning.partition("No equivalent")[2]


@on_pair(**FIRST)
@on_pair(**NEWEST)
def test_new_style_settings_win():
    new = {"cudagraph_capture_sizes": [4], "max_num_seqs": 8, "enable_chunked_prefill": False}
    graph = {"cudagraph_mode": "PIECEWISE"}
    config, (warning,) = configure(arguments(additional_config=OLD_SCRIPT, compilation_config=graph, **new))
    assert config.compilation_config.cudagraph_capture_sizes == [4]
    assert config.compilation_config.cudagraph_mode.name == "PIECEWISE"
    assert config.scheduler_config.max_num_seqs == 8
    assert not config.scheduler_config.enable_chunked_prefill
    assert "graph_batch_sizes (by cudagraph_capture_sizes)" in warning

    config, _ = configure(arguments(additional_config=OLD_SCRIPT, enforce_eager=True))
    assert config.compilation_config.cudagraph_mode.name == "NONE"
