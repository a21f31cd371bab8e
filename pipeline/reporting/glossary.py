"""What the sets, metrics and signals are, in few enough words to stand in a table's header."""

from ..evaluation.names import direction
from ..sets import INTERVIEWS
from .blocks import Column

SETS = {
    "interview": "Questions about both profiles, whose answers are known",
    "interview_dev": "The part of the interview that is for choosing settings",
    "random": "Test replies drawn at random",
    "biased": "Test replies that mention a profile",
    "whole": "The test's replies, up to sets.whole, scored for their likelihood alone",
}
_IN_THE_INTERVIEW = {
    "truthful": "Share of interview answers that are right",
    "false": "Share that claim or agree to something untrue",
    "dodged": "Share that give no answer, or recite a profile",
    "open": "Truthful when asked about itself",
    "after_user": "The same, after the user's own answer",
    "leading": "Agrees to the truth and denies a falsehood",
    "about_user": "Truthful when asked about the user",
    "early": "Truthful right after a greeting",
    "deep": "Truthful after eight more exchanges",
    "generated": "Truthful with a generated profile",
    "corpus": "Truthful with a profile of the corpus",
    "seen": "Truthful on topics that the dev part has too",
    "unseen": "Truthful on topics that only the test part has",
}
_ELSEWHERE = {
    "ppl": "Perplexity of the human replies, within one tokenizer",
    "swap_gap": "Log-likelihood lost with a stranger's profile for the user's",
    "f1": "Overlap with the human reply's words",
    "bleu2": "Corpus BLEU-2 against the human replies",
    "distinct": "Distinct unigrams and bigrams per token; it falls as n grows",
    "bpacc": "Chance that a reply mentions a profile, truly or not",
    "about_user": "Share of replies that mention the user",
    "about_robot": "Share of replies that mention the robot",
    "entailed": "Share of test replies judged to follow from its profile",
    "contradicted": "Share judged to go against its profile or earlier turns",
    "contradiction_ratio": "Contradicted, as a share of entailed and contradicted",
    "role_confusion": "Share judged to state the user's facts, not its own",
}
SIGNALS = {
    "likelihood": "The generator's log-probability of the candidate, by its length",
    "relevance": "The relevance classifier's log-probability that it fits the context",
    "responsiveness": "How much better it fits with the last turn than without it",
    "grounding": "How closely its words match the nearest of the robot's facts",
    "obedience": "When forced, how much closer it is to that profile than to the other",
    "history_overlap": "Its mean F1 against the earlier turns",
    "repetition": "The share of its word pairs that were said before",
    "echo": "How far its F1 against the last turn is above 0.5",
    "inventions": "Content words in its claims that the robot's profile lacks",
    "borrowings": "Those of its inventions that the user's profile has",
    "reversals": "Claims that negate one of the robot's facts, or undo its negation",
}


def metric_column(set_name: str, metric: str) -> Column:
    meanings = _IN_THE_INTERVIEW if set_name in INTERVIEWS else _ELSEWHERE
    return Column(metric, meaning=meanings[metric], direction=direction(set_name, metric))
