"""What every format with transparency must do, checked on frames that another program decoded."""

import numpy as np

WIDTH, HEIGHT, FRAMES = 96, 64, 6

# An orange glow, which covers nothing, beside a soft white puff and a solid blue disc. The first and last frames are empty.
_BRIEF = {"bursts": [{"at": 0.05, "count": 1}], "life": 0.4, "speed": 0}
SCENE = {
    "size": f"{WIDTH}x{HEIGHT}", "fps": 10, "duration": FRAMES / 10, "camera": "pixels", "post": {"bloom": 0.2},
    "emitters": {
        "glow": {**_BRIEF, "position": [24, 32, 0], "size": 40, "color": "orange", "draw": {"blend": "add"}},
        "puff": {**_BRIEF, "position": [68, 20, 0], "size": 36, "color": "white", "draw": {"blend": "alpha"}},
        "disc": {**_BRIEF, "position": [68, 50, 0], "size": 16, "color": "#0040ff",
                 "draw": {"as": "disc", "blend": "alpha"}},
    },
}


def frames(pixels, dtype=np.uint8):
    """Raw RGBA of SCENE as floats from 0 to 255, shaped (frame, y, x, channel)."""
    return np.frombuffer(pixels, dtype).reshape(-1, HEIGHT, WIDTH, 4) * (255 / np.iinfo(dtype).max)


def render(case, name, *options):
    """Writes SCENE with a transparent background."""
    case.sparkreel("render", case.scene(SCENE), "--background", "transparent", "-o", name, *options)


def over(clip, level, premultiplied=False):
    """The colours of a clip laid over a plain grey."""
    cover = clip[..., 3:] / 255
    return clip[..., :3] * (1 if premultiplied else cover) + level * (1 - cover)


def over_black(case):
    """Of SCENE's raw transparent frames."""
    return over(frames(case.raw(SCENE, "--background", "transparent")), 0)


def check(case, clip, within=2, premultiplied=False):
    """`clip` comes from `frames`. `within` is in 8-bit steps: 2 for a lossless format."""
    case.assertEqual(len(clip), FRAMES)
    # Light over black is the opaque render. test_alpha.py holds the raw frames to what covers.
    case.assertNear(over(clip, 0, premultiplied)[:, :, :44], frames(case.raw(SCENE))[:, :, :44, :3], within)
    case.assertNear(over(clip, 0, premultiplied), over_black(case), within)
    # Each thing in the scene has one channel at full strength, so over white that channel must not dip at its edge.
    on_white = over(clip, 255, premultiplied)
    case.assertGreaterEqual(on_white.max(axis=-1).min(), 255 - within, "a dark fringe over white")
    case.assertGreater(clip[2, 32, 24, 3], 128, "the glow is missing from the alpha channel")
    case.assertNear(clip[2, 50, 68, 3], 255, within)
    case.assertNear(clip[[0, -1], ..., 3], 0, 0)
