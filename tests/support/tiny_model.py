"""A BERT model of a few kilobytes with seeded random weights, in the files that the real one comes in."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, INNER_WIDTH, LAYERS, HEADS, POSITIONS = 32, 48, 2, 4, 64
EPSILON = 1e-12
WORDS = "[UNK] refund payment send email resize image delete user".split()


def write_tiny_model(folder):
    """Gives the weights by name. Each of `WORDS` is one token, whose id is its index."""
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "layer_norm_eps": EPSILON,
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "vocab": {word: index for index, word in enumerate(WORDS)},
            "unk_token": WORDS[0],
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    weights = _random_weights()
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    save_file(weights, folder / "model.safetensors")
    return weights


def _random_weights():
    random, weights = np.random.default_rng(0), {}

    def add(name, shape, mean=0.0, spread=0.1):
        weights[name] = random.normal(mean, spread, shape).astype(np.float32)

    def add_dense(name, outputs, inputs):
        add(f"{name}.weight", (outputs, inputs))
        add(f"{name}.bias", outputs)

    def add_norm(name):
        add(f"{name}.LayerNorm.weight", WIDTH, mean=1.0)
        add(f"{name}.LayerNorm.bias", WIDTH)

    # The words outweigh all else, so that sentences which share words lie close together.
    add("embeddings.word_embeddings.weight", (len(WORDS), WIDTH), spread=1.0)
    add("embeddings.position_embeddings.weight", (POSITIONS, WIDTH))
    add("embeddings.token_type_embeddings.weight", (2, WIDTH))
    add_norm("embeddings")
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            add_dense(f"{layer}.attention.{part}", WIDTH, WIDTH)
        add_norm(f"{layer}.attention.output")
        add_dense(f"{layer}.intermediate.dense", INNER_WIDTH, WIDTH)
        add_dense(f"{layer}.output.dense", WIDTH, INNER_WIDTH)
        add_norm(f"{layer}.output")
    return weights
