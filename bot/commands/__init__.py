"""The handlers of messages, button presses and schedule entries, shared by every door."""
