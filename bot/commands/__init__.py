"""What a message or a press means, whichever door it came through."""
