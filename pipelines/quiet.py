"""Importing Beam without its side effects on logging."""

import importlib
import logging


def import_beam() -> None:
    """Beam warns about BigQuery on the root logger, which would also configure that logger for good."""
    mute = logging.NullHandler()
    logging.root.addHandler(mute)
    try:
        importlib.import_module("apache_beam")
    finally:
        logging.root.removeHandler(mute)
