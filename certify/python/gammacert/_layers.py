"""The recurrent layers of a torch module, with the weights that a step of it uses."""
from __future__ import annotations

import sys
from typing import Any

from ._files import is_a
from ._results import Error

_CLASSES = "RNN", "GRU", "LSTM", "RNNCell", "GRUCell", "LSTMCell"


def is_module(value: object) -> bool:
    return is_a(value, "torch.nn", "Module")


def _class_of(module: Any) -> Any:
    """The class of torch.nn that it is an instance of, or None."""
    names = [name for name in _CLASSES if is_a(module, "torch.nn", name)]
    return getattr(sys.modules["torch.nn"], names[0]) if names else None


def _tensors(nested: Any) -> list[Any]:
    return [x for part in nested for x in _tensors(part)] if isinstance(nested, tuple) else [nested]


def _take_step(layer: Any) -> None:
    """A hook may compute the weights, but not change what goes into the step or comes out."""
    torch = sys.modules["torch"]
    full = next(layer.parameters()).new_full
    stacked = isinstance(layer, torch.nn.RNNBase)
    states = (layer.num_layers * (1 + layer.bidirectional), 1) if stacked else (1,)
    given = full((1,) * len(states) + (layer.input_size,), 0.5)
    state = full((*states, getattr(layer, "proj_size", 0) or layer.hidden_size), 0.25)
    if isinstance(layer, (torch.nn.LSTM, torch.nn.LSTMCell)):
        state = state, full((*states, layer.hidden_size), 0.25)
    hooked = _tensors(layer(given, state))
    if not all(map(torch.equal, hooked, _tensors(layer.forward(given, state)))):
        raise TypeError(f"a hook changes the step of this {type(layer).__name__}")


def _arrays(layer: Any) -> dict[str, Any]:
    """Hooks, and the stacks of PyTorch 2, fetch the weights only as a step begins."""
    torch = sys.modules["torch"]
    stacked = isinstance(layer, torch.nn.RNNBase)
    modes = {part: part.training for part in layer.modules()}
    try:
        layer.eval()  # in training, a step would move the vectors of a spectral norm
        with torch.no_grad():
            if layer._forward_pre_hooks or layer._forward_hooks:
                _take_step(layer)
            if hasattr(layer, "_weights_have_changed") and layer._weights_have_changed():
                layer._init_flat_weights()
            if stacked:
                return dict(zip(layer._flat_weights_names, layer._flat_weights))
            names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
            return {name: getattr(layer, name) for name in names[:4 if layer.bias else 2]}
    finally:
        for part, training in modes.items():
            part.training = training


def _activation(layer: Any) -> str:
    """A stack runs by its mode, whatever `nonlinearity` has since been set to."""
    mode = getattr(layer, "mode", getattr(layer, "nonlinearity", "tanh"))
    return "relu" if mode.lower().endswith("relu") else "tanh"


def export(model: Any, options: dict[str, object]) -> tuple[dict[str, Any], dict[str, object]]:
    """The arrays, as a state dict names them; and the options, with the layer's activation."""
    layers = {f"{name}." if name else "": module for name, module in model.named_modules()
              if _class_of(module)}
    if not layers:
        raise TypeError(f"{type(model).__name__} holds no recurrent layer of torch.nn; pass its "
                        "recurrent weights as a tensor, and name the model and activation")
    asked = f"{options.get('layer') or options.get('key') or ''}."
    layers = {prefix: layers[prefix] for prefix in layers if asked.startswith(prefix)} or layers
    arrays = {}
    for prefix, layer in layers.items():
        if getattr(layer.forward, "__func__", None) is not _class_of(layer).forward:
            raise TypeError(f"{type(layer).__name__} has a forward of its own; if its step is "
                            "PyTorch's, pass its state_dict() and name the activation")
        arrays.update({prefix + name: value for name, value in _arrays(layer).items()})
    if len(layers) > 1:  # the program lists them
        return arrays, options
    activation = _activation(*layers.values())
    if options.get("activation") not in (None, activation):
        raise Error(f"the layer's activation is {activation}, not {options['activation']}")
    return arrays, {**options, "activation": activation}
