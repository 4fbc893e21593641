"""What a search does with the partitions that it meets: keep the best, or split the cores."""

import numpy as np

from benchbench import Ints, canonical

from .._gains import Gains

_ROUNDING = 1e-13
"""More than a bound loses in floats, as a share of the sizes that it adds up."""


class Summit:
    """An optimum of some gains. A partition's loss is how far its sum lies below."""

    def __init__(self, gains: Gains, labels: Ints, step: float) -> None:
        """Losses that differ at all differ by `step`."""
        self.gains, self.labels, self.step = gains, canonical(labels), step
        self._sum = gains.pair_sum.sums(self.labels[None])[0]
        self.rounding = _ROUNDING * (gains.weight + gains.loads.sum() or 1)
        self._value = gains.value(self.labels)

    def losses(self, rows: Ints) -> np.ndarray:
        losses = self._sum - self.gains.pair_sum.sums(rows)
        return np.where(losses > self.gains.pair_sum.tolerance, losses, 0)

    def floor(self, loss: float) -> float:
        """Below the value of every partition that loses no more than this."""
        return self._value - loss - self.gains.pair_sum.tolerance - self.rounding


class Best:
    """The `most` partitions that lose least, of those that lose no more than `margin`."""

    def __init__(self, summit: Summit, margin: float, most: int) -> None:
        self._summit, self._most = summit, most
        self.margin, self.floor = margin, summit.floor(margin)
        self._losses: dict[bytes, float] = {}
        self.offer(summit.labels[None])

    @property
    def full(self) -> bool:
        """Whether some within the first margin may have been left out."""
        return len(self._losses) >= self._most

    def offer(self, rows: Ints) -> bool:
        rows = canonical(rows).astype(np.int32, copy=False)
        losses, before = self._summit.losses(rows), len(self._losses)
        wanted = losses <= self.margin + self._summit.gains.pair_sum.tolerance
        self._losses.update(zip(map(bytes, rows[wanted]), losses[wanted].tolist(), strict=True))
        grown = len(self._losses) > before
        if grown and self.full:
            self._losses = dict(self._ranked()[: self._most])
            self.margin = next(reversed(self._losses.values())) - self._summit.step
            reachable = self.margin + self._summit.gains.pair_sum.tolerance >= 0
            self.floor = self._summit.floor(self.margin) if reachable else np.inf
        return grown

    def kept(self) -> tuple[Ints, np.ndarray]:
        """The partitions and their losses, best first, and the summit's own before its ties."""
        rows, losses = zip(*self._ranked(), strict=True)
        return np.frombuffer(b"".join(rows), np.int32).reshape(len(rows), -1), np.array(losses)

    def _ranked(self) -> list[tuple[bytes, float]]:
        return sorted(self._losses.items(), key=lambda item: item[1])


class Cores:
    """Labels the sets of nodes that every partition met within `margin` keeps together."""

    def __init__(self, summit: Summit, margin: float, known: Ints) -> None:
        self._summit, self._margin, self.floor = summit, margin, summit.floor(margin)
        self.labels = meet(known)

    def offer(self, rows: Ints) -> bool:
        rows = canonical(rows)
        wanted = self._summit.losses(rows) <= self._margin + self._summit.gains.pair_sum.tolerance
        before, self.labels = self.labels.max(), meet(np.r_[self.labels[None], rows[wanted]])
        return bool(self.labels.max() > before)


class FirstSplit:
    """Ends a search as soon as it has split a core."""

    def __init__(self, cores: Cores) -> None:
        self._cores, self.floor = cores, cores.floor

    def offer(self, rows: Ints) -> bool:
        if split := self._cores.offer(rows):
            self.floor = np.inf
        return split


def meet(rows: Ints) -> Ints:
    """Labels that two nodes share if they share one in every row."""
    seen: dict[bytes, int] = {}
    columns = np.ascontiguousarray(rows.T)
    return np.array([seen.setdefault(column.tobytes(), len(seen)) for column in columns])
