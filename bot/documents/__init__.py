"""Makes PDF, Word and slide files from Markdown."""
