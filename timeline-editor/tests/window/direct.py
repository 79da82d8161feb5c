"""Directs a scene from an empty file, with the pointer and the keys alone, in a real window.

It runs under an X server of at least 1600x960, as `timeline-editor/check` does:

    direct.py TIMELINE [--corpus FOLDER] [--pictures FOLDER]
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hands import Hands, Point

HERE = Path(__file__).resolve().parent


@dataclass
class Cast:
    """The files to use, and places in the stage's view as shares of its sides."""

    scenery: str
    hero: str
    guard: str
    gesture: str
    line: str
    start: Point
    post: Point
    goal: Point
    detour: Point


FIXTURES = Cast(
    "village.glb", "character.glb", "character.glb", "wave", "offer.en.wav",
    start=(0.2, 0.8), post=(0.66, 0.7), goal=(0.48, 0.7), detour=(0.4, 0.84),
)
CORPUS = Cast(
    "set.yaml", "Knight.glb", "Barbarian.glb", "Cheer", "l4.wav",
    start=(0.2, 0.62), post=(0.68, 0.7), goal=(0.48, 0.68), detour=(0.3, 0.72),
)


def beside(point: Point, x: float, y: float) -> Point:
    return point[0] + x, point[1] + y


def fetch(hands: Hands, search: str, asset: str, to: Point | str, picture: str | None = None) -> None:
    hands.click("Assets")
    hands.fill("Search assets", search)
    hands.drag(f"Asset {asset}", to, picture=picture)


def build_the_stage(hands: Hands, cast: Cast) -> None:
    hands.look("01-empty")
    hands.fill("duration", "20")
    hands.fill("Search assets", cast.scenery)
    hands.move(f"Asset {cast.scenery}")
    hands.do("click", "--repeat", 2, "--delay", 30, 1)
    hands.look("02-set")
    for name, model, place in [("hero", cast.hero, cast.start), ("guard", cast.guard, cast.post)]:
        fetch(hands, model, model, hands.find("Stage view", *place), picture=f"03-{name}")
        hands.fill("Rename actors.", name)
    hands.key("e")
    centre = hands.find("Handles")
    hands.drag(beside(centre, 56, 26), beside(centre, -44, 33), picture="04-turn")
    hands.key("w")


def walk(hands: Hands, cast: Cast) -> None:
    hands.fill("Playhead", "1")
    hands.click("Actor hero")
    hands.click(hands.find("Stage view", *cast.goal), 3)
    hands.look("05-menu")
    hands.click("Walk hero here")
    hands.menu(hands.find("Stage view", *cast.detour), "Lead the path through here")
    hands.drag("Point via 1", beside(hands.find("Point via 1"), -14, -6), picture="06-path")


def shoot(hands: Hands) -> None:
    hands.fill("Playhead", "0")
    hands.click("New shot")
    hands.fill("Rename actors.", "wide")
    hands.move("Shot view")
    hands.do("click", "--repeat", 3, "--delay", 30, 4)
    hands.drag("Shot view", beside(hands.find("Shot view"), 0, -25))
    hands.look("07-wide")
    hands.fill("Playhead", "7")
    hands.menu("Actor guard", "New shot of guard", "medium")
    hands.drag("Shot view", beside(hands.find("Shot view"), 80, 0))
    hands.drag("Shot view", beside(hands.find("Shot view"), 70, 0), button=3)
    hands.look("08-framed")
    hands.fill("Playhead", "13")
    hands.menu("Actor guard", "New shot of guard", "over the shoulder of hero")
    hands.fill("Rename actors.", "over hero")
    cut = hands.find("Trim the end of wide")
    hands.drag(cut, beside(cut, -38, 0), picture="09-roll")


def speak(hands: Hands, cast: Cast) -> None:
    hands.fill("Playhead", "8")
    fetch(hands, cast.line, cast.line, "Actor guard", picture="10-line")
    hands.fill("text", "Will you pay the toll?")
    hands.fill("Playhead", "12")
    hands.click("Branches")
    hands.click("Add a choice at the playhead")
    hands.fill("name", "toll")
    hands.fill("Rename choices.accept", "pay")
    hands.look("11-choice")
    hands.fill("Playhead", "14")
    fetch(hands, f"{cast.guard} {cast.gesture}", cast.gesture, "Actor guard")
    hands.menu(f"Clip {cast.gesture}", "Only if", "toll == pay")
    hands.fill("Playhead", "15")
    hands.click("Branches")
    hands.click("Take refuse at toll")
    hands.find(f"Clip {cast.gesture}, turned off")
    hands.look("12-refused")
    hands.click("Take pay at toll")
    assert f"Clip {cast.gesture}" in hands.names()


def check(timeline: str, file: Path) -> None:
    def run(*words: str) -> str:
        return subprocess.run([timeline, *words], cwd=file.parent, check=True, stdout=subprocess.PIPE, text=True).stdout

    def frame(time: float) -> Any:
        return json.loads(run("eval", file.name, "--at", str(time)))

    text = file.read_text()
    print(text)
    run("check", file.name, "--deny-warnings")
    assert max(map(len, text.splitlines())) <= 130
    cameras = [frame(time)["camera"]["actor"] for time in (0, 5.5, 6.5, 12.5, 19.9)]
    assert cameras == ["wide", "wide", "on guard", "on guard", "over hero"], cameras
    assert frame(9)["subtitles"][0]["text"] == "Will you pay the toll?"
    before, after = (frame(time)["actors"]["hero"]["position"] for time in (0, 19))
    assert sum((a - b) ** 2 for a, b in zip(before, after)) > 1, "the hero has not walked"
    for written in ["duration: 20\n", "via: [[", "screen: [", "angle: ", "rotation: [0, -", "if: toll == pay", "default: pay"]:
        assert written in text, written


def direct(timeline: str, project: Path, file: Path, cast: Cast, hands: Hands) -> None:
    def git(*words: str) -> None:
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words], cwd=project, check=True)

    command = [timeline, "edit", file.name, "--mute"]
    file.touch()
    git("init", "-q")
    hands.start(command, file.parent)
    build_the_stage(hands, cast)
    walk(hands, cast)
    shoot(hands)
    speak(hands, cast)

    # Nothing has been saved yet.
    hands.kill()
    assert file.read_text() == ""
    hands.start(command, file.parent)
    hands.find("Unsaved edits from last time are back")
    hands.key("ctrl+s")
    hands.find(f"Saved {file.name}")
    hands.fill("Playhead", "9")
    hands.click("Choose on guard")
    hands.look("13-back")
    check(timeline, file)

    git("add", ".")
    git("commit", "-qm", "Direct the scene")
    hands.click("Clip Will you pay")
    hands.key("ctrl+c")
    hands.fill("Playhead", "16")
    hands.key("ctrl+v", "ctrl+shift+d")
    hands.click("Save")
    hands.find("Changes since the last commit")
    hands.look("14-changes")
    assert any("Will you pay the toll?" in name and "\n" in name for name in hands.names()), hands.names()
    hands.click("OK")
    assert not re.search(r"\d\.\d{4}", file.read_text()), "a number has more digits than anyone would type"

    hands.click("Branches")
    hands.click("Take refuse at toll")
    hands.key("ctrl+e")
    hands.fill("File name", "scene.gif", then="Tab")
    hands.fill("From time", "11.8", then="Tab")
    hands.fill("To time", "12.2", then="Tab")
    hands.click("360p")
    hands.look("15-export")
    hands.click("Export")
    hands.find("Exported scene.gif")
    assert (file.parent / "scene.gif").read_bytes().startswith(b"GIF89a")

    hands.quit()
    assert not any((hands.home / "state/timeline/drafts").iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timeline", type=Path, help="the command, with the editor beside it")
    parser.add_argument("--corpus", type=Path, help="use the third-party `keep` and `gltf` in this folder")
    parser.add_argument("--pictures", type=Path, help="save a picture of each step here; it needs ffmpeg")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project, hands = Path(folder, "project"), Hands(Path(folder), arguments.pictures)
        if arguments.corpus:
            for name in ["keep", "gltf"]:
                shutil.copytree(arguments.corpus / name, project / name)
            file, cast = project / "keep/toll.yaml", CORPUS
        else:
            shutil.copytree(HERE.parents[2] / "fixtures/assets", project / "assets")
            file, cast = project / "toll.yaml", FIXTURES
        try:
            direct(str(arguments.timeline.resolve()), project, file, cast, hands)
        except AssertionError:
            hands.look("failed")
            raise
        finally:
            hands.kill()


if __name__ == "__main__":
    main()
