"""The ways to deliberate. Each is an async function that can be run again from the top."""
