"""Links, against the geometry of the particles that they join. The search itself is tested in tests/unit/draw/links.c."""

import numpy as np
from support import Case, decibels, one, png_bytes, to_linear

SIDE = 128
SIZE = (SIDE, SIDE)
MEAN = 8 / 15  # of (1 - y^2)^2, the light across a line
CAMERA = {"position": [0, 0, 10], "look_at": [0, 0, 0], "fov": 30}
FOCAL = SIDE / 2 / np.tan(np.radians(15))


def at(*places, **keys):
    """Unseen particles, one at each place."""
    chosen = [" + ".join(f"(index == {i}) * ({place[axis]})" for i, place in enumerate(places))
              for axis in range(len(places[0]))]
    return one(bursts=[{"at": 0, "count": len(places)}], offset=chosen, **{"draw": "none", **keys})


def scene(emitter, camera="pixels", **keys):
    return {"size": "%dx%d" % SIZE, "camera": camera, "post": {"dither": False, "bloom": 0}, "emitters": {"a": emitter},
            **keys}


def line(**keys):
    return {"distance": 1000, "fade": 0, "width": 2, "intensity": 0.5, **keys}


def receding(**keys):
    """It crosses z = 0 in the middle of the picture, and its left half is the nearer."""
    return scene(at([-1.5, 0, 3], [1.5, 0, -3], links=line(width=0.08)), CAMERA, **keys)


def crowd(**links):
    return scene({"rate": 150, "life": 1, "shape": {"sphere": 2}, "speed": 0.5, "size": 0.15, "color": "[rand(), 0.6, 1]",
                  "links": {"faces": 0.2, **links}}, {**CAMERA, "aperture": 0.3}, duration=2)


class Links(Case):
    def light(self, scene, *options, at=1):
        return to_linear(self.still(scene, *options, at=at, size=SIZE)[..., :3] / 255) / 0.5

    def totals(self, scene):
        frames = np.frombuffer(self.raw(scene), np.uint8).reshape(-1, SIDE, SIDE, 4)
        return to_linear(frames[..., 0] / 255) / 0.5

    def test_a_line_has_its_width_and_fades_with_distance_by_a_power(self):
        for width, fade in (0.5, 0), (2, 1), (10, 2):
            light = self.light(scene(at([14, 64], [114, 64], links=line(distance=250, width=width, fade=fade))))
            self.assertNear(light[:, 25:100, 0].sum(0) / (width * MEAN), 0.6**fade, 0.03)
        self.assertEqual(self.light(scene(at([14, 64], [114, 64], links=line(distance=99)))).max(), 0)

    def test_it_takes_size_colour_and_the_lesser_alpha_from_its_particles(self):
        pair = at([14, 64], [114, 64], size=8, color="[1 - index, 0, index]", alpha="1 - index / 2",
                  links={"distance": 1000, "fade": 0, "intensity": 0.5})
        along = self.light(scene(pair))[:, 20:108].sum(0) / (2 * MEAN * 0.5)
        share = (np.arange(20, 108) + 0.5 - 14) / 100
        self.assertNear(along, np.column_stack([1 - share, 0 * share, share]), 0.07)

    def test_the_defaults_show_something_and_a_number_is_the_distance(self):
        for links in {}, 2:
            self.assertGreater(self.light({"emitters": {"a": {"rate": 50, "draw": "none", "links": links}}}).max(), 0.2)

    def test_one_neighbour_gives_way_to_another_by_degrees(self):
        passing = at([64, 64], [24, 64], [64, "130 - 20 * t"], links=line(most=1))
        frames = self.totals(scene(passing, duration=2))[15:]
        old, new = frames[:, :, 40].sum(1) / (2 * MEAN), frames[:, 75].sum(1) / (2 * MEAN)
        self.assertNear([old[0], new[0], old[-1], new[-1]], [1, 0, 0, 1], 0.03)
        self.assertEqual((old * new).max(), 0)
        self.assertLess(np.abs(np.diff([old, new])).max(), 0.15)

    def test_a_birth_and_a_death_pop_neither_their_own_line_nor_the_one_displaced(self):
        visited = one(bursts=[{"at": 0, "count": 2}, {"at": 1, "count": 1}], life="count == 1 ? 2 : 100", draw="none",
                      position=["count == 1 ? 64 : 64 - 40 * index", "count == 1 ? 84 : 64"], links=line(most=1, ease=0.6))
        frames = self.totals(scene(visited, duration=3.2, fps=120))[80:]
        old, new = frames[:, :, 40].sum(1) / (2 * MEAN), frames[:, 75].sum(1) / (2 * MEAN)
        self.assertNear([old[0], new[0], old[160], new[160], old[-1], new[-1]], [1, 0, 0, 1, 1, 0], 0.03)
        self.assertLess(np.abs(np.diff([old, new])).max(), 0.2)

    def test_a_face_fills_its_triangle_at_any_size_and_where_the_frame_cuts_it(self):
        y, x = np.mgrid[:SIDE, :SIDE] + 0.5
        for corners in [[60, 60], [75, 63], [64, 72]], [[10, 20], [120, 50], [40, 110]], [[-300, 20], [120, 50], [40, 400]]:
            light = self.light(scene(at(*corners, links=line(width=0, faces=0.5))))[..., 0] / 0.5
            inside = np.min([((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / np.hypot(*np.subtract(a, b))
                             for a, b in zip(corners, corners[1:] + corners[:1])], axis=0)
            self.assertNear(light[inside > 1.5], 1, 0.04)
            self.assertNear(light[inside < -2], 0, 0.04)
            self.assertNear(light.sum() / np.clip(inside + 0.5, 0, 1).sum(), 1, 0.04)

    def test_the_lens_blurs_a_line_but_for_where_it_passes_through_the_focus(self):
        sharp, blurred = (self.light({**receding(), "camera": {**CAMERA, "aperture": aperture}})[..., 0]
                          for aperture in (0, 1))
        self.assertNear(blurred[:, 30:80].sum(0) / sharp[:, 30:80].sum(0), 1, 0.12)
        self.assertLess(blurred[:, 25].max(), 0.4 * sharp[:, 25].max())
        self.assertGreater(blurred[:, 64].max(), 0.7 * sharp[:, 64].max())

    def test_a_wall_or_a_matte_hides_the_part_behind_it(self):
        self.write("white.png", png_bytes(np.full((SIDE, SIDE, 4), 255)))
        wall = {"objects": {"wall": {"box": [20, 20, 0.002], "material": {"color": "black", "specular": 0}}}}
        matte = {"mattes": {"all": {"file": "white.png", "distance": 10}}}
        face = scene(at([-1.5, 1, 3], [-1.5, -1, 3], [1.5, 0, -3], links=line(width=0, faces=1)), CAMERA)
        for whole in receding(), face:
            seen = self.light(whole)
            self.assertGreater(seen[:, 70:80].max(), 0.3)
            for hider in wall, matte:
                cut = self.light({**whole, **hider})
                self.assertNear(cut[:, 20:60].sum(0) / seen[:, 20:60].sum(0), 1, 0.06)
                self.assertEqual(cut[:, 68:].max(), 0)

    def test_a_line_that_passes_the_camera_is_cut_short(self):
        light = self.light(scene(at([0.5, 0, 0], [0.5, 0, 30], links=line(width=0.04)), CAMERA))[..., 0]
        self.assertEqual(light[:, :72].max(), 0)
        self.assertGreater(light[:, 80:].max(0).min(), 0.3)

    def test_water_reflects_it(self):
        pond = {"pond": {"plane": {}, "material": {"color": "black", "reflect": 1}}}
        camera = {"position": [0, 0.3, 10], "look_at": [0, 0, 0], "fov": 30}
        with_it, without = (self.light(scene(at([-1, 1, 0], [1, 1, 0], links=line(width=width)), camera, objects=pond))
                            for width in (0.1, 0))
        below = (with_it - without)[64:, 64, 0]
        self.assertNear(below.argmax() + 0.5, FOCAL / 10, 1.5)
        self.assertGreater(below.max(), 0.1)

    def test_it_covers_if_its_particles_do(self):
        dark = at([14, 64], [114, 64], color="#606060", alpha=0.5, draw="disc", size=1, links=line(width=20, intensity=1))
        self.assertNear(self.still(scene(dark), "--background", "transparent", at=1, size=SIZE)[64, 64], [96, 96, 96, 127], 3)

    def test_its_depth_is_in_the_pass(self):
        self.sparkreel("render", self.scene(receding()), "-q", "--at", 1, "--pass", "depth=pass.exr")
        planes = self.tool("ffmpeg", "-v", "error", "-i", "pass.exr", "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-")
        slope = (np.arange(20, 85) + 0.5 - SIDE / 2) / FOCAL
        self.assertNear(np.frombuffer(planes, "<f4").reshape(4, SIDE, SIDE)[0, 64, 20:85], 10 / (1 - 2 * slope), 0.2)

    def test_a_frame_is_the_same_alone_and_on_any_threads(self):
        for blend in "add", "alpha":
            whole = self.raw(crowd(blend=blend), "--frames", "0-45", "--threads", 3)
            self.assertSameBytes(self.raw(crowd(blend=blend), "--frames", 45, "--threads", 1), whole[-4 * SIDE * SIDE:])

    def test_it_is_near_the_reference(self):
        usual, truth = (self.still(crowd(), "--quality", quality, at=1.5, size=(256, 256))
                        for quality in ("normal", "reference"))
        self.assertGreater(decibels(usual, truth), 35)

    def test_lines_cross_the_seam_of_a_loop(self):
        # The one born in the last round is joined to the one born in this.
        looped = scene({"rate": 1, "life": 2, "position": [14, 64], "velocity": [50, 0], "draw": "none",
                        "links": line(ease=0.1)}, loop=True, duration=2)
        self.assertNear(self.light(looped, at=0.5)[:, 50:80, 0].sum(0) / (2 * MEAN), 1, 0.03)

    def test_mistakes_are_refused(self):
        for links, saying in ({"most": 33}, "most"), ({"distanse": 1}, "distance"), ([1] * 9, "limit of 8"):
            self.refused("info", self.scene(scene(one(links=links))), saying=[saying])
