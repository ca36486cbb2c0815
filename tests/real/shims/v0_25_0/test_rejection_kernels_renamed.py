from tests.real.harness import proves


@proves("rejection-kernels-renamed", plugin="0.23.0", vllm="0.25.1", fails_with="_compute_block_stats_kernel")
def test_the_plugin_imports_the_renamed_kernels():
    import vllm.v1.worker.gpu.spec_decode.rejection_sampler_utils as theirs
    import vllm_ascend.ops  # noqa: F401  (the plugin's import cycle resolves only from here)
    import vllm_ascend.worker.v2.spec_decode.rejection_sampler_utils as ours

    assert ours._compute_block_stats_kernel is theirs._compute_local_logits_stats_kernel
    assert ours._compute_global_lse is theirs._compute_global_logsumexp
