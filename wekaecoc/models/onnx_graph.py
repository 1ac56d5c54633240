"""A J48 model as an ONNX graph: inputs, views, trees, decoder, temperature and threshold.

Each step repeats one of Python's, in doubles. Up to the trees it does so in the same order, since
the last bit of a sum can send a row down another branch.
"""

import itertools
import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from wekaecoc.arrays import Floats, Ints, Matrix
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.decoding.decoders import bradley_terry
from wekaecoc.decoding.decoders.bradley_terry import BradleyTerry
from wekaecoc.decoding.decoders.distances import Hamming
from wekaecoc.decoding.decoders.losses import Likelihood
from wekaecoc.decoding.outputs import positive_probability
from wekaecoc.decoding.strategies.automatic import EXACT
from wekaecoc.errors import InputError, argument
from wekaecoc.files import check_writable, write_whole
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.weka.stored import TreeEnsemble, TreeFeatures
from wekaecoc.learners.weka.trees import ONE_LABEL, THRESHOLD, Trees
from wekaecoc.models.export import is_number
from wekaecoc.prediction.probabilities import LEAST_PROBABILITY
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.reject.confidence import Confidence, Risk
from wekaecoc.prediction.scorer import Codebook
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.views.view import NO_LABEL

_OUTPUTS = ("label", "probabilities")
_MOST_CELLS = 20_000_000
"""A longer code would not fit in the 2 GB of a protocol buffer."""
_ML = "ai.onnx.ml"
_AT_MOST, _EQUAL = 0, 4
"""Two of `TreeEnsemble`'s modes. A missing value fails both."""
_UNANSWERED = -1.0
"""A tree's output for a row that lacks a tested value, and the number of an unknown label."""
_ROUNDING = 1e-10
"""Scores this close are tied, and a probability this close to the threshold reaches it."""


class _Graph:
    """Gathers nodes. A tensor is known by its name, and any other argument becomes a constant."""

    def __init__(self, input_names: Sequence[str]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._names = (name for n in itertools.count() if (name := f"t{n}") not in input_names)

    def __call__(self, operator: str, *arguments: str | ArrayLike, **attributes: Any) -> str:
        inputs = [one if isinstance(one, str) else self._constant(one) for one in arguments]
        output = attributes.pop("output", None) or next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return str(output)

    def _constant(self, values: ArrayLike) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values), next(self._names)))
        return str(self.constants[-1].name)

    def columns(self, tensor: str, indices: ArrayLike) -> str:
        """These columns of a matrix."""
        return self("Gather", tensor, np.asarray(indices, np.int64), axis=1)

    def by_row(self, reduction: str, tensor: str) -> str:
        """A column of each row's "Sum", "Min" or "Max"."""
        return self(f"Reduce{reduction}", tensor, np.array([1], np.int64))

    def spread(self, tensor: str, indices: Ints, width: int) -> str:
        """A matrix's columns at these indices among so many, with zeros in the others."""
        sources = np.zeros(width, np.int64)
        sources[indices] = np.arange(len(indices))
        return self("Where", np.isin(np.arange(width), indices), self.columns(tensor, sources), 0.0)


def _inputs(graph: _Graph, header: Dataset) -> tuple[list[Any], str]:
    """The graph's inputs, and rows by attributes from them, with labels by their numbers."""
    features = header.header.features
    if header.header.kinds == {"numeric"}:
        return [helper.make_tensor_value_info("X", TensorProto.DOUBLE, ["N", len(features)])], "X"
    inputs, columns = [], []
    for one in features:
        kind = TensorProto.STRING if one.kind == "nominal" else TensorProto.DOUBLE
        inputs.append(helper.make_tensor_value_info(one.name, kind, ["N", 1]))
        columns.append(_label_numbers(graph, one, header) if one.kind == "nominal" else one.name)
    return inputs, graph("Concat", *columns, axis=1)


def _label_numbers(graph: _Graph, attribute: Attribute, header: Dataset) -> str:
    numbers = dict.fromkeys(["", "?", *header.origin.missing], np.nan)
    numbers |= {label: float(number) for number, label in enumerate(attribute.labels)}
    unknown = np.nan if header.origin.unseen == "missing" else _UNANSWERED
    index = graph(
        "LabelEncoder",
        attribute.name,
        domain=_ML,
        keys_strings=list(numbers),
        values_int64s=range(len(numbers)),
        default_int64=len(numbers),
    )
    return graph("Gather", [*numbers.values(), unknown], index)


def _features(graph: _Graph, X: str, tested: TreeFeatures) -> str:
    """As `TreeFeatures.of_rows`."""
    kept = graph.columns(X, tested.kept if len(tested.kept) else [0])
    if len(tested.kept):
        kept = graph("Where", graph("IsNaN", kept), tested.fills, kept)
    if tested.loadings is None:
        return kept
    each = tested.coordinates
    values = graph.columns(X, each.attributes)
    values = graph("Where", graph("Less", graph("Abs", values), np.inf), values, each.fills)
    scaled = graph("Sub", graph("Mul", values, each.scales), each.origins * each.scales)
    numbers = graph("Min", graph("Max", scaled, each.lows), each.highs)
    is_label = graph("Cast", graph("Equal", values, each.labels * 1.0), to=TensorProto.DOUBLE)
    coordinates = graph("Where", each.labels == NO_LABEL, numbers, is_label)

    sums = graph("Transpose", _sums(graph, graph("Transpose", coordinates), tested.loadings))
    return graph("Concat", kept, sums, axis=1) if len(tested.kept) else sums


def _sums(graph: _Graph, coordinates: str, loadings: Matrix) -> str:
    """Sums by rows, from coordinates by rows.

    A matrix product would add in an order of its own. So each step adds one more term to every sum
    that has begun. The longest begin first, so that all end together.
    """
    lengths = np.diff(loadings.indptr)
    order = np.argsort(-lengths, kind="stable")
    sums, begun = None, 0
    for left in range(lengths.max(), 0, -1):
        cells = loadings.indptr[1:][order[lengths[order] >= left]] - left
        read = graph("Gather", coordinates, loadings.indices[cells].astype(np.int64))
        terms = graph("Mul", read, loadings.data[cells, None])
        if sums and len(cells) > begun:
            sums = graph("Pad", sums, np.array([0, 0, len(cells) - begun, 0], np.int64))
        sums, begun = graph("Add", sums, terms) if sums else terms, len(cells)
    assert sums
    return graph("Gather", sums, np.argsort(order).astype(np.int64))


def _tree_outputs(graph: _Graph, features: str, trees: Trees, *, may_be_missing: bool) -> str:
    """Rows by trees: the probability of +1.

    A node becomes a chain of two-way tests, one for each son. Only a missing value fails them all.
    Where none can occur, the last son needs no test.
    """
    is_leaf = trees.son_counts == 0
    lengths = np.where(is_leaf, 0, trees.son_counts - (not may_be_missing))
    lengths[trees.roots] = np.maximum(lengths[trees.roots], 1)  # ONNX has no tree without a test.
    starts = np.cumsum(lengths) - lengths
    tree_of_node = np.repeat(np.arange(len(trees.sizes)), trees.sizes)

    # By test. Each is for one son of a node, and a lone leaf is its own son.
    nodes = np.repeat(np.arange(len(lengths)), lengths)
    branches = np.arange(len(nodes)) - starts[nodes]
    sons, kinds = trees.first_sons[nodes] + branches, trees.kinds[nodes]
    points = np.where(np.isin(kinds, (THRESHOLD, ONE_LABEL)), trees.points[nodes], branches)
    is_last_son = branches == trees.son_counts[nodes] - 1
    is_equality = (kinds == ONE_LABEL) & ~is_last_son

    # ONNX numbers the leaves apart. After the real ones comes one of no answer for each tree.
    leaf_of_node = np.cumsum(is_leaf) - 1
    targets = np.where(is_leaf, leaf_of_node, starts)
    ends_chain, next_sons = branches == lengths[nodes] - 1, np.where(is_leaf[nodes], sons, sons + 1)
    last, last_is_leaf = is_leaf.sum() + tree_of_node[nodes], np.ones(len(nodes), bool)
    to_son = np.flatnonzero(ends_chain & ~is_last_son)
    last[to_son], last_is_leaf[to_son] = targets[next_sons[to_son]], is_leaf[next_sons[to_son]]
    if_true, if_false = targets[sons], np.where(ends_chain, last, np.arange(len(nodes)) + 1)
    answers = positive_probability(trees.probabilities[is_leaf])
    answers = np.append(answers, [_UNANSWERED] * len(trees.sizes))
    tree_of_leaf = np.append(tree_of_node[is_leaf], np.arange(len(trees.sizes)))

    # ONNX Runtime up to 1.28 takes a root for a leaf if its two branches have the same number, even
    # where one is a leaf's and the other a test's. Such a root gets a copy of its leaf.
    roots = starts[trees.roots]
    misread = roots[if_true[roots] == if_false[roots]]
    copied, copies = if_true[misread], len(answers) + np.arange(len(misread))
    if_true[misread] = np.where(is_leaf[sons[misread]], copies, copied)
    if_false[misread] = np.where(is_leaf[sons[misread]], copied, copies)
    return graph(
        "TreeEnsemble",
        features,
        domain=_ML,
        n_targets=len(trees.sizes),
        tree_roots=roots.tolist(),
        nodes_featureids=trees.features[nodes].tolist(),
        nodes_modes=numpy_helper.from_array(np.where(is_equality, _EQUAL, _AT_MOST).astype("u1")),
        nodes_splits=numpy_helper.from_array(np.where(is_last_son, np.inf, points)),
        nodes_truenodeids=if_true.tolist(),
        nodes_trueleafs=is_leaf[sons].astype(int).tolist(),
        nodes_falsenodeids=if_false.tolist(),
        nodes_falseleafs=(ends_chain & last_is_leaf).astype(int).tolist(),
        leaf_targetids=np.append(tree_of_leaf, tree_of_leaf[copied]).tolist(),
        leaf_weights=numpy_helper.from_array(np.append(answers, answers[copied])),
    )


def _sides(graph: _Graph, positive: str, matrix: Ints) -> tuple[str, Floats]:
    """Rows by 2n, every P and then every 1 - P; and 2n by classes, which classes are on each."""
    sides = graph("Concat", positive, graph("Sub", 1.0, positive), axis=1)
    return sides, np.hstack([matrix > 0, matrix < 0]).T.astype(float)


def _distance_scores(graph: _Graph, outputs: str, codebook: Codebook) -> str:
    """Rows by candidates: minus the distance of `likelihood` or `hamming`, but for a constant."""
    matrix, decoder = codebook.code.matrix[codebook.candidates], codebook.decoder
    if isinstance(decoder, Likelihood):
        sides, is_on_side = _sides(graph, outputs, matrix)
        floored = graph("Add", graph("Mul", sides, 1 - 2 * decoder.floor), decoder.floor)
        return graph("MatMul", graph("Log", floored), is_on_side)
    return graph(
        "MatMul", graph("Where", graph("Greater", outputs, 0.5), 0.5, -0.5), matrix.T * 1.0
    )


def _bradley_terry(graph: _Graph, outputs: str, codebook: Codebook, decoder: BradleyTerry) -> str:
    """Rows by candidates: the distribution after the decoder's fixed number of steps."""
    code, training = codebook.of_candidates
    columns, classes = bradley_terry.informative(code, training)
    matrix, least = code.matrix[classes][:, columns], bradley_terry.LEAST_PROBABILITY
    clipped = graph("Min", graph("Max", graph.columns(outputs, columns), least), 1 - least)
    targets, is_on_side = _sides(graph, clipped, matrix)
    used = (matrix != 0) * 1.0
    agreements = graph("Sub", graph("MatMul", targets, 2 * is_on_side / used.sum(axis=1)), 1.0)
    q = graph("Exp", graph("Mul", agreements, bradley_terry.START_SHARPNESS))
    for _ in range(decoder.steps or 0):
        ratios = graph("Div", targets, graph("MatMul", q, is_on_side.T))
        divisors = graph("MatMul", graph("Div", 1.0, graph("MatMul", q, used)), used.T)
        q = graph("Div", graph("Mul", q, graph("MatMul", ratios, is_on_side)), divisors)
    q = graph.spread(graph("Div", q, graph.by_row("Sum", q)), classes, code.class_count)
    greatest = graph.by_row("Max", q)
    is_tied = graph("GreaterOrEqual", q, graph("Sub", greatest, bradley_terry.TIE))
    q = graph("Pow", graph("Where", is_tied, greatest, q), float(decoder.power))
    return graph("Div", q, graph.by_row("Sum", q))


def _decoded(
    graph: _Graph, outputs: str, codebook: Codebook, temperature: float | None
) -> tuple[str, str]:
    """A column of each row's class by number, and rows by classes of probabilities."""
    if isinstance(codebook.decoder, BradleyTerry):
        probabilities = scores = _bradley_terry(graph, outputs, codebook, codebook.decoder)
        if temperature is not None:
            logits = graph("Log", graph("Add", scores, LEAST_PROBABILITY))
            probabilities = graph("Softmax", graph("Div", logits, temperature))
    else:
        scores = _distance_scores(graph, outputs, codebook)
        factor = codebook.scale / codebook.mean_lead / (temperature or 1.0)
        probabilities = graph("Softmax", graph("Mul", scores, factor))
    is_best = graph("GreaterOrEqual", scores, graph("Sub", graph.by_row("Max", scores), _ROUNDING))
    first_best = graph("ArgMax", graph("Cast", is_best, to=TensorProto.FLOAT), axis=1)
    return (
        graph("Gather", codebook.candidates.astype(np.int64), first_best),
        graph.spread(probabilities, codebook.candidates, codebook.code.class_count),
    )


def _serialized(
    header: Dataset,
    tested: TreeFeatures,
    codebook: Codebook,
    temperature: float | None,
    threshold: float,
) -> bytes:
    """The file's content. A row whose top probability is under `threshold` is rejected."""
    graph = _Graph([one.name for one in header.attributes])
    labels, code = header.labels, codebook.code
    inputs, X = _inputs(graph, header)
    features = _features(graph, X, tested)
    by_tree = _tree_outputs(graph, features, tested.trees, may_be_missing=not code.view_columns)
    outputs = graph.columns(by_tree, code.model_of_column)
    classes, probabilities = _decoded(graph, outputs, codebook, temperature)

    nominal = [n for n, one in enumerate(header.header.features) if one.kind == "nominal"]
    signs = graph("Concat", by_tree, graph.columns(X, nominal), axis=1) if nominal else by_tree
    is_unanswered = graph("Cast", graph("Equal", signs, _UNANSWERED), to=TensorProto.FLOAT)
    is_unanswered = graph("Cast", graph.by_row("Max", is_unanswered), to=TensorProto.BOOL)
    is_rejected = graph("Less", graph.by_row("Max", probabilities), threshold - _ROUNDING)
    classes = graph("Where", graph("Or", is_unanswered, is_rejected), len(labels), classes)
    classes = graph("Reshape", classes, np.array([-1], np.int64))
    graph("Gather", np.array([*labels, ""], object), classes, output="label")
    graph("Where", is_unanswered, np.nan, probabilities, output="probabilities")

    results = [
        helper.make_tensor_value_info("label", TensorProto.STRING, ["N"]),
        helper.make_tensor_value_info("probabilities", TensorProto.DOUBLE, ["N", len(labels)]),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "ecoc", inputs, results, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_ML, 5)],
        ir_version=10,
        producer_name="wekaecoc",
        producer_version=version("wekaecoc"),
    )
    names = [one.name for one in header.header.features]
    helper.set_model_props(model, {"classes": json.dumps(labels), "attributes": json.dumps(names)})
    return bytes(model.SerializeToString())


def _threshold(rule: Rule | None) -> float | None:
    """The least top probability that a rule accepts, if that is all that it looks at."""
    if type(rule) is Confidence:
        return rule.p
    if type(rule) is Risk:
        return rule.threshold
    return None if rule else 0.0


def _not_carried(header: Dataset, fitted: FittedScheme) -> list[str]:
    """Each part of a J48 model that the graph lacks."""
    policy, decoder, features = fitted.policy, fitted.policy.decoder, header.header.features
    has_steps = type(decoder) is BradleyTerry and decoder.steps is not None
    has_decoder = has_steps or type(decoder) in (Likelihood, Hamming)
    parts = {
        "a WEKA filter": fitted.filter,
        "the encoding of dates, text or many labels": fitted.encoding,
        f"the decoder {decoder}, but only likelihood, hamming or bradley-terry with steps": (
            not has_decoder
        ),
        f"the strategy {policy.strategy}": type(policy.strategy) not in EXACT,
        f"the reject rule {policy.rule}, but only a threshold on the top probability": (
            _threshold(policy.rule) is None
        ),
        "the least-cost decision": policy.least_cost,
        f"a number in {argument('missing')}": any(map(is_number, header.origin.missing)),
        "a class with an empty name, which stands for no class": "" in header.labels,
        f"a code of over {_MOST_CELLS:,} cells": fitted.code.matrix.size > _MOST_CELLS,
    }
    for one in features:
        parts[f"the {one.kind} attribute {one.name}"] = one.kind not in ("numeric", "nominal")
        if header.header.kinds != {"numeric"} and one.name in ("", *_OUTPUTS):
            parts[f"an input named '{one.name}'"] = True
    return [part for part, is_there in parts.items() if is_there]


def export(header: Dataset, fitted: FittedScheme, path: Path) -> None:
    """The work of `Model.export_to_onnx`: write a graph that decides as `fitted`, or refuse."""
    check_writable(path)
    ensemble = TreeEnsemble.of(cast(Ensemble, fitted.dichotomizers))
    if ensemble is None:
        raise InputError("the ONNX graph cannot carry the model's learner, but only J48")
    if lost := _not_carried(header, fitted):
        raise InputError(f"the ONNX graph cannot carry {lost[0]}")
    temperature, threshold = fitted.policy.temperature, _threshold(fitted.policy.rule) or 0.0
    write_whole(path, _serialized(header, ensemble.tested, fitted.codebook, temperature, threshold))
