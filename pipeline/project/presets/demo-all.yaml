# Every system, ours and both papers', on the synthetic corpus.
preset: demo-all

run:
  systems: [bipersona, s2s, transformer, ttransfo, ttransfo_p, lconv, lconv_p, pwdwp, bpdg, bpdg_no_lm, bpdg_no_paf, bpdg_no_pret, bpdg_no_pemb, bpdg_add, bpdg_max, mle, mle_ul, mle_ul_cn]
  variants: [bipersona_user, bipersona_robot, bpdg_alpha, bpdg_beta, bpdg_gamma, bpdg_no_cmim, bpdg_mean, mle_ranked]
