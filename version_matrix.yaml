schema: 1
vllm:
  0.10.0: {commits: [], code: ['834-40e11a9b']}
  0.10.1: {commits: [], code: ['875-db3770bb']}
  0.10.1.1: {commits: ['1da94e673'], code: ['876-70845415'], patch_of: 0.10.1}
  0.10.2: {commits: ['26b999c71'], code: ['944-a3edc805']}
  0.11.0: {commits: ['f71952c1c'], code: ['936-c588a275']}
  0.11.1: {commits: ['439368496'], code: ['1032-3e9c6910']}
  0.11.2: {commits: ['275de3417'], code: ['1032-b07820c9'], patch_of: 0.11.1}
  0.12.0: {commits: ['4fd9d6a85'], code: ['1088-879542ba']}
  0.13.0: {commits: ['72506c983'], code: ['1129-4307b30d']}
  0.14.0: {commits: ['b17039bcc'], code: ['1180-97ac7987']}
  0.14.1: {commits: ['d7de043d5'], code: ['1180-5980e4c6'], patch_of: 0.14.0}
  0.15.0: {commits: ['f17644344'], code: ['1237-4f507032']}
  0.15.1: {commits: ['1892993bc'], code: ['1241-eaaa2405'], patch_of: 0.15.0}
  0.16.0: {commits: ['89a77b108'], code: ['1303-af2b869e']}
  0.17.0: {commits: ['b31e9326a'], code: ['1378-32e8b492']}
  0.17.1: {commits: ['95c0f928c'], code: ['1379-566d5ecd'], patch_of: 0.17.0}
  0.18.0: {commits: ['bcf2be961'], code: ['1424-661898fb']}
  0.18.1: {commits: ['a26e8dc7f'], code: ['1424-5f13161e'], patch_of: 0.18.0}
  0.19.0: {commits: ['2a69949bd'], code: ['1468-a555c53f']}
  0.19.1: {commits: ['b1388b1fb'], code: ['1470-87e138d8'], patch_of: 0.19.0}
  0.20.0: {commits: ['b8160878f'], code: ['1615-5677b760']}
  0.20.1: {commits: ['f98b2747f'], code: ['1615-3740149b'], patch_of: 0.20.0}
  0.20.2: {commits: ['bc150f502'], code: ['1615-12b5aa8b'], patch_of: 0.20.0}
  0.21.0: {commits: ['ad7125a43', '9da56fd18'], code: ['1673-6cd63c57']}
  0.22.0: {commits: ['0b3ba88f1'], code: ['1747-82a0cdb2']}
  0.22.1: {commits: ['0decac0d9'], code: ['1752-10d40543'], patch_of: 0.22.0}
  0.23.0: {commits: ['0fc695fc6', '91df0fad4'], code: ['1800-522c0170']}
  0.24.0: {commits: ['ee0da84ab'], code: ['1880-5cd7f7c6']}
  0.25.0: {commits: ['dd10e03f9'], code: ['1961-cdd137db']}
  0.25.1: {commits: ['752a3a504'], code: ['1961-75fd711c'], patch_of: 0.25.0}
  0.26.0: {commits: ['ffd46bfab', 'f2654939e'], code: ['2011-e89aab2a']}
  0.27.0: {commits: ['4bdc8a788'], code: ['2124-17bda4c5']}
  0.27.1: {commits: ['6e448d0ea'], code: ['2124-77eca037'], patch_of: 0.27.0}
  0.28.0: {commits: ['2cf0a6915'], code: ['2202-7274aa47']}
  0.29.0: {commits: ['98dff2a81'], code: ['2276-c3df77c2']}
  0.30.0: {commits: ['ced6857af'], code: ['2435-26af6bf2']}
  0.31.0: {commits: ['db9527a46'], code: ['2525-7eb09921']}
  0.32.0: {commits: ['5df63a720'], code: ['2597-424d8e71']}
  0.33.0: {commits: ['4ba787ec9'], code: ['2945-d5357426']}
  0.34.0: {commits: ['62d4bc3c7'], code: ['3319-f60ca234']}
  0.35.0: {commits: ['4cc0dd4cb'], code: ['3699-6617229c']}
plugins:
  0.10.0rc1: {vllm: 0.10.0, commits: [], code: ['97-50067965']}
  0.10.1rc1: {vllm: 0.10.1.1, commits: ['7e16b4a7c'], code: ['118-8f4146f9']}
  0.10.2rc1: {vllm: 0.10.2, commits: ['048bfd555'], code: ['128-b4209793']}
  0.11.0rc0: {vllm: 0.11.0, commits: ['00ba07102'], code: ['165-a32e54b9']}
  0.11.0rc1: {vllm: 0.11.0, commits: ['c5fe179ce'], code: ['170-2a2c3c65']}
  0.11.0rc2: {vllm: 0.11.0, commits: ['a2e4c3fe7'], code: ['170-f468f07a']}
  0.11.0rc3: {vllm: 0.11.0, commits: ['b6d63bbd5'], code: ['170-197bfc91']}
  0.11.0: {vllm: 0.11.0, commits: ['2f1aed98c'], code: ['170-256790b9']}
  0.12.0rc1: {vllm: 0.12.0, commits: ['42ceaf08a'], code: ['174-aa63cfc5']}
  0.13.0rc1: {vllm: 0.13.0, commits: ['1b5d5abf8'], code: ['196-c1310174']}
  0.13.0rc2: {vllm: 0.13.0, commits: ['fd7c0a9ea'], code: ['220-67573f51']}
  0.13.0rc3: {vllm: 0.13.0, commits: ['bbe9bc0d9'], code: ['244-099b0746']}
  0.13.0: {vllm: 0.13.0, commits: ['6281c1207'], code: ['220-0680a38a']}
  0.14.0rc1: {vllm: 0.14.1, commits: ['52d4acfa5'], code: ['242-a957b17f']}
  0.15.0rc1: {vllm: 0.15.0, commits: ['3d43ed997'], code: ['254-f8ecb20a']}
  0.16.0rc1: {vllm: 0.16.0, commits: ['a78a00e0b'], code: ['265-9831adab']}
  0.17.0rc1: {vllm: 0.17.0, commits: ['e20f0b1a0'], code: ['279-daad8846']}
  0.18.0rc1: {vllm: 0.18.0, commits: ['99e1ea0fe'], code: ['317-787726d1']}
  0.18.0: {vllm: 0.18.0, commits: ['e18643f8a'], code: ['323-d25770fd']}
  0.19.1rc1: {vllm: 0.19.1, commits: ['da421afad'], code: ['344-bec51d66']}
  0.20.2rc1: {vllm: 0.20.2, commits: ['367b8e62d'], code: ['378-94606eea']}
  0.21.0rc1: {vllm: 0.21.0, commits: ['35d600725'], code: ['405-3fb83b87'], pin: '967c5c3bc38891f4465d3f4e99917ed837bb3833'}
  0.22.1rc1: {vllm: 0.22.1, commits: ['5f6faa0cb'], code: ['408-c45b4ac8'], pin: '967c5c3bc38891f4465d3f4e99917ed837bb3833'}
  0.23.0rc1: {vllm: 0.23.0, commits: ['f4a08bddd'], code: ['440-56dc16b6'], pin: 'ee0da84ab9e04ac7610e28580af62c365e898389'}
  0.23.0: {vllm: 0.23.0, commits: ['5cb98caaa'], code: ['442-f1599392'], pin: 'ee0da84ab9e04ac7610e28580af62c365e898389'}
  0.23.0.post1: {vllm: 0.23.0, commits: ['1cdb8c4db'], code: ['442-7cb75229'], pin: 'ee0da84ab9e04ac7610e28580af62c365e898389'}
  0.24.0rc1: {vllm: 0.24.0, commits: ['412cda268'], code: ['446-3fa98753'], pin: '85c09e9885e346ea1612da30ebff5a75f67d2350'}
  0.25.1rc1: {vllm: 0.25.1, commits: ['9bf964cb4'], code: ['442-20ce6381'], pin: 'fe784ff22e630a31fd798f392b01e0a75c18f047'}
  0.26.0rc1: {vllm: 0.26.0, commits: ['f2f74a16c'], code: ['497-edcf3cc6'], pin: 'd02df748bf9efd99022f1a062597dc3cb3808485'}
  0.27.1rc1: {vllm: 0.27.1, commits: ['3b3188623'], code: ['538-538b545d'], pin: 'ba07e4a48fc951300d97eb506217dd530583dea3'}
  0.28.0rc1: {vllm: 0.28.0, commits: ['96df62310'], code: ['609-a55d3af2'], pin: '84030bbe3d74d99bad477a3d2e37a973ccd8865c'}
  0.29.0rc1: {vllm: 0.29.0, commits: ['b3d3bb680'], code: ['643-955c65c5'], pin: '84030bbe3d74d99bad477a3d2e37a973ccd8865c'}
  0.30.0rc1: {vllm: 0.30.0, commits: ['5f828ad63'], code: ['700-5178260f'], pin: 'ced6857afa0ea7b2e3f0846a62e1394e90f15607'}
  0.30.0rc2: {vllm: 0.30.0, commits: ['8fde6d4e3'], code: ['700-5178260f'], pin: 'ced6857afa0ea7b2e3f0846a62e1394e90f15607'}
  0.35.0rc1: {vllm: 0.35.0, commits: ['4ec488863'], code: ['1071-5fbeaa5a'], pin: 'c5e0ae883657bf60ef160c7bbd2f49a244a0fb51'}
pairs: []
