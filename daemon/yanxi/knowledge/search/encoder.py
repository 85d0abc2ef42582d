"""Sentence vectors from a BERT model, in NumPy, which spares users the gigabytes that PyTorch takes.

It needs the `embeddings` extra, and only the embedding process imports it.
"""

import json
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

Matrix = NDArray[Any]

_MOST_TOKENS = 64
_WORD_TABLE = "embeddings.word_embeddings.weight"


class Encoder:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.width: int = config["hidden_size"]
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        settings = Tokenizer.from_file(folder / "tokenizer.json")
        settings.padding = None
        settings.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = settings.compile()
        file: Any = safe_open(folder / "model.safetensors", "np")
        # The table of words is four fifths of the model, so only the rows in use are read.
        self._words = file.get_slice(_WORD_TABLE)
        self._weights: dict[str, Matrix] = {
            name: file.get_tensor(name) for name in set(file.keys()) - {_WORD_TABLE}
        }

    def encode(self, sentences: Sequence[str]) -> Matrix:
        """A row of length 1 for each sentence. All tokens share one matrix, so nothing is padded."""
        tokens = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, tokens), initial=0))]
        state = np.concatenate([self._words[token : token + 1] for ids in tokens for token in ids])
        positions = [position for ids in tokens for position in range(len(ids))]
        state += self._weights["embeddings.position_embeddings.weight"][positions]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalised(state, "embeddings")
        for number in range(self._layers):
            state = self._layer(state, f"encoder.layer.{number}", spans)
        means = np.stack([state[span].mean(axis=0) for span in spans])
        vectors: Matrix = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def _layer(self, state: Matrix, name: str, spans: list[slice]) -> Matrix:
        queries, keys, values = (
            self._dense(state, f"{name}.attention.self.{part}").reshape(len(state), self._heads, -1)
            for part in ("query", "key", "value")
        )
        attended = np.concatenate([_attention(queries[span], keys[span], values[span]) for span in spans])
        state = state + self._dense(attended, f"{name}.attention.output.dense")
        state = self._normalised(state, f"{name}.attention.output")
        inner = _gelu(self._dense(state, f"{name}.intermediate.dense"))
        return self._normalised(state + self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: Matrix, name: str) -> Matrix:
        result: Matrix = state @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalised(self, state: Matrix, name: str) -> Matrix:
        result: Matrix = state - state.mean(axis=1, keepdims=True)
        result /= np.sqrt(state.var(axis=1, keepdims=True) + self._epsilon)
        result *= self._weights[f"{name}.LayerNorm.weight"]
        result += self._weights[f"{name}.LayerNorm.bias"]
        return result


def _attention(queries: Matrix, keys: Matrix, values: Matrix) -> Matrix:
    """Each argument is one sentence, as tokens × heads × features."""
    scores = queries.transpose(1, 0, 2) @ keys.transpose(1, 2, 0) / queries.shape[2] ** 0.5
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Matrix = weights / weights.sum(axis=2, keepdims=True) @ values.transpose(1, 0, 2)
    return mixed.transpose(1, 0, 2).reshape(len(queries), -1)


def _gelu(x: Matrix) -> Matrix:
    """The usual approximation, as NumPy has no error function."""
    result: Matrix = 0.5 * x * (1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x)))
    return result
