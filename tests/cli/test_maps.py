"""Images, text, polygons, paths, models and clips, each against its geometry."""

from pathlib import Path

import numpy as np
from support import BLUE, GREEN, QUARTERS, RED, WHITE, Case, one, png_bytes

# A pentagram within the unit circle, and the areas of its parts.
PENTAGRAM = [[np.sin(k * 0.8 * np.pi), np.cos(k * 0.8 * np.pi)] for k in range(5)]
INNER = np.cos(0.4 * np.pi) / np.cos(0.2 * np.pi)
STAR, PENTAGON = 5 * INNER * np.sin(0.2 * np.pi), 2.5 * INNER**2 * np.sin(0.4 * np.pi)
AREAS = {"nonzero": STAR, "evenodd": STAR - PENTAGON}

# From DejaVu Sans Bold's own tables, in ems: the height of H, its width and its advance.
CAPITAL, H_WIDTH, H_ADVANCE = 1493 / 2048, 1338 / 2048, 1714 / 2048


def winding(points, x, y):
    """By adding up angles, which is not how the program does it."""
    rays = (np.array(points) @ [1, 1j])[:, None] - (x + 1j * y)
    return np.rint(np.angle(np.roll(rays, -1, 0) / rays).sum(0) / (2 * np.pi)).astype(int)


def colours(particles):
    return np.column_stack([particles.r, particles.g, particles.b])


def box_obj(low, high):
    """Indexed from the end, so that boxes can follow one another in a file."""
    corners = [f"v {x} {y} {z}\n" for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return "".join(corners + ["f " + " ".join(str(k - 8) for k in face) + "\n" for face in faces])


class MapCase(Case):
    def burst(self, shape, count=4000, camera=None, **keys):
        emitter = one(bursts=count, shape=shape, color="source", alpha="source_alpha", **keys)
        return self.dump({"emitters": {"a": emitter}, **({"camera": camera} if camera else {})}, 0)

    def refuses(self, saying, **keys):
        self.refused("info", self.scene({"emitters": {"a": one(**keys)}}), saying=["scene.yaml:1:", saying])

    def assertBounds(self, values, low, high, within=0.005):
        self.assertNear([values.min(), values.max()], [low, high], within)


class Images(MapCase):
    def image(self, rgba, **keys):
        return {"image": {"file": self.write("a.png", png_bytes(rgba)), **keys}}

    def test_it_stands_upright_in_its_own_colours(self):
        for camera, up, half in ((None, 1, 1), ("pixels", -1, 8)):
            p = self.burst(self.image(QUARTERS, by="alpha"), camera=camera)
            self.assertBounds(p.x, -half, half, half / 50)
            quarter = 2 * (p.y * up < 0) + (p.x > 0)
            self.assertNear(colours(p), np.array([RED, GREEN, BLUE, WHITE])[quarter] / 255, 1e-4)

    def test_density_follows_each_measure(self):
        greys = np.array([0, 51, 102, 255])
        veiled, opaque = [[(255, 0, 0, a) for a in greys]], [[(g, g, g, 255) for g in greys]]
        for rgba, keys, weights in ((veiled, {}, greys), (opaque, {}, greys), (opaque, {"by": "darkness"}, 255 - greys),
                                    (opaque, {"threshold": 0.3}, greys * (greys > 77))):
            p = self.burst(self.image(rgba, width=4, **keys))
            column = np.floor(p.x + 2).astype(int)
            self.assertNear(np.bincount(column, minlength=4), 4000 * weights / weights.sum(), 1)
            self.assertNear(p.a, np.array(rgba)[0, column, 3] / 255, 1e-4)

    def test_width_height_and_depth(self):
        wide = np.full((10, 30, 4), 255)
        self.assertBounds(self.burst(self.image(wide, height=2)).x, -3, 3, 0.02)
        p = self.burst(self.image(wide, width=1, height=4, depth=2, random=True))
        for values, half in ((p.x, 0.5), (p.y, 2), (p.z, 1)):
            self.assertUniform(values, -half, half)

    def test_a_burst_leaves_no_holes_or_clumps(self):
        p = self.burst(self.image(np.full((37, 37, 4), 255)), 3000)
        counts = np.histogram2d(p.x, p.y, 11, [[-1, 1], [-1, 1]])[0]
        self.assertLess(counts.var(), counts.mean() / 5)  # at random the two are equal

    def test_a_large_image_keeps_its_edge(self):
        rgba = np.zeros((1500, 1500, 4), np.uint8)
        rgba[:, 701:, 3] = np.random.default_rng(1).integers(1, 256, (1500, 799))
        self.assertUniform(self.burst(self.image(rgba), camera="pixels").x, -49, 750)

    def test_an_outline_is_even_and_faces_outward(self):
        y, x = np.mgrid[-99.5:100, -99.5:100]
        rgba = np.full((200, 200, 4), 255)
        rgba[..., 3] = 255 * np.clip((80 - np.hypot(x, y)) / 3 + 0.5, 0, 1)
        p = self.burst(self.image(rgba, outline=True), outward=1)
        self.assertNear(np.hypot(p.x, p.y), 0.8, 0.035)
        self.assertUniform(np.arctan2(p.y, p.x), -np.pi, np.pi)
        self.assertLess(np.quantile(np.linalg.norm(p.velocity - p.position / 0.8, axis=1), 0.9), 0.1)

    def test_bad_images(self):
        self.refuses("no pixel has any alpha", shape=self.image(np.zeros((2, 2, 4))))
        self.refuses("cannot read", shape={"image": "absent.png"})


class Text(MapCase):
    def words(self, text, camera=None, **keys):
        return self.burst({"text": {"text": text, **keys}}, 8000, camera)

    def test_extents_are_those_of_the_font(self):
        for keys, width in (({}, H_ADVANCE + H_WIDTH), ({"tracking": 0.5}, H_ADVANCE + H_WIDTH + 0.5)):
            p = self.words("HH", size=2, **keys)
            self.assertBounds(p.x, -width, width)
            self.assertBounds(p.y, -CAPITAL, CAPITAL)
        self.assertBounds(self.words("Any old words", width=6).x, -3, 3, 0.02)

    def test_which_way_up(self):
        for camera, up in ((None, 1), ("pixels", -1)):
            p = self.words("L", camera, height=1)
            self.assertLess(p.x.mean(), -0.05)
            self.assertLess(p.y.mean() * up, -0.05)

    def test_lines_and_alignment(self):
        for align, middle in (("left", -H_ADVANCE), ("center", 0), ("right", H_ADVANCE)):
            p = self.words("H\r\nHHH\n", align=align, leading=2)
            self.assertBounds(p.x[p.y > 0], middle - H_WIDTH / 2, middle + H_WIDTH / 2, 0.01)
            self.assertBounds(p.y[p.y > 0], 1 - CAPITAL / 2, 1 + CAPITAL / 2, 0.01)

    def test_right_to_left_in_a_fallback_font(self):
        """DejaVu Serif has no Hebrew. The same letters, forced from left to right in the other order, must match."""
        self.assertEqual(self.words("H \u05d0\u05d1 12", font="DejaVu Serif").rows,
                         self.words("\u202dH 12 \u05d1\u05d0", font="DejaVu Serif").rows)

    def test_arabic_letters_join(self):
        initial_and_final_forms = "\ufe91\ufe90"
        self.assertEqual(self.words("\u0628\u0628").rows, self.words(initial_and_final_forms).rows)

    def test_a_font_by_file_or_by_any_of_its_names(self):
        self.write("fonts/a.ttf", Path(self.tool("fc-match", "-f", "%{file}", "DejaVu Serif:bold").decode()).read_bytes())
        expected = self.words("Hg", font="fonts/a.ttf").rows
        self.assertNotEqual(expected, self.words("Hg").rows)
        for font in ("dejavu serif:bold", "DejaVu Serif Bold", "DejaVuSerif-Bold", ["fonts/a.ttf", "sans-serif"]):
            self.assertTrue(self.words("Hg", font=font).rows == expected, font)
        self.refuses("(U+05D0)", shape={"text": {"text": "\u05d0", "font": "fonts/a.ttf"}})

    def test_bad_text(self):
        for saying, keys in (('did you mean "DejaVu Sans"', {"font": "DejaVu Snas"}), ("cannot read", {"font": "no.ttf"}),
                             ("not a font", {"font": self.write("bad.otf", "no")}), ("U+FDD0", {"text": "\ufdd0"}),
                             ("no letter", {"text": " "}), ("no letter", {"text": ""}), ("limit", {"text": "a\n" * 2001}),
                             ("too large", {"text": "W" * 3000})):
            self.refuses(saying, shape={"text": {"text": "a", **keys}})


class Polygons(MapCase):
    def test_a_pentagram_under_each_rule(self):
        for rule, share in (("nonzero", PENTAGON / STAR), ("evenodd", 0)):
            p = self.burst({"polygon": {"points": PENTAGRAM, "rule": rule}}, even=True)
            turns = abs(winding(PENTAGRAM, p.x, p.y))
            self.assertNear(np.bincount(turns, minlength=3) / 4000, [0, 1 - share, share], 0.003)
            self.assertNear(p.position.mean(0), 0, 0.005)

    def test_an_outline_by_length_facing_out_whichever_way_it_runs(self):
        corners = [[-3, -1], [3, -1], [3, 1], [-3, 1]]
        for points in (corners, corners[::-1]):
            p = self.burst({"polygon": {"points": points, "outline": True}}, even=True, outward=1)
            side = abs(p.x) > 3 - 1e-5
            self.assertNear(side.mean(), 0.25, 0.001)
            self.assertNear(p.velocity, np.sign(p.position) * np.column_stack([side, ~side, side]), 1e-5)

    def test_paths_are_even_by_length(self):
        p = self.burst({"path": {"points": [[0, 0, 0], [1, 0, 0], [1, 0, 9]], "smooth": False}})
        self.assertUniform(p.x + p.z, 0, 10)
        turns = np.sort(np.r_[0:1:1 / 12, 0.01:0.2:0.02]) * 2 * np.pi
        p = self.burst({"path": {"points": np.c_[np.cos(turns), np.sin(turns)].tolist(), "closed": True}}, outward=1)
        self.assertNear(np.hypot(p.x, p.y), 1, 0.02)
        self.assertUniform(np.arctan2(p.y, p.x), -np.pi, np.pi)

    def test_bad_points(self):
        self.refuses("list of 3 to", shape={"polygon": [[0, 0], [1, 1]]})
        self.refuses("no area", shape={"polygon": [[0, 0], [1, 1], [2, 2]]})
        self.refuses("xy plane", clip=[[0, 0], [1, 1, 1], [2, 0]])
        self.refuses("list of 2 to", shape={"path": "here"})
        self.refuses("point", shape={"path": [[0, 0], ["t", 1]]})
        self.refuses('"polygon"', clip={"keep": "outside"})


class Models(MapCase):
    def model(self, text, **keys):
        return {"model": {"file": self.write("a.obj", text), **keys}}

    def test_faces_by_their_stretched_area(self):
        p = self.burst(self.model(box_obj((4, 4, 4), (5, 5, 5)), size=2, scale=[1, 2, -3]), even=True, outward=1)
        on = abs(p.position) > np.array([1, 2, 3]) - 1e-5
        self.assertNear(on.mean(0), np.array([6, 3, 2]) / 11, 0.002)
        self.assertTrue(((p.velocity * p.position)[on] > 0).all())

    def test_a_texture_is_upright_and_each_part_has_its_colour(self):
        self.write("a.png", png_bytes(QUARTERS))
        self.write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd a.png\nnewmtl n\nKd 0 1 1\n")
        p = self.burst(self.model("mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\n"
                                  "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\nusemtl n\nf 5 6 7\n"),
                       outward=1)
        which = np.where(p.z > 1, 4, 2 * (p.y < 0) + (p.x > 0))
        self.assertNear(colours(p), np.array([RED, GREEN, BLUE, WHITE, (0, 255, 255)])[which] / 255, 1e-3)
        self.assertNear(p.velocity, [0, 0, 1], 1e-5)

    def test_a_volume_joins_parts_that_overlap_and_skips_gaps(self):
        boxes = box_obj((0, 0, 0), (1, 1, 2)) + box_obj((0, 0, 1), (1, 1, 3)) + box_obj((0, 0, 5), (1, 1, 6))
        p = self.burst(self.model(boxes, volume=True))
        self.assertUniform(p.x, 0, 1)
        self.assertUniform(np.where(p.z > 4, p.z - 2, p.z), 0, 4)

    def test_a_tetrahedron_is_filled_evenly_even_with_a_face_turned_over(self):
        for slope in ("2 3 4", "4 3 2"):
            text = f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf {slope}\n"
            reach = self.burst(self.model(text, volume=True)).position.sum(1)
            self.assertLess(reach.max(), 1 + 1 / 512)
            self.assertUniform(np.minimum(reach, 1) ** 3, 0, 1)

    def test_bad_models(self):
        self.refuses("encloses no volume", shape=self.model("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", volume=True))
        self.refuses("cannot read", shape={"model": "absent.obj"})


class Clips(Case):
    def lit(self, **clip):
        """The share of a 2 by 2 square that shows, from pixels that each hold one particle."""
        place = ["(index % 200 + 0.5)", "(floor(index / 200) + 0.5)"]
        clip["polygon"] = (np.array(clip["polygon"]) * 100 + 100).tolist()
        emitter = one(bursts=200 * 200, position=place, size=1, clip=clip, draw="square")
        scene = {"size": "200x200", "camera": "pixels", "emitters": {"a": emitter}}
        return self.still(scene, "--quality", "reference", size=(200, 200))[..., 0] > 128

    def test_a_pentagram_under_each_rule(self):
        for rule, area in AREAS.items():
            inside = self.lit(polygon=PENTAGRAM, rule=rule)
            self.assertNear(inside.mean() * 4, area, 0.005)
            self.assertTrue((inside != self.lit(polygon=PENTAGRAM, rule=rule, keep="outside")).all())

    def test_scribbles_of_few_and_many_edges(self):
        y, x = np.mgrid[-0.995:1:0.01, -0.995:1:0.01]
        for corners in (7, 150):
            points = np.random.default_rng(corners).uniform(-1, 1, (corners, 2))
            turns = winding(points, x.ravel(), y.ravel()).reshape(x.shape)
            for rule, inside in (("nonzero", turns != 0), ("evenodd", turns % 2 == 1)):
                self.assertLess((self.lit(polygon=points, rule=rule) != inside).sum(), 4)


class Everywhere(MapCase):
    def test_every_vector_width_gives_the_same_particles(self):
        self.write("a.png", png_bytes(QUARTERS))
        self.write("a.obj", box_obj((0, 0, 0), (1, 2, 3)))
        shapes = [{"image": "a.png"}, {"text": "Ag"}, {"polygon": PENTAGRAM}, {"path": PENTAGRAM}, {"model": "a.obj"},
                  {"model": {"file": "a.obj", "volume": True}}]
        emitters = {f"e{k}": {"rate": 500, "shape": shape, "outward": 1, "color": "source"} for k, shape in enumerate(shapes)}
        scene = self.scene({"emitters": emitters})
        widest, base = (self.sparkreel("dump", scene, "--at", 1, under=under).stdout
                        for under in ((), ("env", "SPARKREEL_ISA=base")))
        self.assertSameBytes(widest, base)
