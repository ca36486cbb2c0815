from tests.real.harness import replay_proves

test_dense = replay_proves(
    "v2-rejection-samplers-merged", "26437c1fe9", fails_with="probabilistic_rejection_sampler_utils"
)
