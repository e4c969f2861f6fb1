"""What a chat knows: its versions, searching it, and telling it to seats within a fixed size."""
