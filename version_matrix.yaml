# Described in docs/matrix.md. Commands rewrite this file, and keep no other comments.
# A pair may have a `reason` and a list of what is `broken`. What was run on it is in results/.
schema: 2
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
  0.36.0: {commits: [770a0d5ea], code: [3999-6c93ceef], torch: 2.14.0}
plugins:
  0.10.0rc1: {vllm: 0.10.0, commits: [], code: [97-50067965], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12', sketch: __Rp_qlEe____Q_Q_T__hE_OlG_I_Qv_U_h_Gv_lTgz__zj___p__v___n__U_r_o___iP_w__st____l_pL__di_m_nE_wqYR_o_D_YB_J__UkLf_EY__I__P_mV__D}
  0.10.1rc1: {vllm: 0.10.1.1, commits: [7e16b4a7c], code: [118-8f4146f9], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12', sketch: L__eI_lven_cYJ_Q_TU__E___T___QsMc___FYElT__HnKj___pGDv_H_C__O_a_X_q_wP_E_JXHO__Hl_pZ__V__p_nEzwqTk_oZDEYBF_____L_J___SwVgP_dV__N}
  0.10.2rc1: {vllm: 0.10.2, commits: [048bfd555], code: [128-b4209793], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12', sketch: LQ_K____R_Pt_JgQzfI_DE__dD___QsfFPl_OcJ_A_____j_g_qp_v_a_C_IO_elN_q_yP_O_J_tO___pipwg_V_lbknH_wqT_BoZDEY_Dzz___j__E____R_zUdB_WN}
  0.11.0rc0: {vllm: 0.11.0, commits: [00ba07102], code: [165-a32e54b9], torch: 2.7.1, torch_npu: 2.7.1.dev20250724, cann: 8.2.RC1, python: '>=3.9,<3.12', sketch: PF___Y_lea_D_J_QVnRF_AoyGQiXWvsnGil__cHA_W_b_NjD_Bws_vIY_C_IOGelN_qU_PDEZ__tOnD_l__Lg_E__NknE_wqTy_oiDclLrNJp__mMWmJMDadezVdqVTN}
  0.11.0rc1: {vllm: 0.11.0, commits: [c5fe179ce], code: [170-2a2c3c65], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC1, python: '>=3.9,<3.12', sketch: FF_u_YeFVRbg_j_uVEOzsiqI_TSeWlp_VYi__cHnC__B_cqe_u_D_chh_R_bggGOM_k__Pu_ZH_tOdANlBJfwASuON_nEswqsydo_mCY_r___D_b__mv_b__YPOdV_bN}
  0.11.0rc2: {vllm: 0.11.0, commits: [a2e4c3fe7], code: [170-f468f07a], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12', sketch: FF_u_Ye_VRbg_jHuVEOzsEqI_TSeW_p_VYX__cHXC__B_cleZu___vhh_R_IggGOM_k__Pn_ZH_POdANlBJfwASuON_nEswqsydo_mCY_r___D_b__m__b__YPOdV_bN}
  0.11.0rc3: {vllm: 0.11.0, commits: [b6d63bbd5], code: [170-197bfc91], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12', sketch: FFKu_Yl_VRbZ_j_uVEOzsEoITTSeW_p_VYi__cHXC__B_cle_u_k_vhh_R_KgLGOM_kk_Pn_ZH_POdANlBJfwA_uON_vEswqrydo_mCY_r__vD_b__m__b__YPOdVZbN}
  0.11.0: {vllm: 0.11.0, commits: [2f1aed98c], code: [170-256790b9], torch: 2.7.1, torch_npu: 2.7.1, cann: 8.3.RC2, python: '>=3.9,<3.12', sketch: FF_uGYl_VRbZ_o_uVEOzsEoI__SeW_p_VYi_WcHXC__B_clA_u___vhhAR_KOieOM_kk_Pn_ZH_POdANlB_wwA_uON_vELwqrydo_mCY_r__vDYb__m_xb__rPOdxZbN}
  0.12.0rc1: {vllm: 0.12.0, commits: [42ceaf08a], code: [174-aa63cfc5], torch: 2.8.0, torch_npu: 2.8.0, cann: 8.3.RC2, python: '>=3.10,<3.12', sketch: QuUHbzjYZtpI___BMEOz_wc___jgWtsLyFy___IK_xJLH_dTyZ_jDvXzq__bJIAw___O_ly_f_LtOin_MLwwaNECXrbcEsLcTsgMaMjzzTY__DfzV_d_Mh_OpPCM_IbN}
  0.13.0rc1: {vllm: 0.13.0, commits: [1b5d5abf8], code: [196-c1310174], torch: 2.8.0, torch_npu: 2.8.0, pin: 81786c87748b0177111dfdc07af5351d8389baa1, cann: 8.3.RC2, python: '>=3.10,<3.12', sketch: Q__x_aB_D_pIG_vBSEOzFwcCGVj_Whs_yFOGmmHA__yLM__nNZ_j_vXL_LcidLqH__fGhw__khIBOPurvFetaNEW_SbLEsWKTsgA_ujzoTp_Haks__meMhiO_P_zhWbN}
  0.13.0rc2: {vllm: 0.13.0, commits: [fd7c0a9ea, a17059a23], code: [220-67573f51], torch: 2.8.0, torch_npu: 2.8.0, cann: 8.5.0, python: '>=3.10,<3.12', sketch: H_Ji_YQjDbpIW_Ex_EpjqwtHy__DWtsbyupGNmCMi__VWE_nNZ_tUvSL_n_bahqXQEpTOw_OfhItOPPtvLewaNAiczuLEso_Rug_saPzW_Ye_kNz__seMeiOaP_MK_bN}
  0.13.0rc3: {vllm: 0.13.0, commits: [bbe9bc0d9], code: [244-099b0746, 240-8b418c6c], torch: 2.8.0, torch_npu: 2.8.0.post2, cann: 8.5.1, python: '>=3.10,<3.12', sketch: Hnoi_YBjrRpIWR_x_EndWwtgyl_pWts_yVOGJmCWS_XjWE_nNZoW_USL_nTSahnXQbphOw_OahTtOPPtvLewaNAi_kuAEue_Zfh__hPz_LYeBkNz_pZeMQiOaP_jKPbN}
  0.13.0: {vllm: 0.13.0, commits: [6281c1207], code: [220-0680a38a], torch: 2.8.0, torch_npu: 2.8.0.post2, cann: 8.5.0, python: '>=3.10,<3.12', sketch: HqHi_YQjDbpIW__x_Epdqwt_yl_DWtsbyuOGNtCMO__VWE_nNZoW_USL_n_SahNXVEphOw_OfhItOKPtvLewaNAiczuLEsl_Rug__aPzz_Ye_kNz__ZeMeiOaPyMK_bN}
  0.14.0rc1: {vllm: 0.14.1, commits: [52d4acfa5], code: [242-a957b17f], torch: 2.9.0, torch_npu: 2.9.0, pin: d68209402ddab3f54a09bc1f4de9a9495a283b60, cann: 8.5.0, python: '>=3.10,<3.12', sketch: HiHJmEBogTXIWGSQQJO_WW_c_R_DWts_tvjOmmBywaT__PkDNnSj_UILBgt_aUF_vztTNB_lBhugUg_qkUVW_P_wKzubEGD_iwQ_huP_ZuHX_ZNiCDdDHeiOaCrzoqbb}
  0.15.0rc1: {vllm: 0.15.0, commits: [3d43ed997], code: [254-f8ecb20a], torch: 2.9.0, torch_npu: 2.9.0, pin: 83b47f67b1dfad505606070ae4d9f83e50ad4ebd, cann: 8.5.0, python: '>=3.10,<3.12', sketch: __kJzZBoy_XqWNSQGojVWW_ZU_DXTtsdNihO_xXyFaQKzm_Q_k_jpUHLPmf_aUN_l_BjyLGx_mEDscZzTUVaT_qCKlubEGDrbkQLxuIXodHx__uap_wiHAo_TYozoqAu}
  0.16.0rc1: {vllm: 0.16.0, commits: [a78a00e0b], code: [265-9831adab], torch: 2.9.0, torch_npu: 2.9.0, pin: 4034c3d32e30d01639459edd3ab486f56993876d, cann: 8.5.1, python: '>=3.10,<3.12', sketch: H_kJzZBoyMXqWsaQMxjVpWiRF_DZota_LvhOuhEyFaoKzdpQOk_ieU_L_b_caVb_ldBjyD_u_mRgCcZcTRnagr_CKwubEGDQbkQLNuPqoHHdqzhKpHwiHHoiT_UYoqAu}
  0.17.0rc1: {vllm: 0.17.0, commits: [e20f0b1a0], code: [279-daad8846], torch: 2.9.0, torch_npu: 2.9.0, pin: 4034c3d32e30d01639459edd3ab486f56993876d, cann: 8.5.1, python: '>=3.10,<3.12', sketch: _ukJGJBowMaqWNaQiMjVpWi_FNLZote_mvhOlhEyn_oKHdpQTk__eUTLZbIclBbHbdBjlDYd_mRnCLZxTRK_Er_CK__bKND_bkQ_Num__dHSqzhKCHxiHeo_ySUzoqAM}
  0.18.0rc1: {vllm: 0.18.0, commits: [99e1ea0fe], code: [317-787726d1], torch: 2.9.0, torch_npu: 2.9.0, cann: 8.5.1, python: '>=3.10,<3.12', sketch: SYMdGYBoHOaIWxabMxcVpwz_FtlDotsimvqABhUyGioCtdpQOkJscU_L_b__aBAPwmEjlzEdyhtdgLZETRKuS_ESK_LbIdVjlVs_NOmw_dHaBLha_HxFHQg_y_y_kJmo}
  0.18.0: {vllm: 0.18.0, commits: [e18643f8a], code: [323-d25770fd], torch: 2.9.0, torch_npu: 2.9.0, cann: 8.5.1, python: '>=3.10,<3.12', sketch: SYMdGYBoHOaIWxabMxcVpwz_FXlWotsimvqABIUyGioCtdpQOkFscU_LTb__aIAIwIbYlDEdyhtdgLZxT_KuS__SK_LbIdVjlVs_Nemw_MH_BLhaRHxFHQgTyKVIoJmo}
  0.19.1rc1: {vllm: 0.19.1, commits: [da421afad], code: [344-bec51d66, 341-25752fd7], torch: 2.9.0, torch_npu: 2.9.0, pin: d886c26d4d4fef7d079696beb4ece1cfb4b008a8, cann: 8.5.1, python: '>=3.10,<3.12', sketch: GJMd_YB_hOaIWgRMeGjVbwz_fX_BoPs_KuBkBIeyEiyCssrLHTSZcUZLTOFAaCAilybjlDHDiht_cLWxveGBSvUCKpMboEEdSVsONfm__FHBBmhaPIxMDCT_yBVdtqmv}
  0.20.2rc1: {vllm: 0.20.2, commits: [367b8e62d], code: [378-94606eea], torch: 2.10.0, torch_npu: 2.10.0, pin: 39910f2b25aacc09f5e7f166cdf0030b19f8b9e8, cann: 9.0.0, python: '>=3.10,<3.12', sketch: eJMdENBfGOaIWLHfeUpVbwgkfaYDoPYWEuVkBYeyGiyCwP_LOQSaUUpLIE_Ya_AiQyeSjDSD_nth_WBzTmKKXvqXKpLbUcnKXsRiNtWJKFHBBmkaaIZHHQgzf_VdQqbv}
  0.21.0rc1: {vllm: 0.21.0, commits: [80610e443], code: [400-813ccd6e], torch: 2.10.0, torch_npu: 2.10.0, pin: 9090368b650896bf5fc990c921df7eb4c20355a5, cann: 9.0.0, python: '>=3.10,<3.13', sketch: TIMdMNBrfOaIWxHfexjVMwH_OIXBoPiFKuVsBgZyGUyCuPCLOmSiBUpLTsJQaQAkkypSSxJzcCtBy_qznseEEs_EKpLdZGnQRZGHNtAwLtHBBmkaZIZlHugTtTDdQxbv}
  0.22.1rc1: {vllm: 0.22.1, commits: [5f6faa0cb], code: [408-c45b4ac8], torch: 2.10.0, torch_npu: 2.10.0, pin: 967c5c3bc38891f4465d3f4e99917ed837bb3833, cann: 9.0.0, python: '>=3.10,<3.13', sketch: TYMeLNBrcOaIWxHfexjVXQH_FIXBoPzFKuzwBuZyGEyCwkLLaOSiNUpLTTJ_aFAkkypSArJzcCtSP_hzneeXEsWvKpubZGVQQZRHPWqwstHTBLkaZIZlHQgBbTDKGFbv}
  0.23.0rc1: {vllm: 0.23.0, commits: [f4a08bddd], code: [440-56dc16b6], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.0.1, python: '>=3.10,<3.13', sketch: nYMdRNBrLmaIOl_fexjVYwSHFIYwoPhWKcUkBuZyGEQvqPgLeHSfZoOLxck_jFT_kyCTdNJDF_tdG_DUzheEgpYEKpabZKRNTYzHFrevLjHJBKVaZCxMHrgTpNuPRfbv}
  0.23.0: {vllm: 0.23.0, commits: [5cb98caaa], code: [442-f1599392], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.1.0, python: '>=3.10,<3.13', sketch: nYMdRNBrLmaIOl_fetHVYwSHFIYwoPuWKcjkBuZyGEQvqPgLeHSfZoOLxckXjFT_VyCTdNJDF_tdG_DUzhGEgtYEKppbZERNTYzHPrevLFH_BKVaZizMHrgTpTjPRvbv}
  0.23.0.post1: {vllm: 0.23.0, commits: [1cdb8c4db], code: [442-7cb75229], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ee0da84ab9e04ac7610e28580af62c365e898389, cann: 9.1.0, python: '>=3.10,<3.13', sketch: mYMdRNBrLmaIOl_fetHVYwSHFIYwoPuRKcjkBuZyGEQvqPgLTHSfZoOLxckXjFT_VyCTdNJDF_tdG_DUzhGEgtYEKppbZERNTYzHPrevLFH_BKVaZizMHrgTpTjPRvbv}
  0.24.0rc1: {vllm: 0.24.0, commits: [412cda268], code: [446-3fa98753], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: 85c09e9885e346ea1612da30ebff5a75f67d2350, cann: 9.0.1, python: '>=3.10,<3.13', sketch: kBMdNNBfLmaIOl_ferHVYwPRFIYyoPcDKcUTBwZyGEnIqPLLchkfgUpLkcqCjFTWfyCIQOJLcJtmG_yUzhqEgPYsKpAbCGtxGYzHNxAvLFH_BM_bZixMHrgJpXuGRvmv}
  0.25.1rc1: {vllm: 0.25.1, commits: [9bf964cb4], code: [442-20ce6381], torch: 2.10.0, torch_npu: 2.10.0.post2, pin: fe784ff22e630a31fd798f392b01e0a75c18f047, cann: 9.0.1, python: '>=3.10,<3.13', sketch: dYMdNNBNLmaIWl_fLBOVYlPoFIhDoPZPNcUTBuZyGE_TqPELchkf_UQLDc__OFT_pyCa_NJiw_tanXDUzhqDgPYSK_abCGzxGYzHNxBvHFH_Bf_bZrxxHrgTptumCLmv}
  0.26.0rc1: {vllm: 0.26.0, commits: [f2f74a16c], code: [497-edcf3cc6], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: d02df748bf9efd99022f1a062597dc3cb3808485, cann: 9.1.0, python: '>=3.10,<3.13', sketch: IYTcNTBfLmaIQlzfRZOVYlPRVIhDoPqPNcCTBuZyGEgXqPELcXWfVUoLxc_paFT_k_CeiIJdcCtZPQcUzwvegPYSK_oCCLzaZYRCNxZvHbH_BxHbZdxxHrgYX_zoCHmv}
  0.27.1rc1: {vllm: 0.27.1, commits: [3b3188623], code: [538-538b545d], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ba07e4a48fc951300d97eb506217dd530583dea3, cann: 9.1.0, python: '>=3.10,<3.13', sketch: jYRf_QBfcmaIQxzXefgVYlPUDnYIvPgJrccHBuZyjEzXLPCQLAEfWhILcCtADFeLg_CQyLNeV_txEccETAmSkqYSK_LtGLJVSYsAPxLfRGHaBVMbZdTkHrgyaozoIjmv}
  0.28.0rc1: {vllm: 0.28.0, commits: [96df62310], code: [609-a55d3af2], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: 84030bbe3d74d99bad477a3d2e37a973ccd8865c, cann: 9.1.0, python: '>=3.10,<3.13', sketch: jYOrCQBXomaIWxbqefNVcwPRDDYrtPnJRcalBuZyasmbqPJmJNXBGhkLDIxzaFufhyCMucNtdGtWGaORkmNWksYSKVDVGvlVjYsIPMXLHxaeBREdZmkKHggQuGzuIfmv}
  0.29.0rc1: {vllm: 0.29.0, commits: [b3d3bb680], code: [643-955c65c5], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: 84030bbe3d74d99bad477a3d2e37a973ccd8865c, cann: 9.1.0, python: '>=3.10,<3.13', sketch: jYxrCQBXUdaIUxbXQfNHcwleDDYrhPqJRjcfBOZyGmmgqPJmcNXBGhpLtIYzWFuOuyCMHmNtxtMpGaHROmmVkxYDFVSVGvlVXYsIPQQLRnHeEREdAXkkHggyaGzuirmv}
  0.30.0rc1: {vllm: 0.30.0, commits: [5f828ad63], code: [700-5178260f], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ced6857afa0ea7b2e3f0846a62e1394e90f15607, cann: 9.2.0, python: '>=3.10,<3.13', sketch: jwVdlQBBszaCPvbXAolVnwgRDDAdRPhJtcQfBlZyIQbpMPCMMpXBOUGAVCKiWFTDCyChuIlQd_HjRooRiJmVksYVFgufGvzJhYsIOkcLRRHaJNOdBmHkHggaZGrHHamv}
  0.30.0rc2: {vllm: 0.30.0, commits: [8fde6d4e3], code: [700-5178260f], torch: 2.10.0, torch_npu: 2.10.0.post4, pin: ced6857afa0ea7b2e3f0846a62e1394e90f15607, cann: 9.2.0, python: '>=3.10,<3.13', sketch: jwVdlQBBszaCPvbXAolVnwgRDDAdRPhJtcQfBlZyIQbpMPCMMpXBOUGAVCKiWFTDCyChuIlQd_HjRooRiJmVksYVFgufGvzJhYsIOkcLRRHaJNOdBmHkHggaZGrHHamv}
  0.35.0rc1: {vllm: 0.35.0, commits: [4ec488863], code: [1071-5fbeaa5a], torch: 2.13.0+cpu, torch_npu: 2.13.0.post1+dev20261216, pin: c5e0ae883657bf60ef160c7bbd2f49a244a0fb51, cann: 9.3.0_20261203200000, python: '>=3.10,<3.13', sketch: LYpdzQBUxxUIwAPXnojVNwwsDmPftPaJrLHxZSZymCbtXQZhTUZPwUILFZJiaPNCHztdqxrqnftSVzoMkbyXlBDrFiViGvaXuXyCNksamgHnLIVTBRPRHVgupBUTmdHv}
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
  - {plugin: 0.13.0, vllm: 0.13.0}
  - {plugin: 0.13.0, vllm: 0.14.1}
  - {plugin: 0.14.0rc1, vllm: 0.14.0}
  - {plugin: 0.14.0rc1, vllm: 0.14.1}
  - {plugin: 0.14.0rc1, vllm: 0.15.0}
  - {plugin: 0.14.0rc1, vllm: 0.16.0}
  - {plugin: 0.14.0rc1, vllm: 0.17.0}
  - {plugin: 0.15.0rc1, vllm: 0.15.0}
  - {plugin: 0.15.0rc1, vllm: 0.15.1}
  - {plugin: 0.15.0rc1, vllm: 0.16.0}
  - {plugin: 0.15.0rc1, vllm: 0.17.0}
  - {plugin: 0.16.0rc1, vllm: 0.16.0}
  - {plugin: 0.16.0rc1, vllm: 0.17.0}
  - {plugin: 0.17.0rc1, vllm: 0.17.0}
  - {plugin: 0.17.0rc1, vllm: 0.17.1}
  - {plugin: 0.17.0rc1, vllm: 0.18.0}
  - {plugin: 0.18.0, vllm: 0.18.0}
  - {plugin: 0.18.0, vllm: 0.18.1}
  - {plugin: 0.18.0, vllm: 0.19.1}
  - {plugin: 0.19.1rc1, vllm: 0.19.0}
  - {plugin: 0.19.1rc1, vllm: 0.19.1}
  - {plugin: 0.19.1rc1, vllm: 0.20.2}
  - {plugin: 0.20.2rc1, vllm: 0.20.0}
  - {plugin: 0.20.2rc1, vllm: 0.20.1}
  - {plugin: 0.20.2rc1, vllm: 0.20.2}
  - {plugin: 0.20.2rc1, vllm: 0.21.0}
  - {plugin: 0.21.0rc1, vllm: 0.21.0}
  - {plugin: 0.21.0rc1, vllm: 0.22.1}
  - {plugin: 0.22.1rc1, vllm: 0.22.0}
  - {plugin: 0.22.1rc1, vllm: 0.22.1}
  - {plugin: 0.22.1rc1, vllm: 0.23.0}
  - {plugin: 0.22.1rc1, vllm: 0.24.0}
  - {plugin: 0.23.0, vllm: 0.23.0}
  - {plugin: 0.23.0, vllm: 0.24.0}
  - {plugin: 0.23.0, vllm: 0.25.1}
  - {plugin: 0.23.0.post1, vllm: 0.23.0}
  - {plugin: 0.23.0.post1, vllm: 0.24.0}
  - {plugin: 0.23.0.post1, vllm: 0.25.1}
  - {plugin: 0.23.0.post1, vllm: 0.26.0}
  - {plugin: 0.24.0rc1, vllm: 0.24.0}
  - {plugin: 0.24.0rc1, vllm: 0.25.1}
  - {plugin: 0.24.0rc1, vllm: 0.27.1}
  - {plugin: 0.25.1rc1, vllm: 0.25.0}
  - {plugin: 0.25.1rc1, vllm: 0.25.1}
  - {plugin: 0.25.1rc1, vllm: 0.26.0}
  - {plugin: 0.25.1rc1, vllm: 0.28.0}
  - {plugin: 0.26.0rc1, vllm: 0.26.0}
  - {plugin: 0.26.0rc1, vllm: 0.27.1}
  - {plugin: 0.26.0rc1, vllm: 0.29.0}
  - {plugin: 0.27.1rc1, vllm: 0.27.0}
  - {plugin: 0.27.1rc1, vllm: 0.27.1}
  - {plugin: 0.27.1rc1, vllm: 0.28.0}
  - {plugin: 0.27.1rc1, vllm: 0.30.0}
  - {plugin: 0.28.0rc1, vllm: 0.28.0}
  - {plugin: 0.28.0rc1, vllm: 0.29.0}
  - {plugin: 0.28.0rc1, vllm: 0.31.0}
  - {plugin: 0.29.0rc1, vllm: 0.29.0}
  - {plugin: 0.29.0rc1, vllm: 0.30.0}
  - {plugin: 0.29.0rc1, vllm: 0.32.0}
  - {plugin: 0.30.0rc2, vllm: 0.30.0}
  - {plugin: 0.30.0rc2, vllm: 0.31.0}
  - {plugin: 0.30.0rc2, vllm: 0.32.0}
  - {plugin: 0.30.0rc2, vllm: 0.33.0}
  - {plugin: 0.30.0rc2, vllm: 0.34.0}
  - {plugin: 0.30.0rc2, vllm: 0.35.0}
  - {plugin: 0.35.0rc1, vllm: 0.35.0}
  - {plugin: 0.35.0rc1, vllm: 0.36.0}
