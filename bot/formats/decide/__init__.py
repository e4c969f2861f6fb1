"""/decide: a neutral frame, blind ballots over rotated options, a count by code, one card."""
