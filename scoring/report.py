"""What `score` returns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from redraft.scoring.counts import Counts
from redraft.scoring.gleu import Array
from redraft.scoring.significance import Difference


@dataclass(frozen=True)
class Score:
    name: str
    score: float  # from 0 to 1
    interval: tuple[float, float] | None  # 95%; none for a single document
    counts: Counts | None  # none for GLEU
    types: dict[str, Counts] = field(repr=False)
    segments: Array = field(repr=False, compare=False)  # (segments, statistics); TP, FP and FN but for GLEU
    difference: Difference | None = None  # from the first hypothesis


@dataclass(frozen=True)
class Report:
    metric: str
    systems: list[Score]
    source: Score  # of the unchanged source
    settings: dict[str, Any]
    versions: dict[str, str]

    @property
    def score(self) -> float:
        """The first hypothesis's."""
        return self.systems[0].score

    def to_dict(self) -> dict[str, Any]:
        """The first hypothesis's figures, then `systems` with every one's, as plain data."""
        systems = [self._describe(system) for system in self.systems]
        rest = {"source": self._describe(self.source), "settings": self.settings, "versions": self.versions}
        return {"metric": self.metric, **systems[0], **({"systems": systems} if systems[1:] else {}), **rest}

    def _describe(self, system: Score) -> dict[str, Any]:
        def figures(counts: Counts) -> dict[str, float]:
            return {**counts._asdict(), "precision": counts.precision, "recall": counts.recall}

        described = {"name": system.name, "score": system.score, "interval": system.interval}
        if system.counts:
            described |= figures(system.counts)
        if system.types and system is not self.source:
            beta = self.settings["beta"]
            described["types"] = {
                kind: {"score": c.f(beta), **figures(c)} for kind, c in system.types.items()
            }
        if system.difference:
            described["difference"] = asdict(system.difference)
        return described
