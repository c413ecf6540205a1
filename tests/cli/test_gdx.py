"""libGDX effects play as libGDX plays them, to within one step's motion."""

import itertools
import random

import numpy as np
from support import BLUE, CORPUS, GREEN, QUARTERS, RED, WHITE, Case, needs_corpus, png_bytes


def listed(name, values):
    return f"{name}Count: {len(values)}\n" + "".join(f"{name}{i}: {value}\n" for i, value in enumerate(values))


def ranged(value, name="low"):
    least, most = value if isinstance(value, tuple) else (value, value)
    return f"{name}Min: {least}\n{name}Max: {most}\n"


def curve(high, low=0, stops=None, relative=False):
    stops = stops or {0: 1}
    return (ranged(low) + ranged(high, "high") + f"relative: {str(relative).lower()}\n" +
            listed("scaling", stops.values()) + listed("timeline", stops))


def tint(stops):
    return listed("colors", [channel for color in stops.values() for channel in color]) + listed("timeline", stops)


RISE = {0: 0, 1: 1}
# None marks a section that has an `active` line.
SECTIONS = {
    "delay": None, "duration": ranged(1000), "count": "min: 0\nmax: 5000\n", "emission": curve(100), "life": curve(2000),
    "life_offset": None, "x_offset": None, "y_offset": None, "spawn_shape": "shape: point\n", "spawn_width": curve(0),
    "spawn_height": curve(0), "x_scale": curve(32), "y_scale": None, "velocity": None, "angle": None, "rotation": None,
    "wind": None, "gravity": None, "tint": tint({0: (1, 1, 1)}), "transparency": curve(1),
}
LONE = {"emission": curve(0)}
CROWD = {"emission": curve(1000)}


def emitter(name="Untitled", images=("texture.png",), options=(), mode="single", old=False, **sections):
    text = name + "\n"
    for key, usual in SECTIONS.items():
        body = sections.get(key, usual)
        if usual is None:
            body = "active: true\n" + body if body else "active: false\n"
        if not (old and key == "y_scale"):
            text += f"- {'Scale' if old and key == 'x_scale' else key.replace('_', ' ').title()} - \n{body}"
    flags = ["attached", "continuous", "aligned", "additive", "behind"] + ([] if old else ["premultipliedAlpha"])
    text += "- Options - \n" + "".join(f"{flag}: {str(flag in options).lower()}\n" for flag in flags)
    return text + ("- Image Path -\n" if old else f"spriteMode: {mode}\n- Image Paths -\n") + "\n".join(images) + "\n"


class GdxCase(Case):
    def setUp(self):
        super().setUp()
        self.write("effect/texture.png", png_bytes(QUARTERS))

    def effect(self, **keys):
        return self.write("effect/a", emitter(**keys))

    def play(self, at=1.5, **keys):
        return self.dump(self.effect(**keys), at)

    def picture(self, *options, at=0.5, **keys):
        return self.still(self.effect(**{**LONE, **keys}), "--zoom", 1, *options, at=at)

    def flat(self, name, rgba):
        self.write("effect/" + name, png_bytes(np.full((8, 8, 4), rgba)))
        return name


class Births(GdxCase):
    def test_delay_duration_and_emission_curve(self):
        ramp = {"delay": ranged(500), "emission": curve(200, stops=RISE)}
        for at, born in [(0.4, 0), (1, 25), (2, 100)]:
            self.assertNear(len(self.play(at, **ramp)), born, 1)

    def test_counts(self):
        self.assertEqual(len(self.play(count="min: 0\nmax: 30\n")), 30)
        self.assertEqual(len(self.play(0.05, count="min: 70\nmax: 90\n", **LONE)), 70)
        self.assertEqual(len(self.play(**LONE)), 1)

    def test_a_continuous_emitter_repeats_its_curves_and_its_delay(self):
        keys = {"options": ["continuous"], "life": curve(9000), "emission": curve(200, stops={0: 0, 0.5: 1})}
        self.assertNear(len(self.play(2.5, **keys)), 2 * 150 + 50, 1)
        self.assertNear(len(self.play(2.9, delay=ranged(1000), **keys)), 150, 1)
        self.assertNear(len(self.play(3.5, delay=ranged(1000), **keys)), 200, 1)

    def test_life_is_drawn_once_a_cycle_unless_independent(self):
        lives = self.play(2.5, options=["continuous"], life=curve((4000, 6000))).life
        self.assertEqual(len(set(lives)), 3)
        self.assertNear(lives, 5, 1)
        self.assertUniform(self.play(life=curve((4000, 6000)) + "independent: true\n", **CROWD).life, 4, 6)

    def test_life_offset_ages_a_newborn(self):
        one = self.play(1, life_offset=curve(500), velocity=curve(10), x_scale=curve(100, stops=RISE), **LONE)
        self.assertNear([one.life, one.x, one.size], [[1.5], [15], [75]], 0.01)

    def test_shapes(self):
        keys = {"spawn_width": curve(80), "spawn_height": curve(20), **CROWD}
        square = self.play(spawn_shape="shape: square\n", x_offset=curve(999, low=100), **keys)
        self.assertUniform(square.x, 60, 140)
        self.assertUniform(square.y, -10, 10)
        line = self.play(spawn_shape="shape: line\n", **keys)
        self.assertUniform(line.x, 0, 80)
        self.assertNear(line.y, line.x / 4, 0.01)
        inside = self.play(spawn_shape="shape: ellipse\nedges: false\nside: both\n", **keys)
        self.assertUniform((inside.x / 40) ** 2 + (inside.y / 10) ** 2, 0, 1)
        rim = self.play(spawn_shape="shape: ellipse\nedges: true\nside: top\n", velocity=curve(10), angle=curve(90), **keys)
        self.assertUniform(np.degrees(np.arctan2(rim.vy, rim.vx)), -179, 0)
        self.assertNear([rim.x, rim.y], [rim.vx * (4 + rim.age), rim.vy * (1 + rim.age)], 0.01)


class Lives(GdxCase):
    def test_wind_and_gravity_are_velocities_that_need_velocity(self):
        drift = {"wind": curve(7), "gravity": curve(-40, stops=RISE)}
        moving = self.play(velocity=curve(100), angle=curve(30), **drift)
        self.assertNear(moving.x, (100 * np.cos(np.pi / 6) + 7) * moving.age, 0.1)
        self.assertNear(moving.y, 50 * moving.age - 10 * moving.age**2, 0.1)
        self.assertNear(self.play(**drift).position, 0, 0)

    def test_a_turning_angle_makes_a_circle_and_aligns(self):
        turning = self.play(velocity=curve(100), angle=curve(360, stops=RISE), rotation=curve(5, stops={0: 1, 1: 1}),
                            options=["aligned"])
        self.assertNear(np.hypot(turning.x, turning.y - 100 / np.pi), 100 / np.pi, 0.1)
        self.assertNear(turning.angle, 180 * turning.age + 5, 0.01)

    def test_size_colour_and_alpha(self):
        for relative, end in [(False, 30), (True, 40)]:
            seen = self.play(x_scale=curve(30, 10, RISE, relative), transparency=curve(0.8, 0.2, RISE, relative),
                             tint=tint({0: (1, 0, 0), 0.5: (0, 0.5, 1)}))
            share = seen.age / 2
            self.assertNear(seen.size, 10 + (end - 10) * share, 0.01)
            self.assertNear(seen.a, 0.2 + 0.6 * share, 0.001)
            self.assertNear([seen.b, 1 - seen.r, 2 * seen.g], np.minimum(2 * share, 1), 0.001)
        varied = self.play(x_scale=curve((20, 60), 10, RISE), **CROWD)
        self.assertUniform(10 + (varied.size - 10) / (varied.age / 2), 20, 60)


class Value:
    """A section with a random shape. Its ranges are narrow, so that the engine's result is known whatever is drawn."""

    def __init__(self, dice, least, most):
        self.low, self.high = dice.choice([0, dice.randint(least, most)]), dice.randint(least, most)
        self.relative = dice.random() < 0.3
        times = dice.choice([[0], [0], [0, 1], [0, 0.25, 0.75]])
        self.stops = {time: dice.choice([0.25, 0.5, 1]) for time in times}
        self.text = curve(*((value, value + dice.choice([0, 0.01])) for value in (self.high, self.low)), self.stops,
                          self.relative)

    def at(self, share):
        level = np.interp(share, list(self.stops), list(self.stops.values()))
        return self.low + (self.high if self.relative else self.high - self.low) * level


def engine(values, aligned, on_rim, seconds):
    """The one particle that ParticleEmitter adds whatever its rate: x, y, rotation, width and the life left."""
    def at(key, share):
        return values[key].at(share) if key in values else share * 0.0

    turns, spins = (key in values and len(values[key].stops) > 1 for key in ("angle", "rotation"))
    life, skipped = at("life", 0) / 1000, at("life_offset", 0) / 1000
    # The offset is one step. The rest are fine, and take the velocity at their middles.
    steps = np.array([skipped] + [seconds / 200] * 200)
    shares = np.append(skipped, skipped + (np.arange(200) + 0.5) * seconds / 200) / life
    share = (skipped + seconds) / life
    angle = (lambda share: share * 0 + on_rim) if on_rim is not None and not turns else lambda share: at("angle", share)
    place = sum(values[key].low * unit for key, unit in [("x_offset", 1), ("y_offset", 1j)] if key in values)
    rotation = at("rotation", 0) + (at("angle", 0) if aligned and not turns else 0) if "rotation" in values else 0
    if "velocity" in values:
        place += steps @ (at("velocity", shares) * np.exp(1j * np.radians(angle(shares))) + at("wind", shares) +
                          1j * at("gravity", shares))
        if spins or (aligned and not turns):
            rotation = at("rotation", share) + aligned * angle(share)
    elif spins:
        rotation = at("rotation", share)
    return [np.real(place), np.imag(place), rotation, at("x_scale", share), life - skipped]


class Combinations(GdxCase):
    OPTIONAL = {"delay": (0, 0), "life_offset": (100, 400), "x_offset": (-9, 9), "y_offset": (-9, 9), "y_scale": (5, 50),
                "velocity": (10, 60), "angle": (-180, 180), "rotation": (-90, 90), "wind": (-30, 30), "gravity": (-30, 30)}

    def test_every_set_of_sections_plays_as_in_the_engine(self):
        dice, cases = random.Random(15), []
        for switches in itertools.product([False, True], repeat=len(self.OPTIONAL)):
            values = {key: Value(dice, *span) for (key, span), on in zip(self.OPTIONAL.items(), switches) if on}
            values.update(life=Value(dice, 8000, 12000), x_scale=Value(dice, 5, 50), transparency=Value(dice, 1, 1))
            keys = {key: value.text for key, value in values.items()}
            if "delay" in keys:
                keys["delay"] = ranged((200, dice.choice([200, 300])))
            keys["life"] += f"independent: {dice.choice(['true', 'false'])}\n"
            keys["tint"] = tint(dice.choice([{0: (1, 0, 0)}, {0: (1, 0, 0), 1: (0, 0, 1)}]))
            # So small that it moves nothing, though a rim still gives the heading.
            shape = dice.choice(["point", "line", "square", "ellipse\nedges: false\nside: both", "ellipse\nedges: true\nside: top"])
            options = [option for option in ("aligned", "continuous", "attached") if dice.random() < 0.5]
            text = emitter(f"e{len(cases)}", ["texture.png"] * 2, options, dice.choice(["single", "random", "animated"]),
                           spawn_shape=f"shape: {shape}\n", spawn_width=curve(0.02), spawn_height=curve(0.02), **LONE, **keys)
            cases.append((text, values, "aligned" in options, "true" in shape))
        for first in range(0, len(cases), 32):
            p = self.dump(self.write("effect/a", "\n\n".join(case[0] for case in cases[first:first + 32])), 0.9)
            self.assertEqual(p.emitter, [f"e{first + i}" for i in range(32)])
            for i, (text, values, aligned, has_rim) in enumerate(cases[first:first + 32]):
                seen = [p.x[i], p.y[i], p.angle[i], p.size[i], p.life[i]]
                rim = None
                if has_rim and "velocity" in values:  # its angle is drawn, so it is worked out from the flight
                    start, across = (complex(*engine(values, aligned, way, p.age[i])[:2]) for way in (0, 180))
                    middle = (start + across) / 2
                    rim = None if start == across else np.angle((complex(*seen[:2]) - middle) / (start - middle), deg=True)
                np.testing.assert_allclose(seen, engine(values, aligned, rim, p.age[i]), rtol=0.002,
                                           atol=0.5 if has_rim else 0.06, err_msg=text)

    def test_a_life_offset_keeps_each_particles_draws_together(self):
        p = self.play(life_offset=curve(500), velocity=curve((50, 150), stops={0: 1, 1: 0.5}), options=["aligned"],
                      angle=curve((10, 80), stops={0: 1, 1: 0.999}), rotation=curve(0, stops=RISE), life=curve(4000), **CROWD)
        self.assertNear(np.degrees(np.arctan2(p.y, p.x)), p.angle, 0.1)
        level = lambda seconds: 1 - seconds / 8
        self.assertUniform(np.hypot(p.x, p.y) / (0.5 * level(0.5) + p.age * level(0.5 + p.age / 2)), 50, 150)


class Pictures(GdxCase):
    def test_red_is_on_top_and_rotation_is_anticlockwise(self):
        self.assertQuarters(self.picture(), [RED, GREEN, BLUE, WHITE])
        self.assertQuarters(self.picture(rotation=curve(90)), [GREEN, WHITE, RED, BLUE])

    def test_y_scale_is_the_height(self):
        lit = self.picture(y_scale=curve(12))[..., :3].max(2) > 100
        self.assertEqual((lit.any(0).sum(), lit.any(1).sum()), (32, 12))

    def test_blending(self):
        keys = {"images": [self.flat("half.png", (102, 102, 102, 128))], "transparency": curve(0.5)}
        for options, expected in [([], 25.5 + 75), (["additive"], 25.5 + 100), (["premultipliedAlpha"], 51 + 75),
                                  (["premultipliedAlpha", "additive"], 51 + 100)]:
            self.assertNear(self.picture("--background", "#646464", options=options, **keys)[32, 32, :3], expected, 2)

    def test_sprite_modes(self):
        images = [self.flat("r.png", (*RED, 255)), self.flat("g.png", (*GREEN, 255))]
        for mode, at, color in [("single", 1.5, RED), ("animated", 0.9, RED), ("animated", 1.1, GREEN)]:
            self.assertNear(self.picture(images=images, mode=mode, at=at)[32, 32, :3], color, 2)
        both = self.picture(images=images, mode="random", emission=curve(60), options=["additive"])
        self.assertNear(both[32, 32, :3], (255, 255, 0), 2)


class Files(GdxCase):
    def test_emitters_keep_their_order_and_get_plain_names(self):
        text = "\n\n".join(emitter(name, **LONE) for name in ["Big Fire!", "", "big fire"])
        self.assertEqual(self.dump(self.write("effect/a.party", text), 1).emitter, ["big_fire", "particles", "big_fire_2"])

    def test_other_spellings_render_the_same(self):
        keys = {"velocity": curve((5, 40)), "angle": curve((0, 360))}
        text = emitter(**keys) + "\n\n" + emitter("Second", **keys)
        expected = self.still(self.write("effect/a", text))
        self.assertTrue(expected[..., :3].any())
        old = emitter(old=True, images=[r"C:\art\texture.png"], **keys) + "\n\n" + emitter("Second", ["/a b/texture.png"], **keys)
        for variant in [text.encode("utf-8-sig"), text.encode("utf-16"), text.replace("\n", "\r\n"), old,
                        text.replace("\n", "\r"),
                        "\n" + text.replace("\n", "\n\n"), text.upper().replace("TEXTURE.PNG", "texture.png")]:
            self.assertNear(self.still(self.write("effect/a", variant)), expected, 0)

    def test_errors_name_the_line_and_the_cure(self):
        self.refused("info", self.effect(duration="lowMin: soon\n"), saying=["effect/a:5", "lowMin", "soon"])
        self.refused("info", self.effect(images=["gone.png"]), saying=["Image Path", "gone.png", "--texture glow"])
        self.assertTrue(self.picture("--texture", "glow", images=["gone.png"])[..., :3].any())

    @needs_corpus
    def test_every_file_of_the_corpus_has_particles(self):
        files = list(CORPUS.glob("gdx/*/*.p"))
        self.assertTrue(files)
        for file in files:
            self.assertGreater(self.info(file)["peak_particles"], 0, file)
