"""Commands from NATS, and boards and events to it."""
