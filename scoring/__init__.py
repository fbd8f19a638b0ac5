"""Metrics that agree with the official tools, significance, and export to those tools' formats."""

from redraft.scoring.report import Report, Score
from redraft.scoring.scorer import score

__all__ = ["Report", "Score", "score"]
