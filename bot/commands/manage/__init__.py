"""The commands that manage runs, costs, approvals and members."""
