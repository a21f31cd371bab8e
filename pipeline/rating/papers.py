"""The papers' own human ratings, under our names. Their raters, data and models are not ours."""

_PAPER_1_MEASURES = ("fluency", "bilateral_consistency", "context_consistency")
_PAPER_2_MEASURES = ("consistent", "contradictory", "fluency_1_to_3")

# Table V: each measure on the random set, then on the biased set.
_TABLE_V = {
    "s2s": (1.24, 1.14, 0.72, 0.91, 0.95, 1.12),
    "transformer": (1.39, 1.42, 0.88, 1.07, 1.12, 1.38),
    "ttransfo": (1.41, 1.37, 0.92, 1.19, 1.04, 1.41),
    "ttransfo_p": (1.42, 1.43, 0.96, 1.27, 1.05, 1.39),
    "lconv": (1.55, 1.54, 1.08, 1.42, 1.01, 1.58),
    "lconv_p": (1.70, 1.66, 1.12, 1.45, 1.23, 1.60),
    "pwdwp": (1.79, 1.82, 1.35, 1.63, 1.25, 1.71),
    "bpdg": (1.82, 1.87, 1.41, 1.74, 1.27, 1.75),
    "bpdg_alpha": (1.79, 1.89, 1.42, 1.80, 1.18, 1.71),
    "bpdg_beta": (1.81, 1.85, 1.47, 1.72, 1.16, 1.67),
    "bpdg_gamma": (1.76, 1.78, 1.09, 1.32, 1.24, 1.69),
    "human": (1.89, 1.90, 1.07, 1.78, 1.67, 1.88),
    "kappa": (0.81, 0.75, 0.71, 0.67, 0.64, 0.61),  # from the text of section VI-B
}
# Table 1, right half. Paper 2 has no biased set.
_TABLE_1 = {
    "mle": (0.510, 0.227, 2.65),
    "mle_ul": (0.523, 0.210, 2.71),
    "mle_ul_cn": (0.526, 0.197, 2.72),
}


def paper_figures(set_name: str, measure: str) -> dict[str, float]:
    """By system, and under `kappa` the agreement where the paper gives it."""
    if measure in _PAPER_1_MEASURES:
        column = 2 * _PAPER_1_MEASURES.index(measure) + (set_name == "biased")
        return {name: row[column] for name, row in _TABLE_V.items()}
    if set_name == "biased":
        return {}
    return {name: row[_PAPER_2_MEASURES.index(measure)] for name, row in _TABLE_1.items()}
