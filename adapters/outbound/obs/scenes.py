"""What doomclock does in OBS: plays a cue, and puts a table on the canvas."""

import contextlib
import re

from doomclock.adapters.outbound.obs.client import Client, Data, Declined
from doomclock.domain.kernel.refusal import did_you_mean
from doomclock.domain.kernel.values import name_key

_BROWSER = "browser_source"
_MEDIA = ("ffmpeg_source", "vlc_source")
_OURS = re.compile(r"doomclock ([a-z0-9_-]+) (overlay|board|caption)")
_BOTTOM_LEFT = 9
_MONITOR_AND_OUTPUT = "OBS_MONITORING_TYPE_MONITOR_AND_OUTPUT"


def source_name(table: str, part: str) -> str:
    return f"doomclock {table} {part}"


async def cue(obs: Client, label: str) -> str:
    """What came of it, in a sentence for the GM."""
    scenes = [scene["sceneName"] for scene in (await obs.ask("GetSceneList"))["scenes"]]
    if scene := _named(label, scenes):
        await obs.ask("SetCurrentProgramScene", sceneName=scene)
        return f'The last cue switched to the scene "{scene}".'
    media = [name for name, kind in (await _inputs(obs)).items() if kind in _MEDIA]
    if source := _named(label, media):
        if not (await obs.ask("GetSourceActive", sourceName=source))["videoActive"]:
            return (
                f'The last cue did nothing: "{source}" is not showing in the scene that is on air, so it cannot play.'
            )
        restart = "OBS_WEBSOCKET_MEDIA_INPUT_ACTION_RESTART"
        await obs.ask("TriggerMediaInputAction", inputName=source, mediaAction=restart)
        return f'The last cue restarted "{source}".'
    return f'The last cue did nothing: OBS has no scene or media source "{label}".{did_you_mean(label, scenes + media)}'


async def add(obs: Client, table: str, overlay: str) -> tuple[str, bool]:
    """What came of it, and whether the table is drawn in text sources, which have to be kept up to date."""
    scene = (await obs.ask("GetCurrentProgramScene"))["currentProgramSceneName"]
    video, kinds = await obs.ask("GetVideoSettings"), (await obs.ask("GetInputKindList"))["inputKinds"]
    width, height = video["baseWidth"], video["baseHeight"]
    if _BROWSER in kinds:
        added = await _put_overlay(obs, scene, source_name(table, "overlay"), overlay, width, height)
        return f'The overlay {"is" if added else "was already"} in the scene "{scene}".', False
    kind = max((kind for kind in kinds if kind.startswith("text_")), default="text_ft2_source_v2")
    margin, text = height // 30, {"font": {"face": "Sans Serif", "size": height // 24}, "outline": True}
    corner = {"positionX": margin, "positionY": margin}
    added = await _put(obs, scene, source_name(table, "board"), kind, text, corner)
    foot = {"positionX": margin, "positionY": height - margin, "alignment": _BOTTOM_LEFT}
    wrapped = {**text, "word_wrap": True, "custom_width": width - 2 * margin}
    added |= await _put(obs, scene, source_name(table, "caption"), kind, wrapped, foot)
    are = "are" if added else "were already"
    return f'This OBS has no browser source, so the board and the caption {are} in the scene "{scene}" as text.', True


async def refresh(obs: Client) -> set[str]:
    """Reload the overlays, which OBS never retries if it started first. Gives the tables that are drawn in text."""
    in_text = set()
    for name, kind in (await _inputs(obs)).items():
        if (ours := _OURS.fullmatch(name)) and kind == _BROWSER:
            await obs.ask("PressInputPropertiesButton", inputName=name, propertyName="refreshnocache")
        elif ours:
            in_text.add(ours[1])
    return in_text


async def _put_overlay(obs: Client, scene: str, name: str, url: str, width: int, height: int) -> bool:
    """Both the GM and the stream hear its sounds, and each only once.

    They play on the desktop, if OBS captures that. Otherwise they go through OBS's mixer, which plays them back.
    """
    special, is_new = await obs.ask("GetSpecialInputs"), name not in await _inputs(obs)
    reroute = not (special.get("desktop1") or special.get("desktop2"))
    page = {"url": url, "width": width, "height": height, "reroute_audio": reroute}
    added = await _put(obs, scene, name, _BROWSER, page)
    if is_new and reroute:
        with contextlib.suppress(Declined):  # Not every system can play back.
            await obs.ask("SetInputAudioMonitorType", inputName=name, monitorType=_MONITOR_AND_OUTPUT)
    return added


async def _put(obs: Client, scene: str, name: str, kind: str, settings: Data, place: Data | None = None) -> bool:
    """False if it was there already. One source serves every scene, and keeps the look that the GM has given it."""
    if name not in await _inputs(obs):
        item = await obs.ask("CreateInput", sceneName=scene, inputName=name, inputKind=kind, inputSettings=settings)
    else:
        if "url" in settings:
            await obs.ask("SetInputSettings", inputName=name, inputSettings={"url": settings["url"]})
        if await _holds(obs, scene, name):
            return False
        item = await obs.ask("CreateSceneItem", sceneName=scene, sourceName=name)
    if place:
        await obs.ask(
            "SetSceneItemTransform", sceneName=scene, sceneItemId=item["sceneItemId"], sceneItemTransform=place
        )
    return True


async def _holds(obs: Client, scene: str, name: str, listing: str = "GetSceneItemList") -> bool:
    """Also looks in the scene's groups and nested scenes."""
    for item in (await obs.ask(listing, sceneName=scene))["sceneItems"]:
        nested = item.get("sourceType") == "OBS_SOURCE_TYPE_SCENE"
        inner = "GetGroupSceneItemList" if item.get("isGroup") else "GetSceneItemList"
        if item["sourceName"] == name or (nested and await _holds(obs, item["sourceName"], name, inner)):
            return True
    return False


async def _inputs(obs: Client) -> dict[str, str]:
    return {each["inputName"]: each["inputKind"] for each in (await obs.ask("GetInputList"))["inputs"]}


def _named(label: str, names: list[str]) -> str | None:
    return label if label in names else next((name for name in names if name_key(name) == name_key(label)), None)
