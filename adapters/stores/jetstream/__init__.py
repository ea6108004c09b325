"""Logs in NATS JetStream."""

from doomclock.adapters.stores.jetstream.store import JetStreamStore

__all__ = ["JetStreamStore"]
