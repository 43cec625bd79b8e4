"""Writes Python's objects, without rounding, in formats that the program reads.

No library is imported: an object of one can exist only if its owner has imported it.
"""
from __future__ import annotations

import io
import math
import numbers
import os
import pathlib
import re
import struct
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from ._results import Error

_Buffers = list[Any]  # the pieces of a file, so that a large array need not be copied
_KINDS = {"f": "efd", "i": "bhilq", "u": "BHILQ", "b": "?"}  # of .npy, by struct's letters
_SIGNS = re.compile(r"(?<![a-z])(signs?|sgn|polarity|valence|inh|inhibit[a-z]*)(?![a-z])", re.I)


def is_a(value: object, library: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def _is_scipy_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def _is_dictionary(value: object) -> bool:
    return isinstance(value, Mapping) and not _is_scipy_sparse(value)  # a dok_matrix is both


def _text(value: Any) -> str:
    if isinstance(value, float):
        return value.hex()
    if isinstance(value, str):
        return value
    if hasattr(value, "item") and not isinstance(value.item(), type(value)):
        return _text(value.item())  # of NumPy's scalars, all but long double have a Python type
    if isinstance(value, numbers.Rational):
        return str(Fraction(value))
    if not hasattr(value, "as_integer_ratio"):
        raise TypeError(f"{value!r} is not a real number")
    return str(Fraction(*value.as_integer_ratio())) if value == value else "nan"


def _are_floats(values: Iterable[object]) -> bool:
    """A row of them is written several times faster than one that must be looked at."""
    return set(map(type, values)) == {float}


def _refuse_labels(value: object) -> None:
    if hasattr(value, "columns") or hasattr(value, "coords") or is_a(value, "pandas", "Series"):
        raise TypeError(f"the labels of this {type(value).__name__} would be lost; pass a pandas "
                        "DataFrame by itself, or the bare array")


def _brackets(value: Any) -> str:
    """Unlike a bare table, this cannot be taken for an edge list, or a row of it for a header."""
    if hasattr(value, "tolist"):
        _refuse_labels(value)
        value = value.tolist()
    if not isinstance(value, (list, tuple, range)):
        return _text(value)
    return f"[{', '.join(map(float.hex if _are_floats(value) else _brackets, value))}]"


def _npy_of(data: object, descr: str, shape: object, by_columns: bool = False) -> _Buffers:
    header = f"{dict(descr=descr, fortran_order=by_columns, shape=shape)}\n".encode()
    return [b"\x93NUMPY\x01\x00", len(header).to_bytes(2, "little"), header, data]


def _on_cpu(tensor: Any) -> Any:
    """Every narrower float is also a float32."""
    if tensor.is_quantized or tensor.is_complex():
        raise TypeError(f"a tensor of {tensor.dtype} has no exact real values; convert it first")
    tensor = tensor.detach().cpu()
    return tensor.float() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor


def _npy(value: Any) -> _Buffers:
    if is_a(value, "torch", "Tensor"):
        value = _on_cpu(value).to_dense().resolve_neg().numpy()
    if is_a(value, "numpy.ma", "MaskedArray"):
        raise TypeError("a masked array has no exact meaning; fill it first")
    _refuse_labels(value)
    if hasattr(value, "__array__"):
        value = value.__array__()
        if value.dtype.name.startswith(("bfloat", "float8")):
            value = value.astype("float32")
    try:
        view = memoryview(value)
    except TypeError:
        raise TypeError(f"a {type(value).__name__} cannot be read as an array") from None
    letter = view.format.lstrip("@=<>!")
    kinds = [kind for kind, letters in _KINDS.items() if letter in tuple(letters)]
    if not kinds:
        raise TypeError(f"an array must hold real numbers of at most 64 bits, not {view.format}")
    native = "<" if sys.byteorder == "little" else ">"
    order = {"<": "<", ">": ">", "!": ">"}.get(view.format[0], native)
    data = view if view.c_contiguous else view.tobytes("F")
    return _npy_of(data, f"{order}{kinds[0]}{view.itemsize}", view.shape, not view.c_contiguous)


def _npy_of_list(value: Any) -> _Buffers:
    """A number, a list or a list of rows, as doubles."""
    nested = (list, tuple)
    shape: list[int] = []
    entries = [value]
    while entries and all(isinstance(row, nested) for row in entries):
        if len(set(map(len, entries))) > 1:
            raise Error("the rows of a list differ in length")
        shape.append(len(entries[0]))
        entries = [entry for row in entries for entry in row]
    if any(float(entry) != entry and not math.isnan(entry) for entry in entries):
        raise TypeError("the numbers of a list in a dictionary must be exact as floats")
    return _npy_of(struct.pack(f"<{len(entries)}d", *entries), "<f8", tuple(shape))


def _members(named: Mapping[object, Any], prefix: str = "") -> Iterator[tuple[str, _Buffers]]:
    """Nested names are joined by points, as in a checkpoint. Text and None are no arrays."""
    for key, value in named.items():
        name = f"{prefix}{key}"
        if _is_dictionary(value):
            yield from _members(value, f"{name}.")
        elif value is not None and not isinstance(value, str):
            try:
                plain = isinstance(value, (list, tuple, int, float))
                yield name, _npy_of_list(value) if plain else _npy(value)
            except (TypeError, ValueError) as error:
                raise TypeError(f"{name}: {error}") from None


def _npz(members: Iterable[tuple[str, _Buffers]]) -> _Buffers:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members:
            archive.writestr(f"{name}.npy", b"".join(content))
    return [file.getbuffer()]


def _label(name: object) -> str:
    return "/".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _table(header: Iterable[object], rows: Iterable[tuple[Any, ...]], corner: object = None) -> str:
    """Each row begins with its label. Quotes keep one from beginning a comment."""
    corner = corner if isinstance(corner, str) and corner[:1].isalpha() else ""
    lines = [",".join(_quoted(_label(name)) for name in [corner, *header])]
    for name, *row in rows:
        cells = map(float.hex, row) if _are_floats(row) else map(_quoted, map(_text, row))
        lines.append(",".join([_quoted(_label(name)), *cells]))
    return "\n".join([*lines, ""])


def _network(rows: list[dict[int, Any]], labels: list[str]) -> str:
    """A network file keeps the order of the neurons, and those without an edge."""
    if len({label.strip() for label in labels}) < len(labels) or not all(
            map(str.isprintable, labels)):
        raise Error("the names of the nodes must be printable, and distinct as text")
    lines = ["gammacert network 1", f"neurons {len(rows)}", "model local-field",
             "activation monotone", *(f"label {label}" for label in labels), "weights sparse"]
    lines += [" ".join(["row", *[f"{j + 1}:{_text(row[j])}" for j in sorted(row)]]) for row in rows]
    return "\n".join([*lines, "end\n"])


def _weight(value: Any, edge: object) -> float | Fraction:
    if isinstance(value, float) and math.isfinite(value):
        return value
    try:
        return Fraction(value.item() if hasattr(value, "item") else value)
    except (ValueError, OverflowError, TypeError):
        raise Error(f"the weight of {edge} is {value!r}, which is no finite number") from None


def _refuse_signs(graph: Any) -> None:
    """Weights that are all sizes may have their signs in another attribute."""
    for source, target, data in graph.edges(data=True):
        if len(data) > 1:
            for name, value in data.items():
                if _SIGNS.search(f"{name} {value if isinstance(value, str) else ''}"):
                    raise Error(f"the edge {source, target} has {name}={value!r}, which may be its "
                                "sign; put signed weights in one attribute, and name that one "
                                "with edge_weight")


def _graph(graph: Any, attribute: object) -> str:
    """An edge runs from its source to its target, or both ways. Parallel edges add up exactly."""
    place = {node: k for k, node in enumerate(graph)}
    rows: list[dict[int, Any]] = [{} for _ in place]
    bare = attribute is None and not any(data for _, _, data in graph.edges(data=True))
    if attribute is None:
        _refuse_signs(graph)
        attribute = "weight"
    parallel = graph.is_multigraph()
    for source, targets in graph.adjacency():  # which has an undirected edge from either end
        j = place[source]
        for target, edges in targets.items():
            row = rows[place[target]]
            for data in edges.values() if parallel else (edges,):
                if not bare and attribute not in data:
                    raise Error(f"the edge {source, target} has no {attribute!r}, but {[*data]}; "
                                "edge_weight names the attribute that holds the weights")
                weight = 1.0 if bare else _weight(data[attribute], (source, target))
                row[j] = Fraction(row[j]) + Fraction(weight) if j in row else weight
    return _network(rows, [_label(node) for node in place])


def _sparse_tensor(tensor: Any) -> _Buffers:
    """As SciPy saves coordinates."""
    tensor = _on_cpu(tensor if tensor.is_sparse else tensor.to_sparse_coo())
    if tensor.sparse_dim() != 2 or tensor.dim() != 2:
        raise Error(f"a sparse tensor must be a matrix, not {tuple(tensor.shape)}")
    tensor = tensor.coalesce()
    return _npz({"format": _npy_of(b"coo", "|S3", ()), "coords": _npy(tensor.indices()),
                 "shape": _npy_of(struct.pack("<2q", *tensor.shape), "<i8", (2,)),
                 "data": _npy(tensor.values())}.items())


def _content(value: Any, edge_weight: object) -> str | _Buffers:
    if _is_scipy_sparse(value):
        file = io.BytesIO()
        value = value if value.format in ("csr", "csc") else value.tocoo()
        sys.modules["scipy.sparse"].save_npz(file, value, compressed=False)
        return [file.getbuffer()]
    if is_a(value, "torch", "Tensor") and value.layout != sys.modules["torch"].strided:
        return _sparse_tensor(value)
    if is_a(value, "pandas", "DataFrame"):
        return _table(value.columns, value.itertuples(name=None), value.index.name)
    if is_a(value, "pandas", "Series") or isinstance(value, Mapping):
        return _table(["value"], value.items())
    if is_a(value, "networkx", "Graph"):
        return _graph(value, edge_weight)
    if isinstance(value, (list, tuple, range)) or getattr(value, "dtype", None) == "O":
        return _brackets(value)
    return _npy(value)


def _saved(content: str | _Buffers, spare: pathlib.Path) -> str:
    with spare.open("wb") as file:
        file.writelines([content.encode()] if isinstance(content, str) else content)
    return str(spare)


def _is_scalar(value: object) -> bool:
    return isinstance(value, numbers.Number) or getattr(value, "shape", None) == ()


def option(value: Any, spare: pathlib.Path, edge_weight: object) -> str:
    """The word for the command line. Anything larger than a number goes through the spare file."""
    if isinstance(value, os.PathLike):
        return str(pathlib.Path(value).absolute())
    if isinstance(value, str) or _is_scalar(value):
        return _text(value)
    return _saved(_content(value, edge_weight), spare)


def weights(value: Any, spare: pathlib.Path, edge_weight: object) -> str:
    """The same for the weights, where a dictionary holds named arrays."""
    if value is None or _is_scalar(value):
        raise TypeError(f"the weights must be a matrix, a model or a path, not {value!r}")
    if _is_dictionary(value):
        return _saved(_npz(_members(value)), spare)
    return option(value, spare, edge_weight)
