"""The editor in a real window, and a pointer and keys to work it with."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Point = tuple[float, float]
T = TypeVar("T")

# A busy machine draws an unoptimised window slowly.
PATIENCE = 120.0


def wait_for(what: str, find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while (found := find()) is None or found is False:
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return found


def xdotool(*words: object) -> str:
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout


class Hands:
    """All that the editor keeps of its own goes into `home`."""

    def __init__(self, home: Path, pictures: Path | None = None) -> None:
        self.home, self.pictures = home, pictures
        self.layout = home / "layout.json"
        self.editor: subprocess.Popen[bytes] | None = None
        self.at: Point = (0.0, 0.0)

    def start(self, command: list[str], folder: Path) -> None:
        self.layout.unlink(missing_ok=True)
        own = {"TIMELINE_EDITOR_LAYOUT": str(self.layout), "XDG_STATE_HOME": str(self.home / "state")}
        self.editor = subprocess.Popen(command, cwd=folder, env=os.environ | own)
        self.find("File")
        # There is no window manager to give it the keyboard.
        xdotool("search", "--sync", "--onlyvisible", "--name", "timeline editor", "windowfocus", "--sync")
        self.move((800, 12))

    def quit(self) -> None:
        xdotool("key", "ctrl+q")
        assert self.editor and self.editor.wait(PATIENCE) == 0

    def kill(self) -> None:
        if self.editor:
            self.editor.kill()
            self.editor.wait()

    def read(self) -> tuple[int, list[tuple[str, list[float]]]]:
        assert not self.editor or self.editor.poll() is None, "the editor has ended"
        if not self.layout.exists():
            return 0, []
        layout = json.loads(self.layout.read_text())
        return layout["frame"], [(widget["name"], widget["rect"]) for widget in layout["widgets"]]

    def names(self) -> list[str]:
        return [name for name, _ in self.read()[1]]

    def rect(self, name: str) -> list[float]:
        """Of the widget with this name, or else with a name that starts so. A field lies right of its label."""

        def look() -> list[float] | None:
            widgets = self.read()[1]
            same = [rect for own, rect in widgets if own == name]
            like = [rect for own, rect in widgets if own.startswith(name)]
            return max(same or like, key=lambda rect: (rect[0], -rect[1]), default=None)

        return wait_for(f"`{name}` among {self.names()}", look)

    def find(self, name: str, across: float = 0.5, down: float = 0.5) -> Point:
        left, top, right, bottom = self.rect(name)
        return left + (right - left) * across, top + (bottom - top) * down

    def do(self, *words: object) -> None:
        """Returns once the editor has had a frame to take it in, and another to show it."""
        before = self.read()[0]
        xdotool(*words)
        for count, patience in [(1, 2.0), (2, 0.6), (3, 0.2)]:
            deadline = time.monotonic() + patience
            while self.read()[0] < before + count and time.monotonic() < deadline:
                time.sleep(0.01)

    def move(self, to: Point | str) -> None:
        point = self.find(to) if isinstance(to, str) else to
        if (round(point[0]), round(point[1])) != self.at:
            self.at = round(point[0]), round(point[1])
            self.do("mousemove", *self.at)

    def click(self, at: Point | str, button: int = 1) -> None:
        self.move(at)
        self.do("click", button)

    def menu(self, at: Point | str, *lines: str) -> None:
        self.click(at, 3)
        for line in lines:
            self.click(line)

    def drag(self, start: Point | str, end: Point | str, button: int = 1, picture: str | None = None) -> None:
        self.move(start)
        (x, y), to = self.at, self.find(end) if isinstance(end, str) else end
        self.do("mousedown", button)
        for share in [0.3, 0.7, 1.0]:
            self.move((x + (to[0] - x) * share, y + (to[1] - y) * share))
        if picture:
            self.look(picture)
        self.do("mouseup", button)

    def key(self, *keys: str) -> None:
        for key in keys:
            self.do("key", key)

    def fill(self, field: str, text: str, then: str = "Return") -> None:
        self.click(field)
        self.key("ctrl+a")
        self.do("type", "--delay", 1, text)
        self.key(then)

    def look(self, name: str) -> None:
        """Saves a picture of the screen, if pictures are wanted."""
        if self.pictures:
            time.sleep(1.5)
            grab = ["ffmpeg", "-loglevel", "error", "-nostdin", "-y", "-f", "x11grab", "-draw_mouse", "0"]
            grab += ["-i", os.environ["DISPLAY"]]
            subprocess.run([*grab, "-frames:v", "1", "-pix_fmt", "rgb24", self.pictures / f"{name}.png"], check=True)
