"""A server that speaks as much of obs-websocket 5 as doomclock uses, for what a real OBS cannot be made to do."""

import base64
import contextlib
import hashlib
import threading

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.processes import free_port

PASSWORD = "pässword-of-obs-41c9"
_CHALLENGE = {"salt": "salt", "challenge": "challenge"}


def _hashed(text):
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


class StandIn:
    """`asked` lists the requests that it was sent. While `silent`, it answers none."""

    def __init__(self, browser=True):
        self.port = free_port()
        self.url = f"ws://127.0.0.1:{self.port}"
        self.kinds = ["ffmpeg_source", "text_gdiplus_v2", *["browser_source"] * browser]
        self.scenes, self.scene = {"Table": [], "The End": []}, "Table"
        self.inputs = {"Gong": {"kind": "ffmpeg_source"}}
        self.record = {"outputActive": False, "outputPaused": False, "outputDuration": 0}
        self.stream = lambda: {"outputActive": False, "outputDuration": 0}
        self.profile = {"DelayEnable": "false", "DelaySec": "20", "DelayPreserve": "true"}
        self.desktop = "Desktop Audio"
        self.path, self.asked, self.silent, self._clients = "", [], False, []

    def start(self):
        self._server = serve(self._talk, "127.0.0.1", self.port, subprotocols=["obswebsocket.msgpack"])
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def stop(self):
        self._server.shutdown()
        for client in self._clients.copy():
            client.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def kick(self):
        for client in self._clients.copy():
            client.close(4011)

    def announce(self, event, **data):
        for client in self._clients:
            client.send(msgspec.msgpack.encode({"op": 5, "d": {"eventType": event, "eventData": data}}))

    def state(self, state, output="Record", **data):
        self.announce(f"{output}StateChanged", outputState=f"OBS_WEBSOCKET_OUTPUT_{state}", **data)

    def requests(self, name):
        return [data for request, data in self.asked if request == name]

    def _talk(self, client):
        def send(op, **data):
            client.send(msgspec.msgpack.encode({"op": op, "d": data}))

        with contextlib.suppress(ConnectionClosed):
            send(0, rpcVersion=1, authentication=_CHALLENGE)
            proof = msgspec.msgpack.decode(client.recv())["d"].get("authentication")
            if proof != _hashed(_hashed(f"{PASSWORD}salt") + "challenge"):
                return client.close(4009)
            send(2, negotiatedRpcVersion=1)
            self._clients.append(client)
            try:
                for message in client:
                    asked = msgspec.msgpack.decode(message)["d"]
                    data = asked.pop("requestData", {})
                    answer = None if self.silent else self._answer(asked["requestType"], **data)
                    self.asked.append((asked["requestType"], data))
                    status = {"result": answer is not None, "code": 600 if answer is None else 100}
                    if not self.silent:
                        send(7, **asked, requestStatus=status, responseData=answer)
            finally:
                self._clients.remove(client)
        return None

    def _answer(self, request, **data):
        match request:
            case "GetVideoSettings":
                return {"baseWidth": 2560, "baseHeight": 1440, "fpsNumerator": 60000, "fpsDenominator": 1001}
            case "GetRecordStatus":
                return self.record
            case "GetStreamStatus":
                return self.stream()
            case "GetProfileParameter":
                return {"parameterValue": self.profile[data["parameterName"]]}
            case "GetSpecialInputs":
                return {"desktop1": self.desktop, "desktop2": None}
            case "GetSourceActive":
                return {"videoActive": data["sourceName"] in self.scenes[self.scene]}
            case "GetOutputSettings" if data["outputName"] == "adv_file_output":
                return {"outputSettings": {"path": self.path}}
            case "GetSceneList":
                return {"scenes": [{"sceneName": name} for name in self.scenes]}
            case "GetCurrentProgramScene":
                return {"currentProgramSceneName": self.scene}
            case "SetCurrentProgramScene":
                self.scene = data["sceneName"]
            case "GetInputKindList":
                return {"inputKinds": self.kinds}
            case "GetInputList":
                return {
                    "inputs": [{"inputName": name, "inputKind": each["kind"]} for name, each in self.inputs.items()]
                }
            case "GetSceneItemList":
                return {"sceneItems": [{"sourceName": name} for name in self.scenes[data["sceneName"]]]}
            case "CreateInput" if data["inputName"] not in self.inputs and data["inputKind"] in self.kinds:
                self.inputs[data["inputName"]] = {"kind": data["inputKind"], **data["inputSettings"]}
                return self._answer("CreateSceneItem", sceneName=data["sceneName"], sourceName=data["inputName"])
            case "CreateSceneItem":
                self.scenes[data["sceneName"]].append(data["sourceName"])
                return {"sceneItemId": len(self.scenes[data["sceneName"]])}
            case "SetInputSettings" if data["inputName"] in self.inputs:
                self.inputs[data["inputName"]].update(data["inputSettings"])
            case (
                "SetSceneItemTransform"
                | "SetInputAudioMonitorType"
                | "TriggerMediaInputAction"
                | "PressInputPropertiesButton"
            ):
                pass
            case _:
                return None
        return {}
