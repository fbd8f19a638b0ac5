"""Which examples make up the batch at each position of a stage."""

import numpy as np
from numpy.typing import NDArray


class BatchOrder:
    """Batches of like length, in an order that depends on the seed and the epoch alone.

    An epoch sorts the examples by length and breaks ties at random. The sorted lengths never change, so
    neither do the cuts nor the number of batches, and one integer names a batch of any epoch.
    """

    def __init__(self, lengths: NDArray[np.int32], batch_tokens: int, seed: int) -> None:
        self._lengths, self._seed = lengths, seed
        longest_first = np.sort(lengths)[::-1]
        self._cuts = [0]
        while (start := self._cuts[-1]) < len(lengths):
            self._cuts.append(start + max(1, batch_tokens // int(longest_first[start])))
        self._arrange(0)

    @property
    def epoch_length(self) -> int:
        return len(self._cuts) - 1

    def at(self, position: int) -> NDArray[np.intp]:
        """The indices of the examples in a batch. Positions run on from one epoch into the next."""
        epoch, place = divmod(position, self.epoch_length)
        if epoch != self._epoch:
            self._arrange(epoch)
        batch = int(self._batches[place])
        return self._examples[self._cuts[batch] : self._cuts[batch + 1]]

    def _arrange(self, epoch: int) -> None:
        random = np.random.default_rng([self._seed, epoch])
        shuffled = random.permutation(len(self._lengths))
        self._examples = shuffled[np.argsort(-self._lengths[shuffled], kind="stable")]
        self._batches = random.permutation(self.epoch_length)
        self._epoch = epoch
