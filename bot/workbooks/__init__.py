"""Computes a founder's workbook by its own formulas, or refuses to."""
