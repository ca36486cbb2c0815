"""xlite, a library that runs a whole model. Here it runs an unquantised Llama, Qwen3 or Qwen3 MoE."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention, silu
from torch.utils._python_dispatch import _disable_current_modes

from . import trace
from .surface import importable, only, require

_KINDS = "AttnMHA AttnMLA AttnDSA AttnHybridGdn AttnHybridKda ScoringFuncSigmoid ScoringFuncSoftmax"


class _AnyField(type):
    """The plugin sets only the fields that the class has, and each release of xlite adds some."""

    def __getattr__(cls, name: str) -> tuple[()]:
        if name.startswith("_"):
            raise AttributeError(name)
        return ()  # a field that was never set is empty, or off


class _Fields(metaclass=_AnyField):
    def __getattr__(self, name: str) -> Any:
        return getattr(type(self), name)


class ModelConfig(_Fields):
    pass


def _given(fields: object) -> dict[str, Any]:
    return {name: value for name, value in sorted(vars(fields).items()) if not name.startswith("_")}


class Runtime:
    def __init__(self, **ranks: int) -> None:
        trace.record("xlite.Runtime", **ranks)

    def init_tensor_pool(self, size: int) -> int:
        return 0


class Model(_Fields):
    def init(self, config: ModelConfig, rank: int) -> None:
        trace.record("xlite.init", rank=rank, **_given(config), **_given(self))
        vars(self)["_config"] = config

    def get_tensor_pool_size(self) -> int:
        return 0

    def init_tensor_pool_for(self, rt: Runtime) -> int:
        return 0

    def forward(
        self,
        rt: Runtime,
        input: Tensor,
        attn_meta: Any,
        kv_cache: Any,
        freqs_cis: Tensor,
        output: Tensor,
        curr_stream: int,
    ) -> None:
        tensors = {"input": input, "kv_cache": kv_cache, "freqs_cis": freqs_cis, "output": output}
        trace.record("xlite.forward", **tensors, **_given(attn_meta))
        with _disable_current_modes():  # the card gets one call
            requests = zip(attn_meta.lens, attn_meta.cached_lens, attn_meta.block_tables_cpu, strict=False)
            self._run(input, attn_meta.positions, list(requests), kv_cache, freqs_cis, output)

    def forward_v2(
        self,
        rt: Runtime,
        input: Tensor,
        attn_meta: Any,
        kv_cache: Any,
        freqs_cis: list[Tensor],
        output: Tensor,
        aux_outputs: list[Tensor],
        curr_stream: int,
    ) -> None:
        only(0, aux_outputs=len(aux_outputs))
        tensors = {"input": input, "kv_cache": kv_cache, "freqs_cis": freqs_cis, "output": output}
        trace.record("xlite.forward_v2", **tensors, **_given(attn_meta))
        with _disable_current_modes():
            tables = attn_meta.block_tables[0].tolist()
            requests = zip(attn_meta.lens_cpu, attn_meta.cached_lens_cpu, tables, strict=False)
            self._run(input, attn_meta.positions, list(requests), kv_cache, freqs_cis[0], output)

    def _run(
        self,
        tokens: Tensor,
        positions: Tensor,
        requests: list[tuple[int, int, list[int]]],
        caches: Any,
        angles: Tensor,
        output: Tensor,
    ) -> None:
        """A request is its numbers of new and of cached tokens, and its blocks."""
        config = self._config
        only("AttnMHA", attn_type=config.attn_type)
        only("ScoringFuncSoftmax", scoring_func=config.scoring_func)
        only(1, tp_size=config.def_tp_size, dp_size=config.def_dp_size)
        only(
            False,
            qkv_bias=bool(config.qkv_bias),
            mrope=bool(config.mrope_section),
            quantised=bool(self.mha_qkv_deq_scale),
            shared_experts=bool(self.se_down),
        )
        start = 0
        for new, cached, blocks in requests:
            rows = slice(start, start := start + new)
            if not new:
                continue
            require(new + cached <= config.max_seq_len, "requests within max_seq_len")
            places = torch.arange(cached + new)
            slots = torch.tensor(blocks)[places // config.block_size], places % config.block_size
            hidden, rotation = self.embed[tokens[rows]], angles[positions.flatten()[rows]]
            for layer, cache in enumerate(caches[: config.n_layers]):
                normed = self._normed(hidden, self.attn_norm[layer])
                hidden = hidden + self._attention(layer, normed, rotation, cache, slots)
                hidden = hidden + self._feed_forward(layer, self._normed(hidden, self.mlp_norm[layer]))
            output[rows] = self._normed(hidden, self.norm)

    def _normed(self, values: Tensor, weight: Tensor) -> Tensor:
        return torch.rms_norm(values, weight.shape, weight, self._config.norm_eps)

    def _attention(
        self, layer: int, hidden: Tensor, rotation: Tensor, cache: Any, slots: tuple[Tensor, Tensor]
    ) -> Tensor:
        config, new, length = self._config, len(hidden), len(slots[0])
        heads = (hidden @ self.mha_qkv[layer].T).view(new, -1, config.head_dim)
        query, key, value = heads.split([config.n_heads, config.n_kv_heads, config.n_kv_heads], 1)
        if config.qk_norm:
            query = self._normed(query, self.mha_q_norm[layer])
            key = self._normed(key, self.mha_k_norm[layer])
        written = slots[0][-new:], slots[1][-new:]
        cache[0][written], cache[1][written] = _rotated(key, rotation), value
        attended = scaled_dot_product_attention(
            *(each.transpose(0, 1) for each in (_rotated(query, rotation), cache[0][slots], cache[1][slots])),
            attn_mask=torch.ones(new, length, dtype=torch.bool).tril(length - new),
            scale=config.softmax_scale,
            enable_gqa=True,
        )
        return attended.transpose(0, 1).flatten(1) @ self.attn_out[layer].T

    def _feed_forward(self, layer: int, hidden: Tensor) -> Tensor:
        config = self._config
        if layer < config.n_dense_layers:
            return _gated(hidden, self.mlp_up_gate[layer].T, self.mlp_down[layer].T)
        only(True, experts_weight_transpose=config.experts_weight_transpose)
        routed = layer - config.n_dense_layers
        scores = (hidden.float() @ self.gate[routed].float().T).softmax(-1)
        shares, chosen = scores.topk(config.n_act_experts)
        if config.norm_topk_prob:
            shares = shares / shares.sum(-1, keepdim=True)
        shares = torch.zeros_like(scores).scatter(1, chosen, shares).to(hidden.dtype)
        return sum(
            share[:, None] * _gated(hidden, self.re_up_gate[expert], self.re_down[expert])
            for expert, share in enumerate(shares.T, routed * config.n_routed_experts)
        )


def _rotated(heads: Tensor, rotation: Tensor) -> Tensor:
    (cos, sin), (first, second) = rotation[:, None].chunk(2, -1), heads.chunk(2, -1)
    return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)


def _gated(hidden: Tensor, up_gate: Tensor, down: Tensor) -> Tensor:
    gate, up = (hidden @ up_gate).chunk(2, -1)
    return (silu(gate) * up) @ down


def install() -> None:
    importable("xlite")
    importable(
        "xlite._C",
        Model=Model,
        ModelConfig=ModelConfig,
        Runtime=Runtime,
        AttnMeta=SimpleNamespace,
        AttnMetaV2=SimpleNamespace,
        **{name: name for name in _KINDS.split()},
    )
