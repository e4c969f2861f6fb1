"""The memo: one PDF page about a verdict or a decision, made with no model call."""
