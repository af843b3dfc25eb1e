"""SOAP (Vyas et al. 2024): Adam in the axes of each matrix's gradients.

On a network of a few thousand weights a step costs little more than Adam's, and goes further.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

MOMENTUM, MEMORY, DECAY, STEPS_BETWEEN_AXES = 0.93, 0.99, 0.02, 20


class Soap:
    def __init__(self, network: nn.Module) -> None:
        self._matrices = [_Matrix(parameter) for parameter in network.parameters()]
        self._steps = 0

    def step(self, loss: Tensor, rate: float) -> None:
        gradients = torch.autograd.grad(loss, [one.parameter for one in self._matrices])
        shrink = 1 / max(1.0, float(nn.utils.get_total_norm(gradients)))
        self._steps += 1
        for matrix, gradient in zip(self._matrices, gradients, strict=True):
            matrix.update(gradient * shrink, rate, self._steps)


class _Matrix:
    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self._values = parameter.detach().view(len(parameter), -1)
        self._mean, self._square = torch.zeros(2, *self._values.shape)
        self._spreads = [torch.zeros(side, side) for side in self._values.shape]
        self._axes = [torch.eye(side) for side in self._values.shape]

    def update(self, gradient: Tensor, rate: float, step: int) -> None:
        gradient = gradient.view_as(self._values)
        self._spreads[0].lerp_(gradient @ gradient.T, 1 - MEMORY)
        self._spreads[1].lerp_(gradient.T @ gradient, 1 - MEMORY)
        if step % STEPS_BETWEEN_AXES == 1:
            self._axes = [torch.linalg.eigh(one.double())[1].float() for one in self._spreads]
        left, right = self._axes
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._square.lerp_((left.T @ gradient @ right).square(), 1 - MEMORY)
        spread = (self._square / (1 - MEMORY**step)).sqrt() + 1e-7
        move = (left.T @ self._mean @ right / (1 - MOMENTUM**step) / spread).clamp(-3, 3)
        self._values.mul_(1 - rate * DECAY).sub_(left @ move @ right.T, alpha=rate)
