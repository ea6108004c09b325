"""The ways out: stores, files, exports and OBS. They import no inbound adapter."""
