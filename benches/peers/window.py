"""Segue's preview on a private X server, whose pixels are read straight from its frame buffer."""

import os
import struct
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from scenes import H, W, Colour


@contextmanager
def preview(story: Path) -> Iterator[Callable[[Colour], float]]:
    """Yields a function that waits until the middle of the window has a colour, and returns the seconds that took."""
    with ExitStack() as stack:
        screen = ["-screen", "0", f"{W}x{H}x24", "-fbdir", str(story.parent)]
        xvfb = ["Xvfb", "-displayfd", "1", "-noreset", "-nocursor", *screen]
        server = stack.enter_context(subprocess.Popen(xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(server.terminate)
        assert server.stdout
        env = os.environ | {"WAYLAND_DISPLAY": "", "DISPLAY": f":{int(server.stdout.readline())}"}
        player = stack.enter_context(subprocess.Popen([os.environ["SEGUE"], "play", story], env=env))
        stack.callback(player.terminate)
        find = ["xdotool", "search", "--sync", "--onlyvisible", "--name", story.name, "getwindowgeometry", "--shell"]
        lines = subprocess.check_output(find, env=env, text=True, timeout=30).split()
        box = {name: int(value) for name, value in (line.split("=") for line in lines)}

        # The file is an X window dump: a header, a colour map, and then the pixels as BGRX.
        dump = story.parent / "Xvfb_screen0"
        header = struct.unpack(">25I", dump.read_bytes()[:100])
        pixels = np.memmap(dump, np.uint8, "r", header[0] + 12 * header[19], (H, W, 4))
        middle = pixels[box["Y"] + box["HEIGHT"] // 2, box["X"] + box["WIDTH"] // 2, 2::-1]

        def wait_for(colour: Colour) -> float:
            start = time.perf_counter()
            while tuple(middle) != colour:
                assert time.perf_counter() - start < 20, f"the window shows {middle}, not {colour}"
                time.sleep(0.001)
            return time.perf_counter() - start

        yield wait_for
