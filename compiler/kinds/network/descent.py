"""Adam, with a rate that falls when the loss stops falling.

It calls torch's function and not its class, which would import torch's compiler: two seconds.
"""

import math

from .torch_module import TorchNetwork, torch  # first, since it says what to do without torch

# isort: split
from torch.optim.adam import adam

_LEAST_SHARE = 1 / 32  # of the first rate
_BETTER = 1 - 1e-4  # of the best loss, below which a loss counts as lower


class Descent:
    """Changes a module's weights in place."""

    def __init__(self, module: TorchNetwork, rate: float, patience: int) -> None:
        self._rate, self._least_rate, self._patience = rate, rate * _LEAST_SHARE, patience
        self._best, self._idle = math.inf, 0
        self._weights: list[torch.Tensor] = list(module.parameters())
        self._means = [torch.zeros_like(each) for each in self._weights]
        self._squares = [torch.zeros_like(each) for each in self._weights]
        self._steps = [torch.zeros((), dtype=torch.float32) for _ in self._weights]

    def step(self, loss: torch.Tensor) -> None:
        """One step down the slope of a batch's loss."""
        for each in self._weights:
            each.grad = None
        loss.backward()
        with torch.no_grad():
            adam(
                self._weights,
                [torch.zeros_like(w) if w.grad is None else w.grad for w in self._weights],
                self._means,
                self._squares,
                [],
                self._steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.99,
                lr=self._rate,
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )

    def end_epoch(self, loss: float) -> None:
        """Smaller steps settle what is left once the loss only jitters."""
        if loss < self._best * _BETTER:
            self._best, self._idle = loss, 0
        elif self._idle < self._patience:
            self._idle += 1
        else:
            self._rate, self._idle = max(self._rate / 2, self._least_rate), 0
