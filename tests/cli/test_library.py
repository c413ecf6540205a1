"""What every built-in effect promises. Shells have tests of their own."""

import json
import subprocess

import numpy as np
from support import PROGRAM, RED, ROOT, Case, png_bytes

LANDSCAPE, PORTRAIT = (64, 36), (36, 64)
# At this many times the frame rate, even rain barely moves from frame to frame, and a seam stands out.
SLOWER = 8
STEPS_EACH_SIDE = 3
# The seam is one step among a few, so by chance alone it may be a little the largest.
CHANCE = 1.3


def effects():
    """The description of each effect, by name."""
    if not PROGRAM.is_file():
        return {}
    listing = subprocess.run([PROGRAM, "list"], capture_output=True, text=True, check=True).stdout
    shells = {path.stem for path in (ROOT / "scenes/shells").glob("*.yaml")}
    rows = (line.partition(" ") for line in listing.splitlines())
    return {name: description.strip() for name, _, description in rows if name not in shells}


EFFECTS = effects()


class Library(Case):
    def frames(self, name, numbers, size, *options):
        chosen = ",".join(map(str, numbers))
        pixels = self.raw(name, "-q", "-j", 1, "--frames", chosen, "--size", "%dx%d" % size, *options)
        return np.frombuffer(pixels, np.uint8).reshape(len(numbers), size[1], size[0], 4).astype(int)

    def seam_and_largest_other_step(self, name, info, *options):
        options = ("--fps", info["fps"] * SLOWER, "-D", "post.dither=false", *options)
        count = info["frames"] * SLOWER
        side = STEPS_EACH_SIDE + 1
        ends = self.frames(name, [*range(side), *range(count - side, count)], LANDSCAPE, *options)
        steps = np.abs(np.diff(np.roll(ends, side, axis=0), axis=0)).sum(axis=(1, 2, 3))
        return steps[STEPS_EACH_SIDE], np.delete(steps, STEPS_EACH_SIDE).max()

    def check(self, name):
        self.assertTrue(EFFECTS[name], "it has no description")
        text = (ROOT / f"scenes/{name}.yaml").read_text()
        coarse = ("-D", "detail=0.25") if "\ngases:" in text else ()
        loaded = self.sparkreel("info", name, "--json", *coarse)
        self.assertEqual(loaded.stderr, "")
        info = json.loads(loaded.stdout)
        self.assertTrue(info["params"], "it has no params")

        # With its scenery left out, whatever shows is the effect itself. A one-shot may be over early or start late.
        for size in (LANDSCAPE, PORTRAIT):
            moments = (self.frames(name, [int(info["frames"] * share)], size, "--background", "transparent", *coarse)[0]
                       for share in (0.15, 0.4, 0.7))
            alpha = next((frame[..., 3] for frame in moments if (frame[..., 3] > 4).sum() >= 8), None)
            self.assertIsNotNone(alpha, f"nothing shows at {size}")
            self.assertGreater((alpha < 255).mean(), 0.1, f"it hides the footage at {size}")

        if "\nloop: true" in text:
            seam, other = self.seam_and_largest_other_step(name, info, *coarse)
            self.assertLessEqual(seam, other * CHANCE, "the loop has a seam")

    def test_every_scene_file_is_listed(self):
        self.assertEqual(set(EFFECTS), {path.stem for path in (ROOT / "scenes").glob("*.yaml")})

    def test_the_measure_finds_the_seam_of_a_clip_that_does_not_loop(self):
        seam, other = self.seam_and_largest_other_step("bokeh", self.info("bokeh"), "-D", "loop=false")
        self.assertGreater(seam, other * CHANCE)

    def test_an_image_alone_replaces_the_word_and_keeps_its_colour_and_proportions(self):
        logo = self.write("logo.png", png_bytes(np.full((40, 20, 4), (*RED, 255))))
        for name, at in (("dissolve", 0.8), ("gather", 4.5)):
            with self.subTest(name):
                grains = self.dump(name, at, "-D", f"image={logo}", "-D", "amount=0.02").of("grains")
                self.assertNear(np.ptp(grains.y) / np.ptp(grains.x), 2, 0.05)
                self.assertNear(np.column_stack([grains.r, grains.g, grains.b]), (1, 0, 0), 0.01)

    def test_a_model_alone_replaces_the_volume(self):
        corners = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\n"
        model = self.write("tetrahedron.obj", corners + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n")
        motes = self.dump("swarm", 1, "-D", f"model={model}", "-D", "amount=0.05", "-D", "restless=0").of("motes")
        toward_faces = motes.position @ -np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]).T
        self.assertNear(toward_faces.max(axis=0), 3.4 / 2, 0.03)

    def test_an_unknown_word_is_refused_with_the_known_ones(self):
        self.refused("info", "swarm", "-D", "volume=egg", status=2, saying='"egg" is not one of: sphere, box, ring')

    def test_a_selection_that_selects_by_itself_is_refused(self):
        self.refused("info", "swarm", "-D", "volume={case: $volume, of: {a: b}}", saying="circle")


for effect in EFFECTS:
    setattr(Library, f"test_effect_{effect}", lambda self, name=effect: self.check(name))
