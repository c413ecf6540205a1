"""HGE's .psi effects play as the engine plays them, to within one step's motion."""

import struct

import numpy as np
from support import BLUE, CORPUS, GREEN, QUARTERS, RED, WHITE, Case, needs_corpus, png_bytes

# In the file's order.
USUAL = {
    "frame": 6, "blend": 6, "rate": 50, "duration": -1, "life": (2, 2), "direction": 0, "spread": 0, "relative": 0,
    "speed": (0, 0), "gravity": (0, 0), "radial": (0, 0), "tangential": (0, 0), "size": (1, 1, 0), "spin": (0, 0, 0),
    "start": (1, 1, 1, 1), "end": (1, 1, 1, 1), "variation": (0, 0),
}
LONE = {"rate": 1, "duration": 0.9}


class HgeCase(Case):
    def setUp(self):
        super().setUp()
        sheet = np.full((128, 128, 4), (255, 255, 255, 153))
        sheet[32:64, 64:96] = QUARTERS.repeat(2, 0).repeat(2, 1)
        self.write("effect/particles.png", png_bytes(sheet))

    def psi(self, **fields):
        numbers = [number for value in {**USUAL, **fields}.values() for number in np.atleast_1d(value)]
        return self.write("effect/a", struct.pack("<HHi5fB3x24f", *numbers))

    def picture(self, *options, **fields):
        return self.still(self.psi(**{**LONE, **fields}), "--zoom", 1, *options, at=1)


class Motion(HgeCase):
    def test_direction_0_is_up_and_turns_clockwise_and_gravity_pulls_down(self):
        for relative, heading in [(0, np.pi / 2 - 0.5), (1, -0.5)]:
            particles = self.dump(self.psi(direction=0.5, relative=relative, speed=(100, 100), gravity=(40, 40)), 3)
            t = particles.age
            self.assertNear(particles.x, 100 * np.cos(heading) * t, 2.01)
            self.assertNear(particles.y, 100 * np.sin(heading) * t - 20 * t**2, 2.01)

    def test_radial_is_outward_and_tangential_clockwise(self):
        outward = self.dump(self.psi(speed=(500, 500), radial=(50, 50)), 3)
        self.assertNear(outward.vy, 500 + 50 * outward.age, 2)
        turning = self.dump(self.psi(speed=(500, 500), tangential=(20, 20)), 3)
        self.assertNear(turning.vx, 20 * turning.age, 1)

    def test_what_each_particle_draws(self):
        effect = self.psi(rate=2000, life=(3, 1), speed=(50, 150), spread=1, size=(1, 3, 0.5), start=(0, 0, 1, 1),
                          end=(1, 1, 1, 0), variation=(0.4, 0.2))
        particles = self.dump(effect, 0.5, "--set", "emitters.particles.max_alive=2000")
        part = particles.age / particles.life
        born_at = particles.position - particles.velocity * particles.age[:, None]
        self.assertUniform(born_at[:, 0], -2, 2)
        self.assertUniform(born_at[:, 1], -2, 2)
        self.assertUniform(particles.life, 1, 3)
        self.assertUniform(np.hypot(particles.vx, particles.vy), 50, 150)
        self.assertUniform(np.arctan2(particles.vx, particles.vy), -0.5, 0.5)
        self.assertUniform((particles.size - 96 * part) / (1 - part), 32, 64)
        self.assertUniform(particles.a / (1 - part), 0.8, 1)
        red, green = [(channel - part) / (1 - part) for channel in (particles.r, particles.g)]
        self.assertUniform(red, 0, 0.4)
        self.assertNear(np.corrcoef(red, green)[0, 1], 0, 0.15)

    def test_counts(self):
        self.assertNear([len(self.dump(self.psi(), at)) for at in (0.5, 4)], [25, 100], 1)
        self.assertNear(len(self.dump(self.psi(duration=1), 1.5)), 50, 1)
        self.assertEqual(len(self.dump(self.psi(rate=2000), 1)), 500)


class Pictures(HgeCase):
    def test_the_frame_is_upright_and_counted_in_rows_modulo_16(self):
        for frame in (6, 22):
            self.assertQuarters(self.picture(frame=frame), [RED, GREEN, BLUE, WHITE])
        self.assertNear(np.count_nonzero(self.picture()[..., :3].max(axis=2) > 100), 32 * 32, 66)

    def test_the_angle_is_the_spin_of_the_moment_times_the_age_clockwise(self):
        self.assertQuarters(self.picture(spin=(0, np.pi, 0)), [BLUE, RED, WHITE, GREEN])

    def test_a_negative_red_keeps_the_sprites_colours(self):
        self.assertQuarters(self.picture(start=(-1, 0, 0, 1), end=(0, 0, 0, 1)), [RED, GREEN, BLUE, WHITE])

    def test_one_flag_chooses_the_blend_and_alpha_counts_once(self):
        tint, alpha = np.array([1, 0.5, 0]), 0.6 * 0.5
        for flags, kept in [(4, 1), (0xB8, 1), (6, 1 - alpha)]:
            picture = self.picture("--background", "#666666", frame=0, blend=flags, start=(*tint, 0.5), end=(*tint, 0.5))
            self.assertNear(picture[32, 32, :3], 255 * (tint * alpha + 0.4 * kept), 2)

    def test_the_texture_option_takes_a_sprite_a_sheet_or_a_shape(self):
        (self.folder / "effect/particles.png").rename(self.folder / "particles.png")
        self.refused("info", self.psi(), saying=["effect/particles.png", "--texture glow"])
        self.assertQuarters(self.picture("--texture", "particles.png"), [RED, GREEN, BLUE, WHITE])
        self.assertQuarters(self.picture("--texture", self.write("mine.png", png_bytes(QUARTERS[::-1]))),
                            [BLUE, WHITE, RED, GREEN])
        self.assertQuarters(self.picture("--texture", "square"), WHITE)


class Files(HgeCase):
    def test_damage_is_explained(self):
        self.refused("info", self.psi(speed=(np.nan, 1)), saying=["effect/a", "byte 32"])
        self.refused("info", self.psi(rate=0), saying="emission rate")
        self.refused("info", self.write("short", self.read(self.psi())[:100]), saying="100 bytes of 128")

    def test_a_scene_of_128_bytes_is_still_a_scene(self):
        text = "emitters: {a: {rate: 100}}"
        for content in [text.ljust(128).encode(), text.ljust(63).encode("utf-16")]:
            self.assertEqual(set(self.dump(self.write("a.psi", content), 1).emitter), {"a"})

    @needs_corpus
    def test_the_corpus_shows(self):
        for path in sorted(CORPUS.glob("psi/*/*.psi")):
            with self.subTest(path.name):
                self.assertGreater(self.still(path, "--zoom", 0.5)[..., :3].max(), 50)
