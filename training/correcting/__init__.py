"""From raw documents to corrected ones."""
