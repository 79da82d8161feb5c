"""Turns the lines of `timeline eval`, on standard input, into what frames.c and Frames.cs must print."""

import json
import struct
import sys
from typing import Any

Data = dict[str, Any]


def bits(*numbers: float) -> list[str]:
    return [struct.pack(">f", number).hex() for number in numbers]


def flicks(seconds: float) -> int:
    return round(seconds * 705_600_000)


def transform(of: Data) -> list[str]:
    return bits(*of["position"], *of["rotation"], *of["scale"])


def print_properties(properties: Data) -> None:
    for name, value in properties.items():
        if isinstance(value, bool):
            print("property", name, int(value))
        elif isinstance(value, str):
            print("property", name, value)
        else:
            print("property", name, *bits(*(value if isinstance(value, list) else [value])))


def print_frame(frame: Data) -> None:
    print("status", flicks(frame["clock"]), flicks(frame["time"]), frame["lap"], frame["state"])
    for name, actor in frame["actors"].items():
        print("actor", name, int(actor["active"]), *transform(actor))
        print_properties(actor["properties"])
        for node in actor["nodes"]:
            print("node", node["name"], int(node.get("visible", True)), *transform(node), *bits(*node.get("morph", [])))
    print_properties(frame["properties"])
    if view := frame["camera"]:
        lens = [view[key] for key in ("fov", "near", "far", "focus_distance", "f_stop", "weight")]
        print("camera", view["actor"], view["shot"], *bits(*view["position"], *view["rotation"], *lens))
    for line in frame["subtitles"]:
        print(f"subtitle {line['speaker'] or '-'}: {line['text']}")
    for event in frame["events"]:
        payload = json.dumps(event["payload"], separators=(",", ":"), ensure_ascii=False) if "payload" in event else "-"
        times = flicks(event["time"]), flicks(event.get("to", event["time"]))
        print("event", event["type"], event.get("name", "-"), *times, event.get("choice", "-"), event.get("path", "-"), payload)


for text in sys.stdin:
    print(text, end="")
    print_frame(json.loads(text))
