"""Documents, edits, format readers, languages, views, and the corpus folder."""
