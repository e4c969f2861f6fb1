"""Gets one seat's answer: its calls, its tools, its limits and the prompt cache."""
