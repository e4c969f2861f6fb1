"""Talk that is no command, and the first words to a newcomer."""
