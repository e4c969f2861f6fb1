"""A decision's card, and how good its forecasts were."""
