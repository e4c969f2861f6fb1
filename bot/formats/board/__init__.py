"""/board: the month's meeting over the numbers, with one card, a pack, and the investor update."""
