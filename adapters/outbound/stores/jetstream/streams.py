"""The two streams of a store: how they are made, and which existing ones cannot be trusted with a log."""

from collections.abc import Iterator

from doomclock.adapters.outbound.stores.jetstream.api import Api, Json

LOGS = "doomclock.log."
BUCKET = "KV_doomclock"
KEYS = "$KV.doomclock."
OLDEST_TO_REPLICATE = (2, 10, 26)
_NO_STREAM = 10059
_LARGEST = 1024**3

_LOG: Json = {
    "name": "DOOMCLOCK",
    "description": "doomclock: one subject for each table's log",
    "subjects": [f"{LOGS}*"],
    "storage": "file",
    "discard": "new",
    "deny_delete": True,
    "deny_purge": True,
}
# What NATS's own tools know as the key-value bucket `doomclock`.
_BUCKET: Json = {
    "name": BUCKET,
    "description": "doomclock: snapshots and seats",
    "subjects": [f"{KEYS}>"],
    "storage": "file",
    "discard": "new",
    "max_msgs_per_subject": 1,
    "allow_rollup_hdrs": True,
    "deny_delete": True,
}


async def prepare(api: Api, replicas: int | None, *, create: bool) -> str | None:
    """The name of the stream that holds the logs, or None if there is none and none is to be made."""
    log = await _find(api, _LOG["name"]) or await _find_by_subject(api)
    if not log and not create:
        return None
    log = log or await _create(api, _LOG, replicas or 1)
    vet(api, log)
    if log["num_replicas"] < (replicas or 1):
        raise api.unavailable(
            f"has a stream with {log['num_replicas']} of the {replicas} replicas asked for. "
            f"Leave out --replicas, or run: nats stream edit {log['name']} --replicas {replicas}"
        )
    vet(api, await _find(api, BUCKET) or await _create(api, _BUCKET, log["num_replicas"]))
    return str(log["name"])


def vet(api: Api, config: Json) -> None:
    """Refuse a stream that could lose what it has acknowledged."""
    _vet_server(api, config["num_replicas"])
    if dangers := list(_dangers(config)):
        raise api.unavailable(
            f"is refused, because its stream {config['name']} could drop records: {'; '.join(dangers)}. "
            "Change the stream, or use another account"
        )


def _dangers(config: Json) -> Iterator[str]:
    if config["storage"] != "file":
        yield "its storage is memory"
    if config["retention"] != "limits":
        yield f"its retention is {config['retention']}"
    if config["max_age"] > 0:
        yield "it has a max_age"
    for limit in ("max_msgs", "max_bytes"):
        if config[limit] > 0 and config["discard"] == "old":
            yield f"it discards old messages at its {limit}"
    if config.get("persist_mode") == "async":
        yield "its persist_mode is async"
    if config["name"] == BUCKET:
        return
    if config["max_msgs_per_subject"] > 0 and not config.get("discard_new_per_subject"):
        yield "it discards old messages at its max_msgs_per_subject"
    if config.get("allow_rollup_hdrs"):
        yield "it allows rollups"
    if config.get("subjects") not in ([f"{LOGS}*"], [f"{LOGS}>"]) or config.get("subject_transform"):
        yield f"its subjects are not exactly {LOGS}*"


def _vet_server(api: Api, replicas: int) -> None:
    server = api.client.connected_server_version
    version = (server.major, server.minor, server.patch)
    if replicas > 1 and api.client.is_connected and version < OLDEST_TO_REPLICATE:
        found, needed = (".".join(map(str, each)) for each in (version, OLDEST_TO_REPLICATE))
        raise api.unavailable(
            f"runs nats-server {found}, which can lose records from a replicated stream. "
            f"Upgrade to {needed} or newer, or keep to one replica"
        )


async def _find(api: Api, name: str) -> Json | None:
    return (await api.persist(lambda: api.ask(f"STREAM.INFO.{name}", unless=[_NO_STREAM]))).get("config")


async def _find_by_subject(api: Api) -> Json | None:
    """An operator may have made the stream under another name."""
    names = (await api.persist(lambda: api.ask("STREAM.NAMES", {"subject": f"{LOGS}*"})))["streams"]
    return await _find(api, names[0]) if names else None


async def _create(api: Api, config: Json, replicas: int) -> Json:
    """Making a stream again is harmless, so workers may start together."""
    _vet_server(api, replicas)
    config = {**config, "num_replicas": replicas, "max_bytes": await _size(api, replicas)}
    made = await api.persist(lambda: api.ask(f"STREAM.CREATE.{config['name']}", config))
    return dict(made["config"])


async def _size(api: Api, replicas: int) -> int:
    """No limit, unless the account insists on one. Then each of the two streams takes a quarter of its storage."""
    account = await api.persist(lambda: api.ask("INFO"))
    limits = account.get("tiers", {}).get(f"R{replicas}", account)["limits"]
    if not limits.get("max_bytes_required"):
        return -1
    sizes = (_LARGEST, limits.get("storage_max_stream_bytes", 0), limits["max_storage"] // (4 * replicas))
    return int(min(size for size in sizes if size > 0))
