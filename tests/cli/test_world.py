"""Objects, materials, sky, fog, water and model particles, against the formulas that they should follow."""

import itertools

import numpy as np
from support import BLUE, CORPUS, GREEN, QUARTERS, RED, WHITE, Case, needs_corpus, one, png_bytes, to_linear, to_srgb

# 64 pixels high, with a focal length of 64 pixels: in the plane z = 0 a metre is 16 pixels.
AHEAD = {"position": [0, 0, 4], "look_at": [0, 0, 0], "fov": np.degrees(2 * np.arctan(0.5))}
EYE = np.array([0, 0, 4.0])
ROWS, COLUMNS = np.mgrid[:64, :64] + 0.5
WALL = np.dstack([(COLUMNS - 32) / 16, (32 - ROWS) / 16, 0 * ROWS])  # where each pixel meets z = 0
FLAT_LIGHT = {"all": {"ambient": "white"}}
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
MOVING = {"size": 0.2, "position": [-0.25, 0, 0], "velocity": [1, 0, 0]}
# One particle 16 pixels wide at most, by each way that particles reach the frame.
WAYS = {
    "quad": {"size": 0.5, "draw": "disc"},
    "point": {"size": 0.1},
    "glow": {"size": 1, "alpha": 0.5},
    "streak": {**MOVING, "draw": {"as": {"streak": {"length": 0.5}}}},
    "ribbon": {**MOVING, "draw": {"as": {"ribbon": {"length": 0.5}}}},
    "model": {"size": 0.5, "draw": "model"},
}


def world(**keys):
    return {"camera": AHEAD, "post": {"dither": False}, **keys}


def square(half=1, **keys):
    return {"polygon": [[-half, -half], [half, -half], [half, half], [-half, half]], **keys}


def glowing(color="white", **keys):
    return {"color": "black", "emissive": color, **keys}


def model(**keys):
    return {"as": {"model": keys}}


def particle(way, at=(0, 0, 0)):
    return {"a": one(**{**WAYS[way], "position": np.add(WAYS[way].get("position", 0), at).tolist()})}


def light(picture, channel=0):
    return to_linear(picture[..., channel] / 255)


def middle(weights):
    """The centre of gravity, as x and y in pixels."""
    rows, columns = np.mgrid[:weights.shape[0], :weights.shape[1]] + 0.5
    return np.array([np.sum(columns * weights), np.sum(rows * weights)]) / np.sum(weights)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class WorldCase(Case):
    def assertLight(self, picture, expected, within=1):
        self.assertNear(picture[..., 0], 255 * to_srgb(expected), within)


class Coverage(WorldCase):
    def test_no_crack_opens_between_triangles(self):
        ball = {"sphere": 3.5, "rotation": [0, 0, 45], "material": glowing()}
        self.assertTrue((self.still(world(objects={"ball": ball}), size=(601, 401)) == 255).all())


class Shading(WorldCase):
    def test_a_sun_follows_lamberts_cosine(self):
        for angle in np.radians([0, 30, 60, 85, 120]):
            lights = {"sun": {"sun": [np.sin(angle), 0, np.cos(angle)], "intensity": 0.8}}
            self.assertLight(self.still(world(objects={"wall": square(3)}, lights=lights)), 0.8 * max(np.cos(angle), 0))

    def test_a_point_falls_off_with_the_square_of_distance(self):
        lights = {"lamp": {"point": [1, 0.5, 1], "reach": 0.9, "radius": 0.001}}
        way = [1, 0.5, 1] - WALL
        self.assertLight(self.still(world(objects={"wall": square(3)}, lights=lights)),
                         0.81 * way[..., 2] / np.linalg.norm(way, axis=2) ** 3)

    def test_a_sphere_is_shaded_by_its_true_normal(self):
        picture = self.still(world(camera={**AHEAD, "view": "orthographic"}, objects={"ball": {"sphere": 1.8}},
                                   lights={"sun": {"sun": [0, 3, 4]}}))
        inside = np.linalg.norm(WALL, axis=2) < 1.6
        x, y, _ = WALL[inside].T / 1.8
        self.assertNear(light(picture)[inside], np.maximum(0.6 * y + 0.8 * np.sqrt(1 - x * x - y * y), 0), 0.015)

    def test_a_highlight_lies_where_a_mirror_would_show_the_light(self):
        wall = square(3, material={"color": "black", "specular": 0.8, "shininess": 400})
        picture = light(self.still(world(objects={"wall": wall}, lights={"sun": {"sun": [0.25, 0.125, 1]}})))
        self.assertNear(middle(np.maximum(picture - 0.4, 0)), [32 + 64 * 0.25, 32 - 64 * 0.125], 0.4)
        self.assertNear(picture.max(), 0.8, 0.02)

    def test_emissive_shows_as_written_in_the_dark(self):
        picture = self.still(world(objects={"wall": square(3, material={"emissive": "#c86432"})},
                                   lights={"off": {"ambient": "black"}}))
        self.assertNear(picture, [200, 100, 50, 255], 0)

    def test_a_shining_emitter_lights_the_ground(self):
        lamp = one(position=[0.5, 0, 1], draw="none", light={"reach": 0.9, "radius": 0.001})
        way = [0.5, 0, 1] - WALL
        self.assertLight(self.still(world(objects={"wall": square(3)}, emitters={"lamp": lamp})),
                         0.81 * way[..., 2] / np.linalg.norm(way, axis=2) ** 3, 2)


class Shapes(WorldCase):
    def area(self, shape, **keys):
        """In square metres of the plane z = 0."""
        picture = self.still(world(objects={"it": {"material": glowing(), **shape}}, **keys), size=(128, 128))
        return light(picture).sum() / 32**2

    def test_a_concave_polygon_has_its_area(self):
        points = np.array([[-1.7, -1.3], [1.6, -1.5], [0.1, -0.4], [1.3, 1.7], [-0.3, 0.5], [-1.4, 1.2]])
        x, y = points.T
        for order in (points, points[::-1]):
            self.assertNear(self.area({"polygon": order.tolist()}), (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2, 0.01)

    def test_a_pentagram_is_filled_by_its_rule(self):
        turns = np.arange(5) * 4 * np.pi / 5 + 0.1
        points = (1.8 * np.column_stack([np.sin(turns), np.cos(turns)])).tolist()
        inner = 1.8 * (3 - np.sqrt(5)) / 2
        star, pentagon = 5 * 1.8 * inner * np.sin(np.pi / 5), 2.5 * inner**2 * np.sin(2 * np.pi / 5)
        self.assertNear(self.area({"polygon": {"points": points}}), star, 0.015)
        self.assertNear(self.area({"polygon": {"points": points, "rule": "evenodd"}}), star - pentagon, 0.015)

    def test_an_edge_pixel_shows_the_share_that_is_covered(self):
        slope = {"polygon": [[-3, -3], [3, -3], [3, 0.3], [-3, -0.3]], "material": glowing()}
        self.assertNear(light(self.still(world(objects={"it": slope}))),
                        np.clip(16 * (0.1 * WALL[..., 0] - WALL[..., 1]) + 0.5, 0, 1), 0.02)

    def test_a_face_is_culled_from_behind_unless_two_sided(self):
        face = {"model": self.write("face.obj", TRIANGLE)}
        self.assertNear(self.area(face), 0.5, 0.01)
        self.assertEqual(self.area({**face, "rotation": [0, 180, 0]}), 0)
        self.assertNear(self.area({**face, "rotation": [0, 180, 0], "material": glowing(two_sided=True)}), 0.5, 0.01)

    def test_the_nearer_object_shows_in_either_order(self):
        near, far = square(material=glowing("red")), square(3, position=[0, 0, -0.01], material=glowing("blue"))
        for objects in ({"a": near, "b": far}, {"a": far, "b": near}):
            self.assertNear(self.still(world(objects=objects))[32, [32, 4], :3], [RED, BLUE], 0)

    def test_a_cue_places_and_times_its_objects(self):
        self.write("part.yaml", {"objects": {"it": square(material=glowing())}})
        scene = world(cues=[{"at": 1, "duration": 1, "effect": "part.yaml", "position": [1, 0.5, 0], "scale": 0.5}])
        before, during, after = (light(self.still(scene, at=at)) for at in (0.9, 1.5, 2.1))
        self.assertNear([before.sum(), during.sum(), after.sum()], [0, 256, 0], 1)
        self.assertNear(middle(during), [48, 24], 0.05)

    def test_a_cue_in_pixels_is_the_right_way_up(self):
        self.write("quarters.png", png_bytes(QUARTERS))
        card = square(100, position=[200, 200, 0], material={"texture": "quarters.png"})
        self.write("part.yaml", {"camera": "pixels", "size": "400x400", "objects": {"it": card}})
        picture = self.still(world(lights=FLAT_LIGHT, cues=[{"effect": "part.yaml"}]))
        self.assertQuarters(picture, [RED, GREEN, BLUE, WHITE])


class Textures(WorldCase):
    def test_an_image_is_the_right_way_up_in_every_view(self):
        material = {"texture": self.write("quarters.png", png_bytes(QUARTERS))}
        views = [({}, 1, [0, 0, 0]), ({"camera": {**AHEAD, "view": "orthographic"}}, 1, [0, 0, 0]),
                 ({"camera": "fit"}, 1, [0, 0, 0]), ({"camera": "pixels", "size": "64x64"}, 16, [32, 32, 0])]
        for (keys, half, place), kind, tiled in itertools.product(views, ("polygon", "box"), (False, True)):
            with self.subTest(keys=keys, kind=kind, tiled=tiled):
                shape = square(half) if kind == "polygon" else {"box": 2 * half}
                it = {**shape, "position": place, "material": {**material, **({"tile": 2 * half} if tiled else {})}}
                self.assertQuarters(self.still(world(objects={"it": it}, lights=FLAT_LIGHT, **keys)),
                                    [RED, GREEN, BLUE, WHITE])

    def test_the_headlight_lights_what_faces_the_camera_in_every_view(self):
        for keys, it in [({}, {"box": 2}), ({"camera": "fit"}, {"box": 2}),
                         ({"camera": "pixels", "size": "64x64"}, {"box": 32, "position": [32, 32, 0]})]:
            self.assertGreater(self.still(world(objects={"it": it}, **keys))[32, 32, 0], 200)

    def test_clear_parts_are_cut_out_and_show_what_is_behind(self):
        image = QUARTERS.copy()
        image[:8, 8:, 3] = 0
        card = square(material={"texture": self.write("cut.png", png_bytes(image))})
        behind = one(position=[0, 0, -1], size=4, color="yellow", draw="square")
        picture = self.still(world(objects={"card": card}, emitters={"a": behind}, lights=FLAT_LIGHT))
        self.assertQuarters(picture, [RED, (255, 255, 0), BLUE, WHITE])

    def test_a_cut_edge_is_not_dark(self):
        image = np.full((4, 4, 4), 255)
        image[:, 2:] = 0
        card = square(material={"texture": self.write("cut.png", png_bytes(image))})
        self.assertNear(self.still(world(objects={"card": card}, lights=FLAT_LIGHT, background="white")), 255, 1)

    def test_an_image_does_not_wrap_round_at_its_border(self):
        card = square(2, material={"texture": self.write("quarters.png", png_bytes(QUARTERS))})
        picture = self.still(world(objects={"card": card}, lights=FLAT_LIGHT))
        self.assertNear(picture[[0, 0, 63, 63], [0, 63, 0, 63], :3], [RED, GREEN, BLUE, WHITE], 1)


class Air(WorldCase):
    def test_the_sky_has_its_colours_overhead_level_and_below(self):
        sky = {"top": "#2040c0", "horizon": "#e0a060", "bottom": "#206020"}
        for aim, color in [([0, 1, 0], [32, 64, 192]), ([0, 0, -1], [224, 160, 96]), ([0, -1, 0], [32, 96, 32])]:
            picture = self.still(world(camera={"position": [0, 0, 0], "look_at": aim}, sky=sky), size=(33, 33))
            self.assertNear(picture[16, 16, :3], color, 1)

    def test_the_top_of_the_sky_is_up_in_every_view(self):
        for camera in (AHEAD, "fit", "pixels"):
            picture = self.still(world(camera=camera, sky={"top": "red", "horizon": "black", "bottom": "blue"}))
            self.assertEqual(np.argmax(picture[[0, 63], 32, :3], axis=1).tolist(), [0, 2])

    def test_fog_follows_beers_law(self):
        picture = self.still(world(objects={"wall": square(3, material=glowing("red"))},
                                   fog={"density": 0.3, "color": "blue"}))
        clarity = np.exp(-0.3 * np.linalg.norm(WALL - EYE, axis=2))
        self.assertLight(picture, clarity)
        self.assertLight(picture[..., 2:], 1 - clarity)

    def test_low_fog_is_the_integral_of_its_density(self):
        fog = {"density": 0.2, "height": 0.8, "level": 0.5}
        picture = self.still(world(objects={"wall": square(3, material=glowing())}, fog=fog))
        heights = WALL[..., 1:2] * (np.arange(200) + 0.5) / 200
        density = np.mean(0.2 * np.exp((0.5 - heights) / 0.8), axis=2)
        self.assertLight(picture, np.exp(-density * np.linalg.norm(WALL - EYE, axis=2)))

    def test_fog_dims_every_kind_of_particle(self):
        distance = np.hypot(4, 1)
        for way in WAYS:
            scene = world(emitters=particle(way, [0, 1, 0]), lights=FLAT_LIGHT)
            clear = light(self.still(scene)).sum()
            for fog, mean in [({}, 1), ({"height": 1}, 1 - np.exp(-1))]:
                with self.subTest(way, fog=fog):
                    foggy = light(self.still({**scene, "fog": {"density": 0.2, **fog}})).sum()
                    self.assertNear(foggy / clear, np.exp(-0.2 * mean * distance), 0.04)


class Hiding(WorldCase):
    def test_an_object_hides_only_what_is_behind_it(self):
        for way in WAYS:
            with self.subTest(way):
                scene = world(emitters=particle(way), lights=FLAT_LIGHT)
                ahead, behind = ({"wall": square(3, position=[0, 0, z], material=glowing("black"))} for z in (1, -2))
                self.assertNear(self.still({**scene, "objects": ahead})[..., :3], 0, 0)
                self.assertNear(self.still({**scene, "objects": behind}), self.still(scene), 2)

    def test_a_reduced_layer_leaves_no_halo_at_an_edge(self):
        post = {"box": [0.7, 9, 0.01], "rotation": [0, 0, 20], "position": [0, 0, 1]}
        cover = light(self.still(world(objects={"post": {**post, "material": glowing()}}), size=(256, 256)))
        for blend in ("add", "alpha"):
            mist = one(bursts=[{"count": 40}], size=5, alpha=0.02, draw={"as": "glow", "blend": blend})
            scene = world(emitters={"mist": mist})
            hidden = self.still({**scene, "objects": {"post": {**post, "material": glowing("black")}}}, size=(256, 256))
            error = light(hidden) - light(self.still(scene, size=(256, 256))) * (1 - cover)
            self.assertNear(error[(cover == 0) | (cover == 1)], 0, 0.02)

    def test_smoke_does_not_show_through_the_rim_of_a_ball(self):
        mist = one(bursts=[{"count": 30}], position=[0, 0, -1], size=6, alpha=0.3, draw={"blend": "alpha"})
        scene = world(objects={"ball": {"sphere": 1, "material": glowing("black")}}, emitters={"mist": mist})
        picture = self.still(scene, size=(256, 256))
        distance = np.hypot(*(np.mgrid[:256, :256] - 127.5)) - 256 / np.sqrt(15)
        self.assertNear(picture[distance < -2.5][:, :3], 0, 3)
        self.assertGreater(picture[(distance > 1) & (distance < 3)].min(), 200)

    def test_a_surface_between_two_others_shows_only_the_mist_before_it(self):
        """A ball, a wall and the sky meet. The wall must look as it does with no ball and no mist behind it."""
        wall = {"wall": {"box": [9, 2, 0.01], "position": [0, -0.5, -2], "material": glowing("black")}}
        ball = {"ball": {"sphere": 0.3, "position": [0, 0.2, 2], "material": glowing("black")}}
        rows, columns = np.mgrid[:384, :384] + 0.5
        on_wall = (rows > 162) & (rows < 286) & (np.hypot(rows - 153, columns - 192) > 62)
        for blend in ("add", "alpha"):
            before, behind = (one(position=[0, 0, z], size=size, color=color, alpha=0.6,
                                  draw={"as": "glow", "blend": blend, "soft": 0})
                              for z, size, color in ((0, 9, "blue"), (-4, 18, "red")))
            picture = self.still(world(objects=wall | ball, emitters={"b": behind, "a": before}), size=(384, 384))
            alone = self.still(world(emitters={"a": before}), "--quality", "reference", size=(384, 384))
            self.assertNear(picture[on_wall], alone[on_wall], 3)

    def test_a_floor_hides_only_what_is_under_it_and_within_its_rim(self):
        ball = {"sphere": 0.3, "position": [0, -1, -1], "material": glowing()}
        alone = self.still(world(objects={"ball": ball}))
        for size, height, shown in ((40, -0.5, 0), (40, -1.4, 1), (0.5, -0.5, 1), (40, 0.5, 1)):
            floor = {"plane": size, "position": [0, height, 4], "material": glowing("black")}
            picture = self.still(world(objects={"floor": floor, "ball": ball}))
            self.assertNear(picture[..., :3], alone[..., :3] * shown, 1)

    def test_objects_that_rest_for_a_while_look_as_they_do_in_a_single_frame(self):
        def later(second, before, after):
            return f"if(t < {second}, {before}, {after})"

        ball = {"sphere": 1, "position": [later(0.5, 0, 0.7), 0, 0], "material": {"color": "white * (1 - t / 3)"}}
        mist = {"rate": 20, "speed": 2, "spread": 180, "size": 3, "alpha": 0.1}
        scene = world(size="64x64", fps=10, duration=1.5, objects={"ball": ball}, emitters={"mist": mist},
                      camera={**AHEAD, "position": [0, later(1, 0, 1), 4]})
        self.assertSameBytes(self.raw(scene), b"".join(self.raw(scene, "-f", frame) for frame in range(15)))

    def test_an_invisible_object_hides_nothing(self):
        scene = world(emitters=particle("quad"))
        self.assertNear(self.still({**scene, "objects": {"it": {"box": 2, "visible": False}}}), self.still(scene), 0)

    def test_a_holdout_shows_the_background(self):
        objects = {"wall": square(3, position=[0, 0, -1], material=glowing()), "hole": square(holdout=True)}
        scene = world(objects=objects, emitters=particle("quad", [0, 0, -0.5]), background="#204060")
        self.assertNear(self.still(scene)[32, [32, 4]], [[32, 64, 96, 255], [255] * 4], 0)
        self.assertNear(self.still(scene, "--background", "transparent")[32, [32, 4], 3], [0, 255], 0)

    def test_scenery_and_sky_leave_with_the_background(self):
        scene = world(objects={"it": square(scenery=True, material=glowing("red"))}, sky={"top": "blue"},
                      emitters=particle("quad", [0, 0, -0.5]))
        self.assertNear(self.still(scene)[32, [32, 4], :3], [RED, BLUE], 0)
        self.assertNear(self.still(scene, "--background", "transparent")[..., 3], 0, 0)
        self.assertNear(self.still(scene, "--background", "lime")[..., :3], GREEN, 0)

    def test_transparent_edges_have_no_fringe(self):
        scene = world(objects={"it": square(rotation=[0, 0, 20], material=glowing())})
        picture = self.still(scene, "--background", "transparent")
        self.assertGreater(np.sum((picture[..., 3] > 0) & (picture[..., 3] < 255)), 60)
        self.assertNear(picture[picture[..., 3] > 16][:, :3], 255, 2)
        dark = self.still(world(objects={"it": square(rotation=[0, 0, 20], material=glowing("black"))}),
                          "--background", "transparent")
        self.assertNear(dark[..., 3].sum() / 255, 32 * 32, 2)


class Water(WorldCase):
    """The mirror is at y = -0.75, which in the plane z = 0 is row 88 of 128."""

    def image(self, **keys):
        objects = {"water": {"plane": {}, "position": [0, -0.75, 0], "material": {"color": "black", "reflect": 1}},
                   **keys.pop("objects", {})}
        picture = light(self.still(world(objects=objects, lights=FLAT_LIGHT, **keys), size=(128, 128)))
        return picture[:88], picture[88:]

    def test_an_object_is_mirrored_as_far_below_as_it_is_above(self):
        above, below = self.image(objects={"it": square(0.25, position=[0.5, -0.25, 0], material=glowing())})
        self.assertNear([middle(above), middle(below)], [[80, 72], [80, 16]], 0.3)
        self.assertNear(below.sum() / above.sum(), 1, 0.03)

    def test_every_kind_of_particle_is_mirrored(self):
        for way in WAYS:
            with self.subTest(way):
                above, below = self.image(emitters=particle(way, [0.5, -0.1, 0]))
                x, y = middle(above)
                self.assertNear(middle(below), [x, 88 - y], 1.5 if way == "model" else 0.4)
                self.assertNear(below.sum() / above.sum(), 1, 0.3 if way == "model" else 0.06)

    def test_what_is_under_water_is_not_mirrored(self):
        for keys in ({"emitters": particle("quad", [0, -1.2, 0])},
                     {"objects": {"it": square(0.25, position=[0, -1.2, 0], material=glowing())}}):
            self.assertEqual([part.sum() for part in self.image(**keys)], [0, 0])


class ModelParticles(WorldCase):
    def test_size_is_the_longest_side_and_colour_tints(self):
        flat = model(of={"box": [4, 2, 1]})
        scene = world(camera={**AHEAD, "view": "orthographic"}, lights=FLAT_LIGHT,
                      emitters={"a": one(position=[0.5, 1, 0], size=2, color="#ff8040", draw=flat)})
        picture = self.still(scene)
        self.assertNear(light(picture).sum(), 32 * 16, 1)
        self.assertNear(middle(light(picture)), [40, 16], 0.05)
        self.assertNear(picture[16, 40, :3], [255, 128, 64], 0)

    def test_a_file_is_centred_on_the_particle(self):
        draw = model(of=self.write("face.obj", TRIANGLE))
        picture = light(self.still(world(lights=FLAT_LIGHT, emitters={"a": one(size=3, draw=draw)})))
        self.assertNear(picture.sum() / picture.max(), 48 * 48 / 2, 12)
        self.assertNear(middle(picture), [24, 40], 0.3)

    def test_a_file_stands_upright_whichever_way_y_runs(self):
        face = self.write("face.obj", TRIANGLE)
        pixels = {"camera": "pixels", "size": "64x64"}
        for keys, size, place, scale in [({}, 3, [0, 0, 0], 0.16), (pixels, 48, [32, 32, 0], 6.25)]:
            for part in ({"emitters": {"a": one(size=size, position=place, draw=model(of=face))}},
                         {"objects": {"a": {"model": {"file": face, "size": size}, "position": place}}}):
                cue = {"effect": self.write("part.yaml", {**keys, **part}), "scale": scale}
                crossed = world(cues=[cue]) if keys else world(cues=[{**cue, "position": [32, 32, 0]}], **pixels)
                for scene in (world(**keys, **part), crossed):
                    with self.subTest(scene):
                        self.assertNear(middle(light(self.still(scene))), [24, 40], 0.3)

    def test_a_broken_or_missing_file_is_an_error(self):
        for name in (self.write("bad.glb", b"glTF\2\0\0\0\xff\xff"), "absent.obj"):
            self.refused("render", self.scene({"emitters": {"a": one(draw=model(of=name))}}), "-o", "a.png",
                         "--at", 0, saying=["scene.yaml:1:", name])


class Robustness(WorldCase):
    BUSY = {
        "duration": 1, "fps": 6, "camera": {"position": [0, 2, 7], "orbit": 40}, "post": {"bloom": 0.3},
        "sky": {"top": "navy", "horizon": "orange"}, "fog": {"density": 0.05, "height": 2},
        "objects": {"water": {"plane": {}, "material": {"reflect": 0.3, "ripple": 0.5}},
                    "stone": {"rock": 2, "material": {"texture": "rock", "moss": 0.5, "specular": 0.3}}},
        "emitters": {"bits": {"rate": 90, "speed": 4, "spread": 50, "size": "0.05..0.5", "light": 1,
                              "draw": model(tumble=90)},
                     "mist": {"rate": 30, "size": 3, "alpha": 0.1}},
    }

    def test_bytes_are_the_same_for_any_threads_and_range(self):
        whole = self.raw(self.BUSY, "-s", "301x171", "-j", 1)
        self.assertSameBytes(self.raw(self.BUSY, "-s", "301x171", "-j", 5), whole)
        self.assertSameBytes(self.raw(self.BUSY, "-s", "301x171", "-f", "4-5"), whole[len(whole) // 6 * 4:])

    def test_any_frame_size_is_covered(self):
        mirror = {"plane": {}, "position": [0, -1, 0], "material": {"color": "black", "reflect": 1, "ripple": 1}}
        for size in [(1, 1), (2, 3), (257, 1), (1, 67), (129, 65)]:
            with self.subTest(size):
                picture = self.still(world(objects={"water": mirror}, sky={"top": "#c86432"}), size=size)
                self.assertNear(picture, [200, 100, 50, 255], 1)

    def test_what_has_no_size_or_is_seen_from_inside_or_edge_on_shows_nothing(self):
        for it in [{"box": 1, "scale": 0}, {"sphere": 1, "scale": [0, 0, 1]}, {"box": 20}, {"sphere": 9},
                   {"box": 2, "position": [0, 0, 5]}, {"plane": 20}, square(position=[0, 0, 4]),
                   {"sphere": 1, "scale": 1e-20}]:
            with self.subTest(it):
                self.assertNear(self.still(world(objects={"it": {**it, "material": glowing()}}))[..., :3], 0, 0)

    def test_a_flattened_box_still_shows(self):
        flat = {"box": 2, "scale": [1, 1, 1e-9]}
        picture = self.still(world(objects={"it": flat}, lights={"sun": {"sun": [0, 0, 1]}}))
        self.assertNear(light(picture).sum(), 32 * 32, 2)

    def test_a_two_sided_room_surrounds_the_camera(self):
        for room in ({"box": 20}, {"sphere": 9}):
            self.assertNear(self.still(world(objects={"it": {**room, "material": glowing(two_sided=True)}})), 255, 0)

    def test_the_picture_is_the_same_at_any_scale(self):
        def at_scale(k):
            return self.still(world(camera={**AHEAD, "position": [0, 0, 4 * k]}, lights={"sun": {"sun": [1, 2, 3]}},
                                    objects={"it": {"box": 1.5, "scale": k, "rotation": [20, 30, 0]}}))

        for k in (0.02, 1e3, 1e6):
            self.assertNear(at_scale(k), at_scale(1), 3)


@needs_corpus
class Corpus(WorldCase):
    def test_every_model_is_drawn_within_its_size(self):
        models = [path for path in (CORPUS / "models").rglob("*") if path.suffix in (".obj", ".gltf", ".glb")]
        self.assertTrue(models)
        for path in models:
            with self.subTest(path.name):
                it = {"model": {"file": str(path), "size": 2}, "rotation": [20, -50, 0]}
                scene = world(camera={**AHEAD, "view": "orthographic"}, objects={"it": it})
                picture = self.still(scene, "--background", "transparent")
                shown = picture[..., 3] > 0
                self.assertGreater(shown.sum(), 100)
                self.assertGreater(picture[shown][:, :3].max(), 90)
                self.assertLess(np.linalg.norm(WALL[shown], axis=1).max(), np.sqrt(3) + 0.1)
