"""The one Transformer. `packing.py` states the shapes and the mask convention."""
