"""Particle Designer files play as their home engines play them, to within one step's motion."""

import base64
import gzip

import numpy as np
from support import BLUE, CORPUS, GREEN, QUARTERS, RED, WHITE, Case, needs_corpus, png_bytes

OPAQUE_WHITE = {"red": 1, "green": 1, "blue": 1, "alpha": 1}
USUAL = {
    "texture": {"name": "texture.png"}, "yCoordFlipped": 1, "emitterType": 0, "duration": -1,
    "sourcePosition": {"x": 160, "y": 240}, "maxParticles": 100, "particleLifeSpan": 2,
    "startParticleSize": 32, "finishParticleSize": 32, "startColor": OPAQUE_WHITE, "finishColor": OPAQUE_WHITE,
    "blendFuncSource": 1, "blendFuncDestination": 771,
}
# One particle is alive at 15 s, whether the first birth comes at once or after one interval.
LONE = {"maxParticles": 1, "particleLifeSpan": 10}
Y_DOWN = {"yCoordFlipped": None}
STEP = 1 / 60


class PexCase(Case):
    def setUp(self):
        super().setUp()
        self.write("effect/texture.png", png_bytes(QUARTERS))

    def pex(self, **elements):
        """Writes an effect. A dict is an element's attributes, None leaves it out, and anything else is its value."""
        lines = []
        for name, value in {**USUAL, **elements}.items():
            attributes = value if isinstance(value, dict) else {"value": value}
            if value is not None:
                lines.append(f"<{name} " + " ".join(f'{key}="{text}"' for key, text in attributes.items()) + "/>")
        return self.write("effect/a.pex", "<particleEmitterConfig>\n" + "\n".join(lines) + "\n</particleEmitterConfig>")

    def picture(self, *options, **elements):
        return self.still(self.pex(**{**LONE, **elements}), "--zoom", 1, *options, at=15)


class Motion(PexCase):
    def test_gravity_mode_in_both_y_conventions(self):
        for convention, up in [({}, 1), (Y_DOWN, -1)]:
            particles = self.dump(self.pex(speed=100, angle=30, gravity={"x": 10, "y": -40}, **convention), 3)
            t = particles.age
            self.assertNear(particles.x, 100 * np.cos(np.pi / 6) * t + 5 * t**2, 0.1)
            self.assertNear(particles.y, up * (50 * t - 20 * t**2), 0.1)

    def test_radial_and_tangential_acceleration(self):
        outward = self.dump(self.pex(speed=10, angle=0, radialAcceleration=50), 3)
        self.assertNear(outward.x, 10 * outward.age + 25 * outward.age**2, 110 * STEP)
        for convention, up in [({}, 1), (Y_DOWN, -1)]:
            turning = self.dump(self.pex(speed=100, angle=0, tangentialAcceleration=20, **convention), 3)
            self.assertTrue(all(up * turning.y[turning.age > 0.1] > 0))

    def test_radius_mode_runs_from_max_to_min_starting_on_the_left(self):
        for convention, up in [({}, 1), (Y_DOWN, -1)]:
            effect = self.pex(emitterType=1, maxRadius=100, minRadius=20, rotatePerSecond=90, angle=0, speed=500,
                              gravity={"x": 0, "y": 99}, sourcePositionVariance={"x": 50, "y": 50}, **convention)
            particles = self.dump(effect, 3)
            radius, angle = 100 - 40 * particles.age, np.pi / 2 * particles.age
            self.assertNear(particles.x, -radius * np.cos(angle), 160 * STEP)
            self.assertNear(particles.y, -radius * np.sin(angle) * up, 160 * STEP)

    def test_variances_are_uniform_and_separate(self):
        effect = self.pex(maxParticles=4000, speed=100, speedVariance=-30, angle=45, angleVariance=20,
                          sourcePositionVariance={"x": 50, "y": 10}, particleLifespanVariance=0.5)
        particles = self.dump(effect, 1)
        born_at = particles.position - particles.velocity * particles.age[:, None]
        self.assertUniform(born_at[:, 0], -50, 50)
        self.assertUniform(born_at[:, 1], -10, 10)
        self.assertUniform(np.hypot(particles.vx, particles.vy), 70, 130)
        self.assertUniform(np.degrees(np.arctan2(particles.vy, particles.vx)), 25, 65)
        self.assertUniform(particles.life, 1.5, 2.5)
        self.assertNear(np.corrcoef(born_at[:, 0], born_at[:, 1])[0, 1], 0, 0.1)

    def test_size_rotation_and_colour_run_from_start_to_finish(self):
        effect = self.pex(finishParticleSize=8, rotationStart=10, rotationEnd=90, blendFuncSource=770,
                          blendFuncDestination=1, finishColor={"red": 0.5, "green": 0, "blue": 1, "alpha": 0})
        particles = self.dump(effect, 3)
        part = particles.age / 2
        self.assertNear(particles.size, 32 - 24 * part, 0.01)
        self.assertNear(abs(particles.angle), 10 + 80 * part, 0.01)
        self.assertNear([particles.r, particles.g, particles.a], [1 - part / 2, 1 - part, 1 - part], 0.001)


class Counts(PexCase):
    def test_the_rate_is_max_particles_over_lifespan(self):
        self.assertNear([len(self.dump(self.pex(), at)) for at in (0.5, 1, 4)], [25, 50, 100], 2)

    def test_never_more_than_max_particles(self):
        self.assertIn(self.info(self.pex(maxParticles=100.7, particleLifespanVariance=1.9))["peak_particles"],
                      range(90, 101))

    def test_lifespan_0_keeps_every_slot_filled(self):
        particles = self.dump(self.pex(maxParticles=400, particleLifeSpan=0, particleLifespanVariance=2), 3)
        self.assertIn(len(particles), range(380, 401))

    def test_lifespan_0_with_a_short_duration_is_a_burst_of_which_half_is_seen(self):
        effect = self.pex(maxParticles=2000, particleLifeSpan=0, particleLifespanVariance=2, duration=0.01)
        self.assertNear(len(self.dump(effect, 0.05)), 975, 100)
        self.assertEqual(len(self.dump(effect, 2.1)), 0)

    def test_a_finite_effect_plays_to_its_end_and_an_endless_one_for_5_seconds(self):
        self.assertNear(self.info(self.pex(duration=6, particleLifespanVariance=0.5))["frames"], 8.5 * 30, 2)
        self.assertEqual(self.info(self.pex())["frames"], 150)
        self.assertEqual(self.info(self.pex(duration=6), "-d", 1)["frames"], 30)


class Pictures(PexCase):
    def test_the_texture_is_upright_in_both_y_conventions(self):
        self.assertQuarters(self.picture(), [RED, GREEN, BLUE, WHITE])
        self.assertQuarters(self.picture(**Y_DOWN), [RED, GREEN, BLUE, WHITE])

    def test_rotation_is_anticlockwise_with_y_up_and_clockwise_with_y_down(self):
        self.assertQuarters(self.picture(rotationStart=90, rotationEnd=90), [GREEN, WHITE, RED, BLUE])
        self.assertQuarters(self.picture(rotationStart=90, rotationEnd=90, **Y_DOWN), [BLUE, RED, WHITE, GREEN])

    def test_size_is_the_quads_width_in_pixels(self):
        rows, columns = np.nonzero(self.picture()[..., :3].max(axis=2) > 100)
        self.assertEqual([rows.min(), rows.max(), columns.min(), columns.max()], [16, 47, 16, 47])

    def test_an_embedded_gzipped_tiff_comes_before_the_named_file(self):
        self.write("flipped.png", png_bytes(QUARTERS[::-1]))
        self.tool("ffmpeg", "-v", "error", "-i", "flipped.png", "-compression_algo", "raw", "flipped.tiff")
        data = base64.b64encode(gzip.compress(self.read("flipped.tiff"))).decode()
        self.assertQuarters(self.picture(texture={"name": "texture.png", "data": data}), [BLUE, WHITE, RED, GREEN])

    def test_the_texture_option_takes_a_file_or_a_shape(self):
        self.write("mine.png", png_bytes(QUARTERS[::-1]))
        self.assertQuarters(self.picture("--texture", "mine.png", texture=None), [BLUE, WHITE, RED, GREEN])
        self.assertQuarters(self.picture("--texture", "square", texture=None), WHITE)
        self.refused("render", self.pex(texture={"name": "lost.png"}), saying="lost.png")

    def test_blend_pairs(self):
        """The texture is premultiplied whatever the pair; the particle's colour only for 1/771."""
        self.write("effect/texture.png", png_bytes(np.full((8, 8, 4), (255, 204, 153, 153))))
        colour = {"red": 0.5, "green": 0.75, "blue": 1, "alpha": 0.5}
        behind, alpha = np.array([0.2, 0.4, 0.2]), 0.6 * 0.5
        for pair in [(770, 1), (1, 771), (1, 1), (770, 771), (770, 772), (772, 771), (771, 1), (772, 774), (775, 771),
                     (768, 769), (774, 0), (773, 1)]:
            source = np.array([1, 0.8, 0.6]) * 0.6 * [0.5, 0.75, 1] * (0.5 if pair == (1, 771) else 1)
            factor = {0: 0, 1: 1, 768: source, 769: 1 - source, 770: alpha, 771: 1 - alpha, 772: 1, 773: 0,
                      774: behind, 775: 1 - behind}
            with self.subTest(pair):
                picture = self.picture("--background", "#336633", startColor=colour, finishColor=colour,
                                       blendFuncSource=pair[0], blendFuncDestination=pair[1])
                self.assertNear(picture[32, 32, :3], 255 * (source * factor[pair[0]] + behind * factor[pair[1]]), 2)


@needs_corpus
class Corpus(PexCase):
    def test_every_effect_shows_something(self):
        effects = sorted(CORPUS.glob("pex/**/*.pex"))
        self.assertTrue(effects)
        for effect in effects:
            with self.subTest(effect.name):
                frames = np.frombuffer(self.raw(effect, "-s", "96x54", "-d", 2, "-f", "3,10,45"), np.uint8)
                self.assertGreater(np.mean(frames.reshape(-1, 4)[:, :3].max(axis=1) > 30), 0.002)

    def test_every_png_is_drawn_as_ffmpeg_reads_it(self):
        textures = sorted(CORPUS.glob("png/**/*.png"))
        self.assertTrue(textures)
        for texture in textures:
            with self.subTest(texture.name):
                stored = np.frombuffer(self.decode(texture), np.uint8).reshape(32, 32, 4).astype(float)
                picture = self.picture("--texture", texture, "--quality", "reference", texture=None)
                self.assertNear(picture[16:48, 16:48, :3], stored[..., :3] * stored[..., 3:] / 255, 3)
