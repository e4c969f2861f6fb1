"""What a chat knows: searched, told to its seats within a fixed size, and forgotten."""
