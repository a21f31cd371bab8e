# Every system, ours and both papers', on the synthetic corpus.
preset: demo-all

run:
  systems: [bipersona, s2s, transformer, ttransfo, ttransfo_p, lconv, lconv_p, pwdwp, bpdg, bpdg_no_lm, bpdg_no_paf, bpdg_no_pret, bpdg_no_pemb, bpdg_add, bpdg_max, mle, mle_ul, mle_ul_cn]

systems:
  bipersona:
    variants: {bipersona_user: {run: true}, bipersona_robot: {run: true}}
  bpdg:
    variants: {bpdg_alpha: {run: true}, bpdg_beta: {run: true}, bpdg_gamma: {run: true}, bpdg_no_cmim: {run: true}}
  bpdg_no_paf:
    variants: {bpdg_mean: {run: true}}
