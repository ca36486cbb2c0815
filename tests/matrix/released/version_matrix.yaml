# Described in docs/matrix.md. Commands rewrite this file, and keep no other comments.
# In a pair, only `reason`, `broken` and `status: unsupported` are written by hand.
schema: 1
vllm:
  0.10.0: {commits: [], code: [834-40e11a9b], torch: 2.7.1}
  0.10.1: {commits: [], code: [875-db3770bb], torch: 2.7.1}
  0.10.1.1: {commits: [1da94e673], code: [876-70845415], torch: 2.7.1, patch_of: 0.10.1}
  0.10.2: {commits: [26b999c71], code: [944-a3edc805, 944-a6f14830], torch: 2.8.0}
  0.11.0: {commits: [f71952c1c], code: [936-c588a275], torch: 2.8.0}
  0.11.1: {commits: ['439368496'], code: [1032-3e9c6910], torch: 2.9.0}
  0.11.2: {commits: [275de3417], code: [1032-b07820c9], torch: 2.9.0, patch_of: 0.11.1}
  0.12.0: {commits: [4fd9d6a85], code: [1088-879542ba], torch: 2.9.0}
  0.13.0: {commits: [72506c983], code: [1129-4307b30d], torch: 2.9.0}
  0.14.0: {commits: [b17039bcc], code: [1180-97ac7987], torch: 2.9.1}
  0.14.1: {commits: [d7de043d5], code: [1180-5980e4c6], torch: 2.9.1, patch_of: 0.14.0}
  0.15.0: {commits: [f17644344], code: [1237-4f507032], torch: 2.9.1}
  0.15.1: {commits: [1892993bc], code: [1241-eaaa2405], torch: 2.9.1, patch_of: 0.15.0}
  0.16.0: {commits: [89a77b108], code: [1303-af2b869e], torch: 2.9.1}
  0.17.0: {commits: [b31e9326a], code: [1378-32e8b492], torch: 2.10.0}
  0.17.1: {commits: [95c0f928c], code: [1379-566d5ecd], torch: 2.10.0, patch_of: 0.17.0}
  0.18.0: {commits: [bcf2be961], code: [1424-661898fb], torch: 2.10.0}
  0.18.1: {commits: [a26e8dc7f], code: [1424-5f13161e], torch: 2.10.0, patch_of: 0.18.0}
  0.19.0: {commits: [2a69949bd], code: [1468-a555c53f], torch: 2.10.0}
  0.19.1: {commits: [b1388b1fb], code: [1470-87e138d8], torch: 2.10.0, patch_of: 0.19.0}
  0.20.0: {commits: [b8160878f], code: [1615-5677b760], torch: 2.11.0}
  0.20.1: {commits: [f98b2747f], code: [1615-3740149b, 1615-6f4ff9bb], torch: 2.11.0, patch_of: 0.20.0}
  0.20.2: {commits: [bc150f502], code: [1615-12b5aa8b], torch: 2.11.0, patch_of: 0.20.0}
  0.21.0: {commits: [ad7125a43, 9da56fd18], code: [1673-6cd63c57, 1673-bac59b16], torch: 2.11.0}
  0.22.0: {commits: [0b3ba88f1], code: [1747-82a0cdb2], torch: 2.11.0}
  0.22.1: {commits: [0decac0d9], code: [1752-10d40543], torch: 2.11.0, patch_of: 0.22.0}
  0.23.0: {commits: [0fc695fc6, 91df0fad4], code: [1800-522c0170], torch: 2.11.0}
  0.24.0: {commits: [ee0da84ab], code: [1880-5cd7f7c6], torch: 2.11.0}
  0.25.0: {commits: [dd10e03f9], code: [1961-cdd137db], torch: 2.11.0}
  0.25.1: {commits: [752a3a504], code: [1961-75fd711c], torch: 2.11.0, patch_of: 0.25.0}
  0.26.0: {commits: [ffd46bfab, f2654939e], code: [2011-e89aab2a], torch: 2.11.0}
  0.27.0: {commits: [4bdc8a788], code: [2124-17bda4c5], torch: 2.13.0}
  0.27.1: {commits: [6e448d0ea], code: [2124-77eca037], torch: 2.13.0, patch_of: 0.27.0}
  0.28.0: {commits: [2cf0a6915], code: [2202-7274aa47], torch: 2.13.0}
  0.29.0: {commits: [98dff2a81], code: [2276-c3df77c2], torch: 2.13.0}
  0.30.0: {commits: [ced6857af], code: [2435-26af6bf2], torch: 2.13.0}
  0.31.0: {commits: [db9527a46], code: [2525-7eb09921], torch: 2.13.0}
  0.32.0: {commits: [5df63a720], code: [2597-424d8e71], torch: 2.13.0}
  0.33.0: {commits: [4ba787ec9], code: [2945-d5357426], torch: 2.14.0}
  0.34.0: {commits: [62d4bc3c7], code: [3319-f60ca234], torch: 2.14.0}
  0.35.0: {commits: [4cc0dd4cb], code: [3699-6617229c], torch: 2.14.0}
plugins:
  0.10.0rc1: {vllm: 0.10.0, commits: [], code: [97-50067965], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12'}
  0.10.1rc1: {vllm: 0.10.1.1, commits: [7e16b4a7c], code: [118-8f4146f9], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12'}
  0.10.2rc1: {vllm: 0.10.2, commits: [048bfd555], code: [128-b4209793], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12'}
  0.11.0rc0: {vllm: 0.11.0, commits: [00ba07102], code: [165-a32e54b9], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12'}
  0.11.0rc1: {vllm: 0.11.0, commits: [c5fe179ce], code: [170-2a2c3c65], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC1, python: '>=3.9,<3.12'}
  0.11.0rc2: {vllm: 0.11.0, commits: [a2e4c3fe7], code: [170-f468f07a], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12'}
  0.11.0rc3: {vllm: 0.11.0, commits: [b6d63bbd5], code: [170-197bfc91], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12'}
  0.11.0: {vllm: 0.11.0, commits: [2f1aed98c], code: [170-256790b9], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12'}
  0.12.0rc1: {vllm: 0.12.0, commits: [42ceaf08a], code: [174-aa63cfc5], torch: 2.8.0, torch_npu: 2.8.0, cann: 8.3.RC2, python: '>=3.10,<3.12'}
  0.13.0rc1: {vllm: 0.13.0, commits: [1b5d5abf8], code: [196-c1310174], torch: 2.8.0, torch_npu: 2.8.0, pin: 81786c87748b0177111dfdc07af5351d8389baa1, cann: 8.3.RC2, python: '>=3.10,<3.12'}
  0.13.0rc2: {vllm: 0.13.0, commits: [fd7c0a9ea, a17059a23], code: [220-67573f51], torch: 2.8.0, torch_npu: 2.8.0, cann: 8.5.0, python: '>=3.10,<3.12'}
  0.13.0rc3: {vllm: 0.13.0, commits: [bbe9bc0d9], code: [244-099b0746, 240-8b418c6c], torch: 2.8.0, torch_npu: 2.8.0.post2, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.13.0: {vllm: 0.13.0, commits: [6281c1207], code: [220-0680a38a], torch: 2.8.0, torch_npu: 2.8.0.post2, cann: 8.5.0, python: '>=3.10,<3.12'}
  0.14.0rc1: {vllm: 0.14.1, commits: [52d4acfa5], code: [242-a957b17f], torch: 2.9.0, torch_npu: 2.9.0, pin: d68209402ddab3f54a09bc1f4de9a9495a283b60, cann: 8.5.0, python: '>=3.10,<3.12'}
  0.15.0rc1: {vllm: 0.15.0, commits: [3d43ed997], code: [254-f8ecb20a], torch: 2.9.0, torch_npu: 2.9.0, pin: 83b47f67b1dfad505606070ae4d9f83e50ad4ebd, cann: 8.5.0, python: '>=3.10,<3.12'}
  0.16.0rc1: {vllm: 0.16.0, commits: [a78a00e0b], code: [265-9831adab], torch: 2.9.0, torch_npu: 2.9.0, pin: 4034c3d32e30d01639459edd3ab486f56993876d, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.17.0rc1: {vllm: 0.17.0, commits: [e20f0b1a0], code: [279-daad8846], torch: 2.9.0, torch_npu: 2.9.0, pin: 4034c3d32e30d01639459edd3ab486f56993876d, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.18.0rc1: {vllm: 0.18.0, commits: [99e1ea0fe], code: [317-787726d1], torch: 2.9.0, torch_npu: 2.9.0, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.18.0: {vllm: 0.18.0, commits: [e18643f8a], code: [323-d25770fd], torch: 2.9.0, torch_npu: 2.9.0, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.19.1rc1: {vllm: 0.19.1, commits: [da421afad], code: [344-bec51d66, 341-25752fd7], torch: 2.9.0, torch_npu: 2.9.0, pin: d886c26d4d4fef7d079696beb4ece1cfb4b008a8, cann: 8.5.1, python: '>=3.10,<3.12'}
  0.20.2rc1: {vllm: 0.20.2, commits: [367b8e62d], code: [378-94606eea], torch: 2.10.0, torch_npu: 2.10.0, pin: 39910f2b25aacc09f5e7f166cdf0030b19f8b9e8, cann: 9.0.0, python: '>=3.10,<3.12'}
  0.21.0rc1: {vllm: 0.21.0, commits: [80610e443], code: [400-813ccd6e], torch: 2.10.0, torch_npu: 2.10.0, pin: 9090368b650896bf5fc990c921df7eb4c20355a5, cann: 9.0.0, python: '>=3.10,<3.13'}
  0.22.1rc1: {vllm: 0.22.1, commits: [5f6faa0cb], code: [408-c45b4ac8], torch: 2.10.0, torch_npu: 2.10.0, pin: 967c5c3bc38891f4465d3f4e99917ed837bb3833, cann: 9.0.0, python: '>=3.10,<3.13'}
  0.23.0rc1: {vllm: 0.23.0, commits: [f4a08bddd], code: [440-56dc16b6], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.0.1, python: '>=3.10,<3.13'}
  0.23.0: {vllm: 0.23.0, commits: [5cb98caaa], code: [442-f1599392], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.23.0.post1: {vllm: 0.23.0, commits: [1cdb8c4db], code: [442-7cb75229], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.24.0rc1: {vllm: 0.24.0, commits: [412cda268], code: [446-3fa98753], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: 85c09e9885e346ea1612da30ebff5a75f67d2350, cann: 9.0.1, python: '>=3.10,<3.13'}
  0.25.1rc1: {vllm: 0.25.1, commits: [9bf964cb4], code: [442-20ce6381], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: fe784ff22e630a31fd798f392b01e0a75c18f047, cann: 9.0.1, python: '>=3.10,<3.13'}
  0.26.0rc1: {vllm: 0.26.0, commits: [f2f74a16c], code: [497-edcf3cc6], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: d02df748bf9efd99022f1a062597dc3cb3808485, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.27.1rc1: {vllm: 0.27.1, commits: [3b3188623], code: [538-538b545d], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ba07e4a48fc951300d97eb506217dd530583dea3, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.28.0rc1: {vllm: 0.28.0, commits: [96df62310], code: [609-a55d3af2], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: 84030bbe3d74d99bad477a3d2e37a973ccd8865c, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.29.0rc1: {vllm: 0.29.0, commits: [b3d3bb680], code: [643-955c65c5], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: 84030bbe3d74d99bad477a3d2e37a973ccd8865c, cann: 9.1.0, python: '>=3.10,<3.13'}
  0.30.0rc1: {vllm: 0.30.0, commits: [5f828ad63], code: [700-5178260f], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ced6857afa0ea7b2e3f0846a62e1394e90f15607, cann: 9.2.0, python: '>=3.10,<3.13'}
  0.30.0rc2: {vllm: 0.30.0, commits: [8fde6d4e3], code: [700-5178260f], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ced6857afa0ea7b2e3f0846a62e1394e90f15607, cann: 9.2.0, python: '>=3.10,<3.13'}
  0.35.0rc1: {vllm: 0.35.0, commits: [4ec488863], code: [1071-5fbeaa5a], torch: 2.13.0+cpu, torch_npu: 2.13.0.post1+dev20261216, pin: c5e0ae883657bf60ef160c7bbd2f49a244a0fb51, cann: 9.3.0_20261203200000, python: '>=3.10,<3.13'}
pins:
  6d8246aaffff3ebec84767e373212a7b8da328e2: [0.10.2]
  c60e6137f0bf2034853919b3a9d705d7e06b93cf: [0.10.2]
  9607d5eb449711b349d4c2bee0a9c94afcc7ed14: [0.10.2]
  5aeb9254521023f97aca292b3478aa7ff485ffb2: [0.10.2]
  f225ea7dd98e9f29752e5c032cd4a8ee1d712f16: [0.10.2]
  b1068903fdca26cf6b4a1a51a32c3365ce3ac636: [0.10.2]
  52d0cb845866869d587fc013a7c59e60a86ebcf2: [0.10.2]
  17b4c6685ce62d5652654784d6771a3d38e4273e: [0.10.2]
  17c540a993af88204ad1b78345c8a865cf58ce44: [0.11.0]
  c9461e05a4ed3557cfbf4b15ded1e26761cc39ca: [0.11.0]
  83f478bb19489b41e9d208b47b4bb5a95ac171ac: [0.11.0]
  2918c1b49c88c29783c86f78d2c4221cb9622379: [0.11.0]
  86e178f7c4d8c3b0eaf3c8e3f810a83f63b90e24: []
  ad32e3e19ccf0526cb6744a5fed09a138a5fb2f9: [0.12.0]
  97f2f160fda2805f9149b0e44da76b5d3b1f7c7e: [0.12.0]
  4429d934de3c5cc327b0d7aec8e473aeba38db90: [0.12.0]
  5fbfa8d9ef15948599631baeb91e8220b2ee9bcc: [0.13.0]
  bc0a5a0c089844b17cb93f3294348f411e523586: [0.13.0]
  254f6b986720c92ddf97fbb1a6a6465da8e87e29: [0.13.0]
  81786c87748b0177111dfdc07af5351d8389baa1: [0.13.0]
  5326c89803566a131c928f7fdd2100b75c981a42: [0.13.0]
  45c1ca1ca1ee8fa06df263c8715e8a412ff408d4: [0.13.0]
  7157596103666ee7ccb7008acee8bff8a8ff1731: [0.13.0]
  8be6432bdaf6275664d857b1e5e9bf8ed1ce299e: [0.13.0]
  2f4e6548efec402b913ffddc8726230d9311948d: [0.13.0]
  bde38c11df0ea066a740efe9b77fff5418be45df: [0.13.0]
  11b6af5280d6d6dfb8953af16e67b25f819b3be9: [0.13.0]
  2c24bc6996cb165fce92f780b388a5e39b3f4060: [0.13.0]
  d68209402ddab3f54a09bc1f4de9a9495a283b60: [0.13.0, 0.14.0, 0.14.1]
  dc917cceb877dfd13f98c538c4c96158047d98bd: [0.14.1]
  d7e17aaacd5ed1b4b4be6bcfef3a1b7cbc84fc9a: [0.15.0]
  13397841ab469cecf1ed425c3f52a9ffc38139b5: [0.15.0]
  9562912cead1f11e8540fb91306c5cbda66f0007: [0.15.0]
  83b47f67b1dfad505606070ae4d9f83e50ad4ebd: [0.15.0]
  15d76f74e2fdb12a95ea00f0ca283acf6219a2b7: [0.16.0]
  4034c3d32e30d01639459edd3ab486f56993876d: [0.16.0, 0.17.0]
  4497431df654e46fb1fb5e64bf8611e762ae5d87: [0.17.0]
  8a680463fab3bc9e6760417cd5c0a6aa58283065: [0.17.0]
  8b6325758cce5f9c36d38f2462edbd368b97a07c: [0.17.0, 0.18.0]
  6a9cceb219fcbd6b1eb540ddfdc77ec160f0e209: [0.18.0]
  ed359c497a728f08b5b41456c07a688ccd510fbc: [0.18.0]
  35141a7eeda941a60ad5a4956670c60fd5a77029: [0.18.0]
  14acf429ac08b6d538ca6feb3e06b6d13895804d: []
  29e48707e8144b78dd5d756f793c26a405043f3d: []
  5af684c31912232e5c89484c2e8259e0fac6c55b: [0.19.0]
  6f786f2c506cb07f4566771fdc62e640e2c4a176: [0.19.0, 0.19.1]
  d886c26d4d4fef7d079696beb4ece1cfb4b008a8: [0.19.1]
  4d51588e2381018348f1022dfa3a7698899805b7: []
  c7aa186d67b6f051680831418e957c67f34ba7a2: [0.20.1]
  ce29c26b31d432b1b4bc028c46bb2c3b07a667d8: [0.20.2]
  0d4d334eaa583b9c09aa4eb7538c22db99fd84b3: [0.20.2]
  1ac10f159a09897baada01b14b6a0dd6442aefd6: [0.20.2]
  39910f2b25aacc09f5e7f166cdf0030b19f8b9e8: [0.20.2]
  9090368b650896bf5fc990c921df7eb4c20355a5: [0.20.2, 0.21.0]
  efc347f1b2e635753ae8a594e9714109c200fcd3: [0.21.0]
  967c5c3bc38891f4465d3f4e99917ed837bb3833: [0.21.0, 0.22.1, 0.23.0]
  dc68bd8c4199b00631fe71eb37313f406cc66ac1: [0.23.0]
  a30addc7548a9a8b9b3323a7bc3eb7d7c4895d1c: [0.23.0]
  b9a7cd464c9ae9b1b450f8982b76d7be4de73724: [0.23.0]
  ee0da84ab9e04ac7610e28580af62c365e898389: [0.23.0]
  1f486d96a17303ce8db8e02be39545b2be338446: [0.23.0]
  e5588e49bc2642670116664a7fc4096e27adb179: [0.23.0]
  85c09e9885e346ea1612da30ebff5a75f67d2350: [0.23.0, 0.24.0, 0.25.0]
  54503ecec0f3ac31e5ecfc5f28652e4cc42307b5: [0.25.0, 0.25.1]
  fe784ff22e630a31fd798f392b01e0a75c18f047: [0.25.1]
  d02df748bf9efd99022f1a062597dc3cb3808485: [0.25.1, 0.26.0]
  0351e9aa1fdf1a51329d1906881528dfe61fc88e: [0.26.0]
  58d3918e3ea0a544ffedadad2ba84559e9c51d8f: [0.26.0, 0.27.1]
  cdc4824a21eaa986d4d1fee90a7e6465c9f706e6: [0.27.1]
  ba07e4a48fc951300d97eb506217dd530583dea3: [0.27.1]
  84030bbe3d74d99bad477a3d2e37a973ccd8865c: [0.28.0, 0.29.0]
  ced6857afa0ea7b2e3f0846a62e1394e90f15607: [0.30.0]
  c5e0ae883657bf60ef160c7bbd2f49a244a0fb51: [0.35.0]
pairs:
  - plugin: 0.13.0
    vllm: 0.13.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.13.0
    vllm: 0.14.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading]
    shims: ascend-scheduler-settings@49a87a renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 attention-backends-moved@c08189 data-parallel-index@47089e draft-statistics-per-request@6d7f9b drafts-published-by-runner@21ca99 encoder-attention-moved@95847c expert-mapping-takes-model@19a614 graph-support-enum-moved@84075f hf-modules-helper-deleted@8829db lora-wrapper-per-tower@15f1dd model-length-fitted@091b25 offloading-waits-for-stores@89e87e speculative-logprobs-filtered-late@b6992d v2-buffers-rebuilt@5920f7
  - plugin: 0.14.0rc1
    vllm: 0.14.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.14.0rc1
    vllm: 0.14.1
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.14.0rc1
    vllm: 0.15.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 accepted-tokens-take-schedule@f59631 cross-attention-slots@8d8497 encoder-attention-multimodal-config@c47da9 encoder-steps-skip-compiled@6cba52 graph-padding-table-moved@2deb42 kv-connector-steps-deleted@af7479 loaders-take-prefix@64769a metadata-builder-reexport@b116a0 mla-common-moved@657b94 moe-layers-by-call-order@b8120a moe-without-shared-experts@9864fe v2-sampling-metadata-deleted@7ac8ad worker-told-if-driver@a2ac3d
  - plugin: 0.14.0rc1
    vllm: 0.16.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 accepted-tokens-take-schedule@f59631 cross-attention-slots@8d8497 encoder-attention-multimodal-config@c47da9 encoder-steps-skip-compiled@6cba52 kv-connector-steps-deleted@af7479 loaders-take-prefix@64769a metadata-builder-reexport@b116a0 mla-common-moved@657b94 moe-without-shared-experts@9864fe v2-sampling-metadata-deleted@7ac8ad worker-told-if-driver@a2ac3d attention-layer-moved@e1b734 block-hasher-renamed@f1acb1 compilation-passes-moved@31b157 connector-hit-counter-inlined@2e8c03 dummy-run-counts-loras@a9abc7 graph-padding-method-deleted@8ec52c hunyuan-special-tokens-twice@63075f medusa-keeps-spec-config@d51c18 merge-embeddings-by-position@b9d892 mla-forward-split@ffea18 mla-prepares-own-weights@836333 moe-config-sequence-parallel@eb2db6 moe-layer-index-in-drafts@1ffdd6 rejection-sampling-takes-logits@4e2456 routed-input-transform@2ab026 transfer-result-dataclass@af53a8 workers-reset-encoder-cache@d9ec55
  - plugin: 0.14.0rc1
    vllm: 0.17.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, offloading, some MLA and sparse attention paths, some paths of attention/attention_v1.py, some paths of patch/worker/patch_triton.py, some paths of worker/worker.py, speculative decoding]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 accepted-tokens-take-schedule@f59631 cross-attention-slots@8d8497 encoder-attention-multimodal-config@c47da9 encoder-steps-skip-compiled@6cba52 kv-connector-steps-deleted@af7479 loaders-take-prefix@64769a metadata-builder-reexport@b116a0 mla-common-moved@657b94 moe-without-shared-experts@9864fe v2-sampling-metadata-deleted@7ac8ad worker-told-if-driver@a2ac3d attention-layer-moved@e1b734 block-hasher-renamed@f1acb1 compilation-passes-moved@31b157 connector-hit-counter-inlined@2e8c03 dummy-run-counts-loras@a9abc7 graph-padding-method-deleted@8ec52c hunyuan-special-tokens-twice@63075f medusa-keeps-spec-config@d51c18 mla-forward-split@ffea18 mla-prepares-own-weights@836333 moe-layer-index-in-drafts@1ffdd6 rejection-sampling-takes-logits@4e2456 transfer-result-dataclass@af53a8 workers-reset-encoder-cache@d9ec55 backend-choice-gets-num-heads@5eb6b3 bc-linter-deleted@4f7221 drafter-builders-per-group@b828de encoder-attention-sequence-lengths@863bf1 graph-batch-sizes-deleted@ce9544 moe-runs-in-runner@4fd482 profile-takes-prefix@d9fd76 v2-eagle-became-package@4eede0 warm-up-returns-time@db3da1
  - plugin: 0.15.0rc1
    vllm: 0.15.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.15.0rc1
    vllm: 0.15.1
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-layer-list-renamed@2b4b3e
  - plugin: 0.15.0rc1
    vllm: 0.16.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 block-hasher-renamed@f1acb1 connector-hit-counter-inlined@2e8c03 medusa-keeps-spec-config@d51c18 merge-embeddings-by-position@b9d892 moe-runner-not-yet@d89b3e vision-lengths-per-layer@49b883 workers-reset-encoder-cache@d9ec55
  - plugin: 0.15.0rc1
    vllm: 0.17.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, some MLA and sparse attention paths, some paths of attention/attention_v1.py, some paths of worker/worker.py, speculative decoding]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 block-hasher-renamed@f1acb1 connector-hit-counter-inlined@2e8c03 medusa-keeps-spec-config@d51c18 vision-lengths-per-layer@49b883 workers-reset-encoder-cache@d9ec55 backend-choice-gets-num-heads@5eb6b3 bc-linter-deleted@4f7221 dispatch-takes-mode-sets@b4d837 drafter-builders-per-group@b828de encoder-attention-sequence-lengths@863bf1 encoder-input-limit-deleted@f6c3e7 graph-batch-sizes-deleted@ce9544 moe-activation-enum@a63b28 moe-runner-decides-reduction@380624 profile-takes-prefix@d9fd76 v2-eagle-became-package@4eede0 v2-model-state-split-out@932e9b warm-up-returns-time@db3da1
  - plugin: 0.16.0rc1
    vllm: 0.16.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.16.0rc1
    vllm: 0.17.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, some MLA and sparse attention paths, some paths of attention/attention_v1.py, some paths of worker/worker.py, speculative decoding]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 drafter-builders-per-group@b828de encoder-input-limit-deleted@f6c3e7 graph-batch-sizes-deleted@ce9544 moe-activation-enum@a63b28 moe-runner-decides-reduction@380624 v2-model-state-split-out@932e9b
  - plugin: 0.17.0rc1
    vllm: 0.17.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28
  - plugin: 0.17.0rc1
    vllm: 0.17.1
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28
  - plugin: 0.17.0rc1
    vllm: 0.18.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [some MLA and sparse attention paths, some paths of patch/worker/patch_triton.py, the plugin's schedulers]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28 backend-choice-lost-block-size@296d26 block-size-chosen-late@057c8a blocked-requests-queue@b95cfa compile-range-endpoints@b4b669 cpu-offload-left-cache-config@8cbfa8 drafter-branches-for-0-17@1a702a dummy-run-profiles-lengths@01c573 eagle3-default-layers@8ed6e7 kv-connector-defers-finalize@8c40aa memory-through-accelerator@c3dc09 offload-block-size-per-group@a06dfe pieces-compiled-up-front@bb39fd v2-graph-dispatch-rewritten@932e9b worker-gets-one-pipe-end@8003ee
  - plugin: 0.18.0
    vllm: 0.18.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28
  - plugin: 0.18.0
    vllm: 0.18.1
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28
  - plugin: 0.18.0
    vllm: 0.19.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [quantization, some paths of worker/worker.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 moe-activation-enum@a63b28 batch-invariance-is-a-variable@996f50 block-table-clears-rows@59ef51 draft-config-helper-deleted@abfb84 failed-loads-need-step-sizes@9632a1 gated-delta-nets-merged@8b8de7 grammar-status-renamed@6fdbff inputs-prepared-on-device@6aa2ca kv-cache-left-its-list@09fce5 offloading-takes-flat-caches@0d117a prompt-lengths-tensor@fe481d proposer-forgets-runner@e0de8a rejected-drafts-corrected-later@406a39 tool-parsers-take-tools@be2abc v2-captures-pipeline-stages@932e9b
  - plugin: 0.19.1rc1
    vllm: 0.19.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 afd-dual-batch@b6f263
  - plugin: 0.19.1rc1
    vllm: 0.19.1
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 afd-dual-batch@b6f263
  - plugin: 0.19.1rc1
    vllm: 0.20.2
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading, speculative decoding]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 afd-dual-batch@b6f263 chat-stream-template-options@1f384e gated-norm-activation@a9141d host-lengths-upper-bound@24e5de lora-classes-ordered@3bad21 scheduler-hash-block-size@940f42 shared-moe-merged@058a5e synthetic-acceptance@0aec37 v2-batch-bounds-lengths@932e9b
  - plugin: 0.20.2rc1
    vllm: 0.20.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [the plugin's schedulers]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.20.2rc1
    vllm: 0.20.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [the plugin's schedulers]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.20.2rc1
    vllm: 0.20.2
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.20.2rc1
    vllm: 0.21.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [hybrid models, offloading, speculative decoding]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 deepseek-v4-package-not-yet@1895d7 expert-map-manager-not-yet@f8490e routed-experts-by-request@caad7e split-ba-not-yet@8c22ef v2-sampler-logprob-ids@a083d4
  - plugin: 0.21.0rc1
    vllm: 0.21.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.21.0rc1
    vllm: 0.22.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, hybrid models, some paths of patch/platform/patch_deepseek_v4_tool_call_parser.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 nixl-abort-timeout-deleted@b4b9a6 v2-penalties-lost-draft-count@cb719d
  - plugin: 0.22.1rc1
    vllm: 0.22.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 drop-eagle-block-not-yet@ab6eaa
  - plugin: 0.22.1rc1
    vllm: 0.22.1
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 drop-eagle-block-not-yet@ab6eaa
  - plugin: 0.22.1rc1
    vllm: 0.23.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [some paths of patch/platform/patch_glm_tool_call_streaming.py, some paths of patch/worker/patch_minimax_m2_linear_attn.py, some paths of worker/worker.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 bailing-layer-idx@14ef00 encoder-graph-buffers-merged@5fa1f8 v2-postprocess-renamed@932e9b
  - plugin: 0.22.1rc1
    vllm: 0.24.0
    status: unsupported
    fatal: 'vLLM 0.24.0 turned the class FusedMoE into a function, and every worker of this vllm-ascend starts by subclassing it'
  - plugin: 0.23.0
    vllm: 0.23.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.23.0
    vllm: 0.24.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 computed-blocks-in-two-steps@7b7774 free-blocks-lost-prepend@f6fc76 mamba-kernel-layouts@8dfe73 medusa-told-draft-count@7d33a8 moe-runner-reduces@e167bb schedule-throttles-prefills@663344 scheduler-sets-draft-count@554559 v2-logprobs-of-chosen-tokens@c1faf7 xlite-routed-experts@61acf4
  - plugin: 0.23.0
    vllm: 0.25.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading, some paths of patch/platform/patch_deepseek_v4_tool_call_parser.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 computed-blocks-in-two-steps@7b7774 free-blocks-lost-prepend@f6fc76 mamba-kernel-layouts@8dfe73 medusa-told-draft-count@7d33a8 moe-runner-reduces@e167bb schedule-throttles-prefills@663344 scheduler-sets-draft-count@554559 v2-logprobs-of-chosen-tokens@c1faf7 xlite-routed-experts@61acf4 async-output-cuda-event@7c2525 deepseek-scatters-after-attention@12a55d deepseek-v4-parser-replaced@4aa83d graph-mode-asks-runner@88bc1a memory-info-from-accelerator@d59969 rejection-kernels-renamed@a366b8 runner-asks-fault-tolerance@a5950a v2-input-batch-padding@932e9b weight-transfer-owns-update@822e61
  - plugin: 0.23.0.post1
    vllm: 0.23.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.23.0.post1
    vllm: 0.24.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 computed-blocks-in-two-steps@7b7774 free-blocks-lost-prepend@f6fc76 mamba-kernel-layouts@8dfe73 medusa-told-draft-count@7d33a8 moe-runner-reduces@e167bb schedule-throttles-prefills@663344 scheduler-sets-draft-count@554559 v2-logprobs-of-chosen-tokens@c1faf7 xlite-routed-experts@61acf4
  - plugin: 0.23.0.post1
    vllm: 0.25.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading, some paths of patch/platform/patch_deepseek_v4_tool_call_parser.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 computed-blocks-in-two-steps@7b7774 free-blocks-lost-prepend@f6fc76 mamba-kernel-layouts@8dfe73 medusa-told-draft-count@7d33a8 moe-runner-reduces@e167bb schedule-throttles-prefills@663344 scheduler-sets-draft-count@554559 v2-logprobs-of-chosen-tokens@c1faf7 xlite-routed-experts@61acf4 async-output-cuda-event@7c2525 deepseek-scatters-after-attention@12a55d deepseek-v4-parser-replaced@4aa83d graph-mode-asks-runner@88bc1a memory-info-from-accelerator@d59969 rejection-kernels-renamed@a366b8 runner-asks-fault-tolerance@a5950a v2-input-batch-padding@932e9b weight-transfer-owns-update@822e61
  - plugin: 0.24.0rc1
    vllm: 0.24.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 mamba-kernel-layouts@8dfe73 moe-runner-reduces@e167bb xlite-routed-experts@61acf4
  - plugin: 0.24.0rc1
    vllm: 0.25.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading, some paths of distributed/weight_transfer/hccl_engine.py, some paths of distributed/weight_transfer/npu_ipc_engine.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 mamba-kernel-layouts@8dfe73 moe-runner-reduces@e167bb xlite-routed-experts@61acf4 hunyuan-processor-not-yet@087006 in-flight-tokens-not-yet@52f6c1 qwen-attention-returns-not-yet@f8f83b slot-kernel-blocks-not-yet@cd1441 v2-input-batch-padding@932e9b
  - plugin: 0.25.1rc1
    vllm: 0.25.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 mamba-kernel-layouts@8dfe73
  - plugin: 0.25.1rc1
    vllm: 0.25.1
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 mamba-kernel-layouts@8dfe73
  - plugin: 0.25.1rc1
    vllm: 0.26.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [offloading]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 mamba-kernel-layouts@8dfe73 finish-requests-returns-requests@27c512 free-request-returns-pair@699af2 partial-hits-copy-blocks@1db015 shared-prefix-on-request@1de085 v2-top-scores@dd7f9e
  - plugin: 0.26.0rc1
    vllm: 0.26.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.26.0rc1
    vllm: 0.27.1
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, some paths of worker/model_runner_v1.py]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 function-parameters-public@b01ce2 fused-moe-factory-renamed@7e24a1 groups-told-all2all@516a1c input-batch-replayssm@714166 ipc-trainer-engine@b37979 kimi-projections-fused@c6276d moe-reduction-passed-along@0431d3 mrope-kernel-takes-style@57c0df prefix-stats-on-admission@31683e stale-output-counted@744a8b v2-capture-inputs@932e9b
  - plugin: 0.27.1rc1
    vllm: 0.27.0
    status: bridged
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.27.1rc1
    vllm: 0.27.1
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.27.1rc1
    vllm: 0.28.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: []
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 gumbel-caches-logits@e7e751 kimi-draft-mapper-ahead@06a071 offload-worker-owns-region@b5874a pcp-ops-ahead@e34475
  - plugin: 0.28.0rc1
    vllm: 0.28.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.28.0rc1
    vllm: 0.29.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [Atlas 310P, offloading, some MLA and sparse attention paths, some MoE paths, the plugin's own models]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 block-state-resolver-ahead@2ed7d8 kimi-mla-wrapper-ahead@3aa841 offload-chunks-ahead@06a407 replayssm-trackers-ahead@2da175 storage-block-size-ahead@4195e2 v2-dummy-state-slots-ahead@932e9b xdrope-merge-ahead@ee20bc
  - plugin: 0.29.0rc1
    vllm: 0.29.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.29.0rc1
    vllm: 0.30.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [some paths of worker/model_runner_v1.py, the plugin's own models]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 cpu-lengths-left-metadata@682f66 deepseek-v41-package@01712d gpu-input-batch-alias@070269 grammar-constraint-start@1bc2f5 partial-hash-hits-optional@4c1691 sparse-mla-index-groups@2e686d v2-runner-binds-layers@932e9b yarn-attention-factor@ef2d83
  - plugin: 0.30.0rc2
    vllm: 0.30.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
  - plugin: 0.30.0rc2
    vllm: 0.31.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [expert load balancing]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 allocation-takes-prefill-end@931526 call-hf-processor-returned@d76096 dcp-seq-lens-unconditional@183898 decode-graph-eligible@932e9b dflash-candidate-drafts@3f13f3 dummy-inputs-randomized@7a9f72 eagle-fallback-renamed@b9939e gate-linear-options@163e1d kernel-block-sizes-take-spec@7589dc lora-full-linear@f5ff19 outlines-tracks-eos@458bca routed-experts-became-aux-output@56169c routing-type-ignores-scale@4ecdd6 step3p5-gate-linear@90d2f1 waiting-queues-reorganised@b146d2
  - plugin: 0.30.0rc2
    vllm: 0.32.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [expert load balancing, some paths of patch/worker/patch_step3p5.py, some paths of worker/model_runner_v1.py, Xlite]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 allocation-takes-prefill-end@931526 call-hf-processor-returned@d76096 dcp-seq-lens-unconditional@183898 decode-graph-eligible@932e9b dflash-candidate-drafts@3f13f3 dummy-inputs-randomized@7a9f72 eagle-fallback-renamed@b9939e gate-linear-options@163e1d kernel-block-sizes-take-spec@7589dc lora-full-linear@f5ff19 outlines-tracks-eos@458bca routed-experts-became-aux-output@56169c routing-type-ignores-scale@4ecdd6 step3p5-gate-linear@90d2f1 waiting-queues-reorganised@b146d2 attention-group-maps-blocks@228f7e autoregressive-speculator-split@4ec3f3 connectors-name-loaded-groups@1cafb2 encoder-width-measured@e87ab5 engram-layers-merged@d4c022 external-blocks-skip-zeroing@3afac0 layer-norm-follows-dtype@4ff8f2 pool-bytes-take-config@7d3e33 scheduling-loop-contract@e9ce0d sequence-parallel-pass-removed@300a91 sharded-state-pattern-renamed@b547a0 storage-block-size-removed@3b118e update-config-left-runner@9953c1
  - plugin: 0.30.0rc2
    vllm: 0.33.0
    status: partial
    scenarios: {dense: true, moe: true, sampled: true}
    open: [expert load balancing, offloading, some paths of patch/platform/patch_kv_cache_utils.py, some paths of patch/worker/patch_step3p5.py, some paths of worker/model_runner_v1.py, some paths of worker/worker.py, the plugin's own models]
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951 allocation-takes-prefill-end@931526 call-hf-processor-returned@d76096 dcp-seq-lens-unconditional@183898 decode-graph-eligible@932e9b dflash-candidate-drafts@3f13f3 dummy-inputs-randomized@7a9f72 gate-linear-options@163e1d kernel-block-sizes-take-spec@7589dc lora-full-linear@f5ff19 outlines-tracks-eos@458bca routed-experts-became-aux-output@56169c routing-type-ignores-scale@4ecdd6 step3p5-gate-linear@90d2f1 waiting-queues-reorganised@b146d2 attention-group-maps-blocks@228f7e autoregressive-speculator-split@4ec3f3 connectors-name-loaded-groups@1cafb2 encoder-width-measured@e87ab5 engram-layers-merged@d4c022 external-blocks-skip-zeroing@3afac0 layer-norm-follows-dtype@4ff8f2 scheduling-loop-contract@e9ce0d sequence-parallel-pass-removed@300a91 sharded-state-pattern-renamed@b547a0 storage-block-size-removed@3b118e update-config-left-runner@9953c1 block-hashes-look-ahead@886cbc deepseek-v4-config-from-transformers@c800bf fly-verification@564226 group-keeps-cpu-timeout@ba59eb kv-cache-planning-moved@e07830 medusa-removed@140fee parameters-replaced-in-place@c83b48 step3p5-rope-parameters@83aded top-p-rows-hint@6adf9b
  - plugin: 0.30.0rc2
    vllm: 0.34.0
    status: unsupported
    fatal: 'vLLM deleted the V1 model runner, which this vllm-ascend is built on'
  - plugin: 0.35.0rc1
    vllm: 0.35.0
    status: native
    scenarios: {dense: true, moe: true, sampled: true}
    shims: ascend-scheduler-settings@49a87a eplb-settings@0a5300 renamed-settings@116a92 retired-settings@729f50 torchair-settings@fd9951
