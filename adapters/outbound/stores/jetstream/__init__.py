"""Logs in NATS JetStream."""

from doomclock.adapters.outbound.stores.jetstream.store import JetStreamStore

__all__ = ["JetStreamStore"]
