"""`council eval`: whether a format answers any better than one plain turn."""
