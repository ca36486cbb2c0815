from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("host-lengths-upper-bound", plugin="0.19.1rc1", vllm="0.20.2", fails_with="None")
def test_the_runners_metadata_bounds_its_lengths():
    engine, bounds = pair.llm(), []
    from vllm_ascend.attention.attention_v1 import AscendAttentionMetadataBuilder as Builder

    build = Builder.build

    def noting(self, common_prefix_len, common_attn_metadata, **options):
        bounds.append(common_attn_metadata.seq_lens_cpu_upper_bound.tolist())
        return build(self, common_prefix_len, common_attn_metadata, **options)

    Builder.build = noting
    parts.generate(engine, (1, 1))
    assert sorted(bounds[0]) == [3, 5]
