"""What a handler is written with: events, routes and flags."""
