"""Usage: seeds.py FOLDER. Writes each target's first inputs to FOLDER/TARGET/corpus, from the project's own files."""

import base64
import gzip
import plistlib
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import cameras
import test_gdx as gdx
import test_sheets
from support import QUARTERS, ROOT, png_bytes
from test_hge import HgeCase
from test_pex import PexCase
from test_plist import PlistCase

PICTURE = png_bytes(QUARTERS[::8, ::8])
PACKED = base64.b64encode(gzip.compress(PICTURE)).decode()


class Content:
    """Stands in for a test case, so that its writers of files return what they would write."""

    @staticmethod
    def write(_name, content):
        return content


def texts(*patterns):
    return [path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def blocks(language):
    return [block for page in texts("man/*.md") for block in re.findall(f"```{language}\n(.*?)```", page, re.S)]


def seeds():
    scenes = texts("scenes/**/*.yaml")
    values = sorted({value for text in scenes + blocks("yaml") for value in re.findall(r"^ +\w+: (.+)", text, re.M)})
    words = re.findall(r"^[^#\n].*\| (.+)", texts("scenes/shells/vocabulary.txt")[0], re.M)
    curve = gdx.curve((1, 9), (2, 3), gdx.RISE)
    return {
        "scene": [text for text in scenes + blocks("yaml") if len(text) < 3000],
        "value": values[::4] + re.findall(r"`([^`\n]+)`", texts("man/scenes.md")[0]),
        "pex": [PexCase.pex(Content, speed=9, gravity={"x": 1, "y": 2}, radialAcceleration=3, angleVariance=20),
                PexCase.pex(Content, emitterType=1, maxRadius=9, rotatePerSecond=90, texture={"data": PACKED})],
        "plist": [PlistCase.plist(Content, form, **keys) for form in (plistlib.FMT_XML, plistlib.FMT_BINARY)
                  for keys in ({"speed": 9.5, "rotationIsDir": True, "configName": "é"},
                               {"emitterType": 1, "maxRadius": 9, "textureImageData": PACKED})],
        "psi": [HgeCase.psi(Content), HgeCase.psi(Content, speed=(1, 9), radial=(1, 2), spin=(1, 2, 0.5), duration=2)],
        "gdx": [gdx.emitter(old=True), gdx.emitter(options=["continuous"]) + "\n\n" + gdx.emitter(name="b"),
                gdx.emitter(spawn_shape="shape: ellipse\nedges: true\nside: top\n", velocity=curve, angle=curve,
                            rotation=curve, wind=curve, gravity=curve, life_offset=curve, delay=gdx.ranged(5))],
        "cues": blocks("csv") + [test_sheets.PLAIN, test_sheets.PLAIN.encode("utf-16"),
                                 "burst time;shell;caliber;coordinates\n0:05,5;Peony;75mm;1 2 3\n"],
        "phrase": re.findall(r"`([^`\n]+)`", texts("man/fireworks.md")[0]) + [row.replace(",", "") for row in words],
        "camera": [write(cameras.MOVE) for write in cameras.WRITERS.values()],
        "track": [cameras.POINTS, cameras.after_effects(cameras.MOVE), "frame,x,y\n0,1,2\n9,3,4\n"],
        "baseline": [text for text in texts("tests/baselines/*/*/baseline.txt") if len(text) < 4000],
    }


if __name__ == "__main__":
    for target, inputs in seeds().items():
        corpus = Path(sys.argv[1], target, "corpus")
        corpus.mkdir(parents=True, exist_ok=True)
        (corpus.parent / "texture.png").write_bytes(PICTURE)
        kept = [path.read_bytes() for path in ROOT.glob(f"tests/fuzz/regressions/{target}-*")]
        for number, content in enumerate(inputs + kept):
            (corpus / f"seed-{number}").write_bytes(content.encode() if isinstance(content, str) else content)
