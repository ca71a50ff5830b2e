"""Training the network."""

import numpy as np
import torch
from torch import nn

from matchme_embeddings.network import Floats, Network

HIDDEN = 512
EPOCHS = 40
FOLDS = 4
_BATCH = 256


def train(vectors: Floats, spreads: Floats) -> Network:
    torch.manual_seed(0)
    centre, scale = vectors.mean(0), vectors.std(0).mean()
    inputs, targets = torch.from_numpy((vectors - centre) / scale), torch.from_numpy(spreads)
    hidden, output = nn.Linear(inputs.shape[1], HIDDEN), nn.Linear(HIDDEN, targets.shape[1])
    model = nn.Sequential(nn.Dropout(0.3), hidden, nn.ReLU(), nn.Dropout(0.5), output)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.3, fused=True)
    steps = EPOCHS * -(-len(inputs) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(inputs)).split(_BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(
                nn.functional.cross_entropy(model(inputs[batch]), targets[batch])
            )
            optimiser.step()
            schedule.step()
    weights = hidden.weight.detach().numpy().T / scale
    return Network(
        hidden=weights,
        hidden_bias=hidden.bias.detach().numpy() - centre @ weights,
        output=output.weight.detach().numpy().T,
        output_bias=output.bias.detach().numpy(),
    )


def held_out_spreads(vectors: Floats, spreads: Floats) -> Floats:
    """For each word, what a network that never saw it would say."""
    fold_of = np.random.default_rng(0).integers(FOLDS, size=len(vectors))
    guesses = np.empty_like(spreads)
    for fold in range(FOLDS):
        held = fold_of == fold
        guesses[held] = train(vectors[~held], spreads[~held]).spreads(vectors[held])
    return guesses
