"""What each page reads. Its template has the same name."""
