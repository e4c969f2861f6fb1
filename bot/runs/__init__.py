"""The real chamber: gates, turns and recovery."""
