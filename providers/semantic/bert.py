"""Runs a BERT sentence embedder on numpy. Only the child imports this.

PyTorch and its tokeniser would take four times the memory. Most of a multilingual model is its
table of words, so that stays on disk, and only the rows that a text needs are read.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from providers.semantic.pieces import Pieces

Matrix = np.ndarray[Any, np.dtype[np.float32]]

_WORDS = "embeddings.word_embeddings.weight"
_PLAIN_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
_MEAN_POOLING = ({"pooling_mode_mean_tokens"}, {"mean"})
_BATCH = 16


class OtherKindOfModel(Exception):
    """The model is not a plain BERT whose tokens' vectors are averaged."""


class Bert:
    """A sentence-transformers model, from its folder or by its name on the hub."""

    def __init__(self, name: str) -> None:
        self._config = _read_json(name, "config.json")
        if not _is_plain(name, self._config):
            raise OtherKindOfModel("this kind of model needs: pip install sentence-transformers")
        longest = _read_json(name, "sentence_bert_config.json").get("max_seq_length")
        self._pieces = Pieces(
            _read_json(name, "tokenizer.json"), longest or self._config["max_position_embeddings"]
        )
        self._file = _locate(name, "model.safetensors")
        with safe_open(self._file, "np") as file:
            keys = set(file.keys())
        if _WORDS not in keys:
            raise OtherKindOfModel("these weights need: pip install sentence-transformers")
        self._weights = {key: self._read(key) for key in keys - {_WORDS}}

    def small_weights(self) -> list[Matrix]:
        return [one for one in self._weights.values() if one.ndim == 1]

    def embed(self, texts: Sequence[str]) -> Matrix:
        batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
        return np.concatenate([self._embed(self._pieces.ids(batch)) for batch in batches])

    def _embed(self, texts: list[list[int]]) -> Matrix:
        """The texts' tokens stand end to end, one in each row, so that none needs padding."""
        spans = [slice(*pair) for pair in pairwise([0, *accumulate(map(len, texts))])]
        with safe_open(self._file, "np") as file:
            words = file.get_slice(_WORDS)
            rows = np.concatenate([words[one : one + 1] for text in texts for one in text])
        places = [place for text in texts for place in range(len(text))]
        rows = rows + self._weights["embeddings.position_embeddings.weight"][places]
        rows += self._weights["embeddings.token_type_embeddings.weight"][0]
        rows = self._normalise("embeddings", rows)
        for number in range(self._config["num_hidden_layers"]):
            rows = self._layer(f"encoder.layer.{number}", rows, spans)
        return np.stack([rows[span].mean(axis=0) for span in spans])

    def _layer(self, name: str, rows: Matrix, spans: list[slice]) -> Matrix:
        heads = (len(rows), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", rows).reshape(heads).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        by_head = [_attend(query[:, span], key[:, span], value[:, span]) for span in spans]
        attended = np.concatenate(by_head, axis=1).swapaxes(0, 1).reshape(rows.shape)
        rows = self._added(f"{name}.attention.output", attended, rows)
        wide = _gelu(self._linear(f"{name}.intermediate.dense", rows))
        return self._added(f"{name}.output", wide, rows)

    def _added(self, name: str, change: Matrix, rows: Matrix) -> Matrix:
        return self._normalise(name, rows + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, rows: Matrix) -> Matrix:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, rows: Matrix) -> Matrix:
        spread = np.sqrt(rows.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{one}"] for one in ("weight", "bias"))
        normal: Matrix = (rows - rows.mean(axis=1, keepdims=True)) / spread * scale + shift
        return normal

    def _read(self, key: str) -> Matrix:
        """Opened each time, since what was read stays in memory while the file is open."""
        with safe_open(self._file, "np") as file:
            return np.asarray(file.get_tensor(key), np.float32)


def _attend(query: Matrix, key: Matrix, value: Matrix) -> Matrix:
    scores = query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Matrix = shares @ value / shares.sum(axis=2, keepdims=True)
    return mixed


def _gelu(rows: Matrix) -> Matrix:
    """The usual approximation, since numpy has no error function."""
    gated: Matrix = 0.5 * rows * (1 + np.tanh(0.7978845608 * rows * (1 + 0.044715 * rows * rows)))
    return gated


def _is_plain(name: str, config: dict[str, Any]) -> bool:
    if any(config.get(key, usual) != usual for key, usual in _PLAIN_BERT.items()):
        return False
    modules = {one["type"].rpartition(".")[2] for one in _read_json(name, "modules.json")}
    if modules - {"Normalize"} != {"Transformer", "Pooling"}:
        return False
    pooling = _read_json(name, "1_Pooling/config.json")
    modes = {key if on is True else on for key, on in pooling.items() if "mode" in key and on}
    return modes in _MEAN_POOLING


def _read_json(name: str, file: str) -> Any:
    return json.loads(_locate(name, file).read_bytes())


def _locate(name: str, file: str) -> Path:
    if Path(name).is_absolute():
        return Path(name, file)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Both as sentence-transformers has them.
    repository = name if "/" in name else f"sentence-transformers/{name}"
    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    # The cache is asked first, or a start on bad Wi-Fi would wait for the hub to time out.
    cached = try_to_load_from_cache(repository, file, cache)
    return Path(
        cached if isinstance(cached, str) else hf_hub_download(repository, file, cache_dir=cache)
    )
