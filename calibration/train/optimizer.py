"""Muon for the hidden weights and AdamW for the rest, which converges faster than AdamW alone."""

import torch
from torch import Tensor, nn

MAX_GRADIENT_NORM = 5


def _view_as_matrix(weights: Tensor) -> Tensor:
    """Return a 2D view of `weights`, which must be in channels-last memory format."""
    return weights.movedim(1, -1).view(len(weights), -1)


class HybridOptimizer:
    def __init__(self, network: nn.Module) -> None:
        self._network = network
        parameters = list(network.parameters())
        self._hidden_weights = [parameter for parameter in parameters if parameter.dim() > 1][1:-1]
        self._matrices = [_view_as_matrix(weights.data) for weights in self._hidden_weights]
        hidden_ids = {id(weights) for weights in self._hidden_weights}
        other_parameters = [
            parameter for parameter in parameters if id(parameter) not in hidden_ids
        ]
        self.optimizers: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(self._matrices, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(other_parameters, weight_decay=0.01, fused=True),
        )

    def update_weights(self, loss: Tensor, learning_rate: float) -> None:
        """Backpropagate `loss`, clip the gradients, and take one step at `learning_rate`."""
        self._network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._network.parameters(), MAX_GRADIENT_NORM)
        for weights, matrix in zip(self._hidden_weights, self._matrices, strict=True):
            assert weights.grad is not None
            matrix.grad = _view_as_matrix(weights.grad)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
