"""Diverse beam search (Vijayakumar et al., 2018) over a step function. It sees only token ids."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .settings import DecodingSettings

# (tokens [live], slots [live], parents [contexts, beams]) -> logits [live, vocabulary].
# A slot is context * beams + beam; parents gives the beam that each one continues.
# The search writes over the logits.
Step = Callable[[Tensor, Tensor, Tensor], Tensor]

_NEVER = float("-inf")
_BLOCK = 64
_RUNS_AHEAD, _STEPS_BETWEEN_WAITS = ("cuda",), 4


class Hypothesis(NamedTuple):
    tokens: list[int]  # with the end token, if it was reached
    log_prob: float
    group: int


class _Beams(NamedTuple):
    """Each is [contexts, groups, beams of a group, ...]."""

    tokens: Tensor  # [..., max tokens], -1 where there is none
    log_probs: Tensor  # the model's own; minus infinity for an empty place
    ranks: Tensor  # what they compete by

    def best(self, count: int) -> tuple["_Beams", Tensor]:
        order = self.ranks.topk(count, 2).indices
        tokens = self.tokens.take_along_dim(order[..., None], 2)
        return _Beams(tokens, self.log_probs.gather(2, order), self.ranks.gather(2, order)), order


def diverse_beam_search(
    step: Step,
    contexts: int,
    boundary: int,
    settings: DecodingSettings,
    device: torch.device,
    unwritable: Tensor | None = None,
    other_ends: Sequence[int] = (),
) -> list[list[Hypothesis]]:
    """Each context's finished beams. `boundary` is the first input and the end token.

    With one beam it is greedy.
    """
    end_ids = torch.tensor([boundary, *other_ends], device=device)
    size, max_tokens = settings.beams // settings.groups, int(settings.max_tokens)
    shape = (contexts, settings.groups, size)
    nothing = torch.full(shape, _NEVER, device=device)
    tokens = torch.full((*shape, max_tokens), -1, device=device)
    finished = _Beams(tokens, nothing, nothing)
    log_probs = nothing.clone()
    log_probs[:, :, 0] = 0  # each group starts from one empty reply
    last = torch.full(shape, boundary, device=device)
    parents = torch.zeros(shape, dtype=torch.long, device=device)
    group_starts = torch.arange(0, settings.beams, size, device=device)[:, None]
    slots = torch.arange(log_probs.numel(), device=device)

    for length in range(1, max_tokens + 1):
        is_live = log_probs.flatten().isfinite()
        if device.type in _RUNS_AHEAD:  # it carries ended beams along, so as not to be waited for
            if length % _STEPS_BETWEEN_WAITS == 0 and not is_live.any():
                break
        elif not len(slots := is_live.nonzero()[:, 0]):
            break
        logits = step(last.flatten()[slots], slots, (parents + group_starts).flatten(1))
        written = tokens.flatten(0, 2)[slots, : length - 1]
        best = _best_next(logits, written, end_ids, unwritable, settings)
        options = [
            values.new_full((log_probs.numel(), values.shape[1]), fill)
            .index_copy_(0, slots, values)
            .unflatten(0, shape)
            for values, fill in zip(best, (_NEVER, -1), strict=True)
        ]
        totals, ids, sources, ranks = _rank_groups(
            log_probs[..., None] + options[0], options[1], end_ids, settings.diversity
        )
        extended = tokens.take_along_dim(sources[..., None], 2)
        extended[..., length - 1] = ids
        ends = _is_among(ids, end_ids) | (length == max_tokens)

        # As in transformers, a reply may end only from among its group's first `size` options.
        ended = totals.masked_fill(~ends, _NEVER)[:, :, :size]
        scale = length**settings.length_penalty
        newly = (extended[:, :, :size], ended, ended / scale)
        pool = _Beams(*(torch.cat(pair, 2) for pair in zip(finished, newly, strict=True)))
        finished, _ = pool.best(size)

        going_on = _Beams(extended, *(part.masked_fill(ends, _NEVER) for part in (totals, ranks)))
        (tokens, log_probs, _), order = going_on.best(size)
        last, parents = ids.gather(2, order), sources.gather(2, order)
        is_done = log_probs.amax(2) / scale <= finished.ranks[:, :, -1]
        log_probs = log_probs.masked_fill(is_done[..., None], _NEVER)

    found = zip(
        finished.tokens.flatten(1, 2).tolist(), finished.log_probs.flatten(1).tolist(), strict=True
    )
    return [
        [
            Hypothesis([token for token in sequence if token >= 0], log_prob, beam // size)
            for beam, (sequence, log_prob) in enumerate(zip(sequences, scores, strict=True))
            if log_prob > _NEVER
        ]
        for sequences, scores in found
    ]


def _best_next(
    logits: Tensor,
    written: Tensor,
    end_ids: Tensor,
    unwritable: Tensor | None,
    settings: DecodingSettings,
) -> tuple[Tensor, Tensor]:
    """The log-probabilities and ids of all the tokens that a beam could be continued with."""
    log_probs, logits = logits.log_softmax(1), logits.float()  # where maxima are found quicker
    if unwritable is not None:
        logits.index_fill_(1, unwritable, _NEVER)
    _forbid(logits, written, end_ids, settings)
    if settings.beams == 1:  # of equals the first, as in transformers
        values, ids = logits.max(1, keepdim=True)
    else:  # earlier groups penalise at most beams - size tokens, and some tokens end
        values, ids = top_tokens(logits, settings.beams + len(end_ids))
    # From the best token's, which lies nearest to zero, so that bfloat16 rounds it least.
    best = log_probs.gather(1, ids[:, :1])
    return (values - values[:, :1] + best).nan_to_num(_NEVER, neginf=_NEVER), ids


def _rank_groups(
    totals: Tensor, ids: Tensor, end_ids: Tensor, diversity: float
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Each group's best options, given the tokens that earlier groups go on with.

    From [contexts, groups, size, options] to [contexts, groups, best] of: log-probability,
    token, the beam that it extends, and the penalised score.
    """
    _, groups, size, options = totals.shape
    totals, ids = totals.flatten(2), ids.flatten(2)
    count = size * min(options, 1 + len(end_ids))  # so that `size` of them go on
    taken, best = ids[:, 0, :0], []
    for group in range(groups):
        repeats = (ids[:, group, :, None] == taken[:, None]).sum(2)
        best.append((totals[:, group] - diversity * repeats).topk(count))
        ranks, order = best[-1]
        picked = ids[:, group].gather(1, order)
        goes_on = ~_is_among(picked, end_ids) & ranks.isfinite()
        goes_on &= goes_on.cumsum(1) <= size
        taken = torch.cat([taken, picked.masked_fill(~goes_on, -1)], 1)
    ranks, order = (torch.stack(parts, 1) for parts in zip(*best, strict=True))
    return totals.gather(2, order), ids.gather(2, order), order // options, ranks


def _is_among(ids: Tensor, few: Tensor) -> Tensor:
    return (ids[..., None] == few).any(-1)


def _forbid(logits: Tensor, written: Tensor, end_ids: Tensor, settings: DecodingSettings) -> None:
    """Rule out an early end and repeated n-grams. `written` is [beams, tokens so far]."""
    if written.shape[1] < settings.min_tokens:
        logits.index_fill_(1, end_ids, _NEVER)
    if 0 < (n := settings.no_repeat_ngram) <= written.shape[1]:
        ngrams = written.unfold(1, n, 1)
        would_repeat = (ngrams[:, :, :-1] == ngrams[:, -1:, 1:]).all(2)
        logits.scatter_add_(1, ngrams[:, :, -1], torch.where(would_repeat, _NEVER, 0.0))


def top_tokens(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(count)`, found among the `count` blocks with the highest maxima."""
    vocabulary = scores.shape[1]
    blocks = vocabulary // _BLOCK
    if blocks <= 2 * count:
        return scores.topk(min(count, vocabulary))
    maxima = scores[:, : blocks * _BLOCK].unflatten(1, (blocks, _BLOCK)).amax(2)
    starts = maxima.topk(count, sorted=False).indices * _BLOCK
    inside = (starts[:, :, None] + torch.arange(_BLOCK, device=scores.device)).flatten(1)
    tail = torch.arange(blocks * _BLOCK, vocabulary, device=scores.device)
    shortlist = torch.cat([inside, tail.expand(len(scores), -1)], 1)
    values, order = scores.gather(1, shortlist).topk(count)
    return values, shortlist.gather(1, order)
