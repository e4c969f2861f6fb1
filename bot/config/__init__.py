"""What the operator writes: settings, config.json and personas."""
