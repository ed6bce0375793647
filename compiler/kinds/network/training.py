"""Trains a network on examples. Importing this raises `WireworkError` if there is no torch."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ....runtime.errors import WireworkError
from .examples import Examples
from .model import Model
from .opening import OpenNetwork
from .results import Ending, Epoch, Result, Score, score
from .scaling import scaled_to, with_constants_settled
from .settings import Settings
from .torch_module import TorchNetwork, torch
from .weights import Weights, initial_weights

SMALL_TABLE = 50  # with fewer rows, none can be spared for validation
MODEST_TABLE = 400  # up to this, a step takes every row
ATTEMPTS = 10
LEAST_SKILL = 0.4  # below it, the validation rows say that nothing general has been learned
FITTED = 1e-4  # a loss at which there is nothing more to learn
PROGRESS = 0.01  # the share by which the loss must fall, for that to count against `patience`


@dataclass(frozen=True)
class _Plan:
    """The settings, with what was left open chosen."""

    held_out: int
    batch: int
    rate: float
    epochs: int
    patience: int
    attempts: int

    @classmethod
    def of(cls, settings: Settings, rows: int) -> "_Plan":
        is_small = rows < SMALL_TABLE
        share = 0.2 * (not is_small) if settings.validation is None else settings.validation
        held_out = min(math.ceil(share * rows), rows - 1)
        is_modest = rows <= MODEST_TABLE
        batch = settings.batch or (rows if is_modest else min(max(rows // 16, 64), 512))
        steps = math.ceil((rows - held_out) / batch)
        return cls(
            held_out,
            batch,
            settings.rate or (0.05 if is_small else 0.02 if is_modest else 0.01),
            settings.epochs or min(max(20_000 // steps, 100), 5_000),
            settings.patience or (100 if is_small else min(max(1_500 // steps, 10), 300)),
            ATTEMPTS if is_small and not held_out else 1,
        )


def train(
    network: OpenNetwork,
    examples: Examples,
    settings: Settings | None = None,
    *,
    resume: bool = False,
    on_epoch: Callable[[Epoch], object] = lambda epoch: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Result:
    """Finds weights, the same for the same seed, and saves nothing. Raises `WireworkError`.

    `resume` starts from the saved weights, and keeps their scaling. `should_stop` is asked before
    each batch; the result is then the best so far.
    """
    settings = settings or network.settings
    if not len(examples):
        raise WireworkError("there are no examples to train on. Add some rows")
    if resume and not network.trained:
        cause = network.misfit or f"there is no {network.weights_path.name}"
        raise WireworkError(f"there is nothing to resume: {cause}. Train from the start")
    resumed = network.trained if resume else None
    with _one_thread():
        run = _Run(network.model, examples, settings, on_epoch, should_stop)
        first = run.result(run.go(resumed), network.trained)
        is_open = settings.validation is None and len(examples) <= MODEST_TABLE
        skills = [each.skill for each in first.validation if each.skill is not None]
        if not (is_open and first.ending == "stalled" and skills and max(skills) < LEAST_SKILL):
            return first
        # Rows that lie too far apart to foretell each other can't say when to stop either.
        every_row = dataclasses.replace(settings, validation=0)
        run = _Run(network.model, examples, every_row, on_epoch, should_stop, after=first.epochs)
        result = run.result(run.go(resumed), network.trained)
        return dataclasses.replace(result, abandoned=first.validation)


@contextlib.contextmanager
def _one_thread() -> Iterator[None]:
    """Sums are then taken in one order on any count of cores, and small ones are quicker too."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _loss(module: TorchNetwork, examples: Examples) -> torch.Tensor:
    wanted = {name: torch.from_numpy(each) for name, each in examples.wanted.items()}
    return module.loss(torch.from_numpy(examples.features), wanted)


class _Run:
    def __init__(
        self,
        model: Model,
        examples: Examples,
        settings: Settings,
        on_epoch: Callable[[Epoch], object],
        should_stop: Callable[[], bool],
        after: int = 0,
    ) -> None:
        """`after` counts the epochs of an earlier run, which was the first attempt."""
        self._model, self._settings = model, settings
        self._on_epoch, self._should_stop = on_epoch, should_stop
        self._plan = plan = _Plan.of(settings, len(examples))
        self._random = np.random.default_rng(settings.seed)
        order = self._random.permutation(len(examples))
        self._validation = examples.taken(order[: plan.held_out])
        self._training = examples.taken(order[plan.held_out :])
        self._judged = self._validation if plan.held_out else self._training
        self._epoch, self._best_epoch, self._first_attempt = after, 0, 1 + bool(after)
        self._best_loss, self._best = math.inf, self._start(0)

    def go(self, resumed: Weights | None) -> Ending:
        if resumed:
            self._best_loss, self._best = self._judge(TorchNetwork(self._model, resumed)), resumed
            return self._attempt(self._first_attempt, resumed)
        untrained = self._judge(TorchNetwork(self._model, self._best))
        ending = self._attempts()
        if ending != "stopped" and self._best_loss > 10 * untrained + 1:
            raise self._diverged(f"the loss only grew, to {self._best_loss:.3g} at best")
        self._best = with_constants_settled(self._best, self._model, self._training)
        return ending

    def _attempts(self) -> Ending:
        for attempt in range(self._plan.attempts):
            ending = self._attempt(self._first_attempt + attempt, self._start(attempt))
            if ending != "stalled" or self._best_loss < 10 * FITTED:
                return ending
        return "stalled"

    def result(self, ending: Ending, saved: Weights | None) -> Result:
        module, best = TorchNetwork(self._model, self._best), self._best
        is_worth_saving = ending != "stopped" or (
            self._best_epoch > 0
            and (not saved or self._best_loss < self._judge(self._rescaled(saved, best)))
        )
        return Result(
            best,
            ending,
            self._epoch,
            self._best_epoch,
            len(self._training),
            len(self._validation),
            self._judge(module),
            self._scores(module, self._training),
            self._scores(module, self._validation) if self._plan.held_out else [],
            is_worth_saving,
        )

    def _start(self, attempt: int) -> Weights:
        weights = initial_weights(self._model, self._settings.seed, attempt)
        return scaled_to(weights, self._model, self._training) if self._settings.scale else weights

    def _attempt(self, attempt: int, weights: Weights) -> Ending:
        plan, module = self._plan, TorchNetwork(self._model, weights)
        optimiser = torch.optim.Adam(module.parameters(), plan.rate, (0.9, 0.99), fused=True)
        # Smaller steps settle what is left once the loss only jitters.
        slowing = torch.optim.lr_scheduler.ReduceLROnPlateau(
            optimiser, factor=0.5, patience=plan.patience // 4 + 1, min_lr=plan.rate / 32
        )
        mark, marked_at = math.inf, self._epoch
        while self._epoch < plan.epochs:
            if (loss := self._sweep(module, optimiser)) is None:
                return "stopped"
            self._epoch += 1
            judged = self._judge(module)
            self._require_finite(loss + judged)
            if is_best := judged < self._best_loss:
                self._best_loss, self._best_epoch = judged, self._epoch
                self._best = module.weights()
            losses = (loss, judged) if plan.held_out else (judged, None)
            best = self._best if is_best else None
            self._on_epoch(Epoch(self._epoch, plan.epochs, *losses, attempt, best))
            if max(judged, loss * bool(plan.held_out)) < FITTED:
                return "fitted"
            if judged < mark * (1 - PROGRESS):
                mark, marked_at = judged, self._epoch
            elif self._epoch - marked_at >= plan.patience:
                return "stalled"
            slowing.step(loss)
        return "epochs"

    def _sweep(self, module: TorchNetwork, optimiser: torch.optim.Optimizer) -> float | None:
        """One epoch's mean loss, or None if it was stopped."""
        order, size = self._random.permutation(len(self._training)), self._plan.batch
        total = 0.0
        for start in range(0, len(order), size):
            if self._should_stop():
                return None
            batch = self._training.taken(order[start : start + size])
            optimiser.zero_grad()
            loss = _loss(module, batch)
            loss.backward()
            optimiser.step()
            total += self._require_finite(loss.item()) * len(batch)
        return total / len(order)

    def _require_finite(self, loss: float) -> float:
        if math.isfinite(loss):
            return loss
        raise self._diverged(f"the loss became NaN or infinite in epoch {max(self._epoch, 1)}")

    def _diverged(self, cause: str) -> WireworkError:
        scaling = "" if self._settings.scale else ", let the inputs be scaled"
        return WireworkError(
            f"{cause}, so the old weights are kept. Lower the rate from {self._plan.rate:g}"
            f"{scaling}, or look for extreme values in the examples"
        )

    def _judge(self, module: TorchNetwork) -> float:
        with torch.no_grad():
            return _loss(module, self._judged).item()

    def _rescaled(self, weights: Weights, like: Weights) -> TorchNetwork:
        """The same function with its targets in another's units, so that their losses compare."""
        new = Weights(*map(dict, (getattr(weights, f.name) for f in dataclasses.fields(weights))))
        for name in weights.matrices.keys() & weights.scales.keys():
            ratio = weights.scales[name] / like.scales[name]
            shift = (weights.offsets[name] - like.offsets[name]) / like.scales[name]
            new.matrices[name] = (weights.matrices[name] * ratio[:, None]).astype(np.float32)
            new.biases[name] = (weights.biases[name] * ratio + shift).astype(np.float32)
            new.offsets[name], new.scales[name] = like.offsets[name], like.scales[name]
        return TorchNetwork(self._model, new)

    def _scores(self, module: TorchNetwork, examples: Examples) -> list[Score]:
        with torch.no_grad():
            given = module(torch.from_numpy(examples.features))
        targets = self._model.targets.items()
        return [score(each, given[name].numpy(), examples.wanted[name]) for name, each in targets]
