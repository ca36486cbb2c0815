import os
from unittest import mock

from tests.real import pair
from tests.real.harness import proves


@proves("page-cache-released", plugin="0.35.0rc1", vllm="0.36.0", fails_with="stays in the page cache")
def test_the_kernel_is_told_to_drop_the_checkpoint_after_a_load_and_a_reload():
    advise, dropped = os.posix_fadvise, []

    def note(file, offset, length, advice):
        if advice == os.POSIX_FADV_DONTNEED:
            dropped.append(os.readlink(f"/proc/self/fd/{file}"))
        advise(file, offset, length, advice)

    checkpoint = os.path.realpath(f"{pair.tiny_model()}/model.safetensors")
    with mock.patch("os.posix_fadvise", note):
        worker = pair.worker(release_weight_page_cache=True, additional_config={"weight_nz_mode": 0})
        assert dropped == [checkpoint], "the checkpoint stays in the page cache"
        worker.reload_weights()
        assert dropped == [checkpoint] * 2
