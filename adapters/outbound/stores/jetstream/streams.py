"""The two streams of a store: how they are made, and which existing ones cannot be trusted with a log."""

import contextlib
from collections.abc import Iterator

from nats.js.api import DiscardPolicy, PersistMode, RetentionPolicy, StorageType, StreamConfig
from nats.js.errors import NotFoundError

from doomclock.adapters.outbound.stores.jetstream.api import Api

LOGS = "doomclock.log."
BUCKET = "KV_doomclock"
KEYS = "$KV.doomclock."
OLDEST_TO_REPLICATE = (2, 10, 26)
_NO_STREAM = 10059
_LARGEST = 1024**3

_LOG = StreamConfig(
    name="DOOMCLOCK",
    description="doomclock: one subject for each table's log",
    subjects=[f"{LOGS}*"],
    storage=StorageType.FILE,
    discard=DiscardPolicy.NEW,
    deny_delete=True,
    deny_purge=True,
)
# What NATS's own tools know as the key-value bucket `doomclock`.
_BUCKET = StreamConfig(
    name=BUCKET,
    description="doomclock: snapshots and seats",
    subjects=[f"{KEYS}>"],
    storage=StorageType.FILE,
    discard=DiscardPolicy.NEW,
    max_msgs_per_subject=1,
    allow_rollup_hdrs=True,
    deny_delete=True,
)


async def prepare(api: Api, replicas: int | None, *, create: bool) -> str | None:
    """The name of the stream that holds the logs, or None if there is none and none is to be made."""
    log = await _find(api, _LOG.name) or await _find_by_subject(api)
    if not log and not create:
        return None
    log = log or await _create(api, _LOG, replicas or 1)
    require_durable(api, log)
    if (copies := log.num_replicas or 1) < (replicas or 1):
        raise api.unavailable(
            f"has a stream with {copies} of the {replicas} replicas asked for. "
            f"Leave out --replicas, or run: nats stream edit {log.name} --replicas {replicas}"
        )
    require_durable(api, await _find(api, BUCKET) or await _create(api, _BUCKET, copies))
    return log.name


def require_durable(api: Api, config: StreamConfig) -> None:
    """Refuse a stream that could lose what it has acknowledged."""
    _require_safe_server(api, config.num_replicas or 1)
    if dangers := list(_dangers(config)):
        raise api.unavailable(
            f"is refused, because its stream {config.name} could drop records: {'; '.join(dangers)}. "
            "Change the stream, or use another account"
        )


def _dangers(config: StreamConfig) -> Iterator[str]:
    if config.storage != StorageType.FILE:
        yield "its storage is memory"
    if config.retention != RetentionPolicy.LIMITS:
        yield f"its retention is {RetentionPolicy(config.retention).value}"
    if config.max_age:
        yield "it has a max_age"
    for limit in ("max_msgs", "max_bytes"):
        if getattr(config, limit) > 0 and config.discard == DiscardPolicy.OLD:
            yield f"it discards old messages at its {limit}"
    if config.persist_mode == PersistMode.ASYNC:
        yield "its persist_mode is async"
    if config.name == BUCKET:
        return
    if config.max_msgs_per_subject > 0 and not config.discard_new_per_subject:
        yield "it discards old messages at its max_msgs_per_subject"
    if config.allow_rollup_hdrs:
        yield "it allows rollups"
    if config.subjects not in ([f"{LOGS}*"], [f"{LOGS}>"]) or config.subject_transform:
        yield f"its subjects are not exactly {LOGS}*"


def _require_safe_server(api: Api, replicas: int) -> None:
    server = api.client.connected_server_version
    version = (server.major, server.minor, server.patch)
    if replicas > 1 and api.client.is_connected and version < OLDEST_TO_REPLICATE:
        found, needed = (".".join(map(str, each)) for each in (version, OLDEST_TO_REPLICATE))
        raise api.unavailable(
            f"runs nats-server {found}, which can lose records from a replicated stream. "
            f"Upgrade to {needed} or newer, or keep to one replica"
        )


async def _find(api: Api, name: str | None) -> StreamConfig | None:
    info = await api.retry(lambda: api.call_unless([_NO_STREAM], api.js.stream_info, name))
    return info.config if info else None


async def _find_by_subject(api: Api) -> StreamConfig | None:
    """An operator may have made the stream under another name."""

    async def name() -> str | None:
        with contextlib.suppress(NotFoundError):
            return await api.js.find_stream_name_by_subject(f"{LOGS}*")
        return None

    return await _find(api, found) if (found := await api.retry(lambda: api.call(name))) else None


async def _create(api: Api, config: StreamConfig, replicas: int) -> StreamConfig:
    """Making a stream again is harmless, so workers may start together."""
    _require_safe_server(api, replicas)
    size = await _size(api, replicas)
    return (await api.retry(lambda: api.call(api.js.add_stream, config, num_replicas=replicas, max_bytes=size))).config


async def _size(api: Api, replicas: int) -> int:
    """No limit, unless the account insists on one. Then each of the two streams takes a quarter of its storage."""
    account = await api.retry(lambda: api.call(api.js.account_info))
    limits = (tier if (tier := (account.tiers or {}).get(f"R{replicas}")) else account).limits
    if not limits.max_bytes_required:
        return -1
    sizes = (_LARGEST, limits.storage_max_stream_bytes, limits.max_storage // (4 * replicas))
    return min(size for size in sizes if size > 0)
