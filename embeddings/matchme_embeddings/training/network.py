"""Training the network that carries the labels over to any text."""

import numpy as np
import torch
from torch import nn

from matchme_embeddings.arrays import Floats
from matchme_embeddings.lexicon.phrases import Network

HIDDEN = 512
EPOCHS = 20
FOLDS = 4
_BATCH = 256


class _Dropout(nn.Module):
    """Takes its masks from a stock, since drawing new ones costs more than the rest of a step."""

    def __init__(self, rate: float, width: int) -> None:
        super().__init__()
        self._masks = nn.functional.dropout(torch.ones(16 * _BATCH, width), rate)

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        first = int(torch.randint(len(self._masks) - _BATCH, ()))
        return batch * self._masks[first : first + len(batch)]


def train(features: Floats, labels: Floats) -> Network:
    torch.manual_seed(0)
    centre, scale = features.mean(0), features.std(0) + 1e-3
    inputs, targets = torch.from_numpy((features - centre) / scale), torch.from_numpy(labels)
    hidden, output = nn.Linear(inputs.shape[1], HIDDEN), nn.Linear(HIDDEN, targets.shape[1])
    model = nn.Sequential(
        _Dropout(0.3, inputs.shape[1]), hidden, nn.ReLU(), _Dropout(0.5, HIDDEN), output
    )
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.3, fused=True)
    steps = EPOCHS * -(-len(inputs) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(inputs)).split(_BATCH):
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(model(inputs[batch]), targets[batch])
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    weights = hidden.weight.detach().numpy().T / scale[:, None]
    return Network(
        hidden=weights,
        hidden_bias=hidden.bias.detach().numpy() - centre @ weights,
        output=output.weight.detach().numpy().T,
        output_bias=output.bias.detach().numpy(),
    )


def held_out_guesses(features: Floats, labels: Floats) -> Floats:
    """For each word, what a network that never saw it would say."""
    fold_of = np.random.default_rng(0).integers(FOLDS, size=len(features))
    guesses = np.empty_like(labels)
    for fold in range(FOLDS):
        held = fold_of == fold
        guesses[held] = train(features[~held], labels[~held])(features[held])
    return guesses
