"""What a handler is written with: events, routes, flags, intake and seating."""
