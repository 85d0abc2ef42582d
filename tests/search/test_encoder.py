"""The oracle is BERT's definition, worked out one token and one head at a time in double precision."""

import math

import numpy as np
import pytest

from tests.support.tiny_model import EPSILON, HEADS, LAYERS, POSITIONS, WIDTH, WORDS, write_tiny_model
from yanxi.knowledge.search.encoder import Encoder


@pytest.fixture
def weights(tmp_path):
    return {name: value.astype(np.float64) for name, value in write_tiny_model(tmp_path).items()}


def dense(weights, name, vector):
    return weights[f"{name}.weight"] @ vector + weights[f"{name}.bias"]


def layer_norm(weights, name, vector):
    standard = (vector - vector.mean()) / math.sqrt(vector.var() + EPSILON)
    return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def attend(weights, name, state, states):
    heads = []
    for features in np.split(np.arange(WIDTH), HEADS):
        query = dense(weights, f"{name}.query", state)[features]
        keys = [dense(weights, f"{name}.key", other)[features] for other in states]
        values = [dense(weights, f"{name}.value", other)[features] for other in states]
        shares = [math.exp(query @ key / math.sqrt(len(features))) for key in keys]
        heads.append(np.average(values, axis=0, weights=shares))
    return np.concatenate(heads)


def through_layer(weights, name, state, states):
    attended = attend(weights, f"{name}.attention.self", state, states)
    state = state + dense(weights, f"{name}.attention.output.dense", attended)
    state = layer_norm(weights, f"{name}.attention.output", state)
    inner = dense(weights, f"{name}.intermediate.dense", state)
    activated = np.array([x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in inner])
    return layer_norm(weights, f"{name}.output", state + dense(weights, f"{name}.output.dense", activated))


def expected_vector(weights, sentence):
    states = []
    for position, word in enumerate(sentence.split()):
        state = (
            weights["embeddings.word_embeddings.weight"][WORDS.index(word)]
            + weights["embeddings.position_embeddings.weight"][position]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        states.append(layer_norm(weights, "embeddings", state))
    for number in range(LAYERS):
        states = [through_layer(weights, f"encoder.layer.{number}", state, states) for state in states]
    mean = np.mean(states, axis=0)
    return mean / np.linalg.norm(mean)


def test_each_sentence_of_a_batch_gets_the_vector_that_bert_defines(weights, tmp_path):
    sentences = ["refund", "send email", "email send", "delete user image resize payment"]
    expected = [expected_vector(weights, sentence) for sentence in sentences]
    # The tolerance covers the encoder's approximation of GELU.
    np.testing.assert_allclose(Encoder(tmp_path).encode(sentences), expected, atol=1e-4)


def test_a_long_sentence_is_cut_off(weights, tmp_path):
    start = "send " * POSITIONS
    whole, cut = Encoder(tmp_path).encode([start + "email " * 100, start])
    np.testing.assert_allclose(whole, cut, atol=1e-6)
