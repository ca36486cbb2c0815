"""The inputs of a drafter that needs more places for each request than the model had."""

from __future__ import annotations

from itertools import pairwise

import torch
from torch import Tensor

from ..surface import operator, require


@operator("_C_ascend")
def npu_copy_and_expand_eagle_inputs(
    target_token_ids: Tensor,
    target_positions: Tensor,
    next_token_ids: Tensor,
    query_start_loc: Tensor,
    query_end_loc: Tensor,
    padding_token_id: int,
    parallel_drafting_token_id: int,
    num_padding_slots_per_request: int,
    shift_input_ids: bool,
    total_draft_tokens: int,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Lay out each request as its accepted tokens, its next token, masks, and padding for rejected tokens.

    Returns the tokens, their positions, which are padding, which are masks, the places of the next tokens
    and masks, and the place to which each of the model's hidden states moves.
    """
    inputs = (target_token_ids, target_positions, next_token_ids, query_start_loc, query_end_loc)
    require(all(each.dtype == torch.int32 for each in inputs), "tokens, positions and bounds of int32")
    tokens, positions = (torch.zeros(total_draft_tokens, dtype=torch.int32) for _ in range(2))
    rejected, masked = (torch.zeros(total_draft_tokens, dtype=torch.int8) for _ in range(2))
    moved_to = torch.zeros_like(target_token_ids)
    new_places: list[int] = []
    for request, (start, end) in enumerate(pairwise(query_start_loc.tolist())):
        accepted = target_token_ids[start + shift_input_ids : int(query_end_loc[request]) + 1]
        first = start + request * (num_padding_slots_per_request - shift_input_ids)
        following = first + len(accepted)
        padding = following + num_padding_slots_per_request
        last = padding + end - int(query_end_loc[request]) - 1
        tokens[first:following] = accepted
        tokens[following] = next_token_ids[request]
        tokens[following + 1 : padding], masked[following + 1 : padding] = parallel_drafting_token_id, 1
        tokens[padding:last], rejected[padding:last] = padding_token_id, 1
        positions[first:padding] = target_positions[start] + torch.arange(padding - first)
        new_places += range(following, padding)
        if shift_input_ids:
            moved_to[start:end] = torch.arange(first, first + end - start)
    return tokens, positions, rejected, masked, torch.tensor(new_places, dtype=torch.int32), moved_to
