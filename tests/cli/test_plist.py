"""cocos2d's .plist effects play as cocos2d-x plays them, to within one step's motion."""

import base64
import gzip
import plistlib
import zlib

import numpy as np
from support import BLUE, CORPUS, GREEN, QUARTERS, RED, WHITE, Case, needs_corpus, png_bytes


def colour(key, *channels):
    return {key + name: value for name, value in zip(["Red", "Green", "Blue", "Alpha"], channels)}


USUAL = {
    "textureFileName": "texture.png", "duration": -1, "maxParticles": 100.0, "particleLifespan": 2,
    "sourcePositionx": 160, "sourcePositiony": 240, "startParticleSize": 32, "finishParticleSize": 32,
    **colour("startColor", 1, 1, 1, 1), **colour("finishColor", 1, 1, 1, 1),
    "blendFuncSource": 1, "blendFuncDestination": 771,
}
LONE = {"maxParticles": 1, "particleLifespan": 10}
UPSIDE_DOWN = png_bytes(QUARTERS[::-1])
STEP = 1 / 60


class PlistCase(Case):
    def setUp(self):
        super().setUp()
        self.write("effect/texture.png", png_bytes(QUARTERS))

    def plist(self, form=plistlib.FMT_XML, **keys):
        """Writes an effect with no extension. None leaves a key out."""
        keys = {key: value for key, value in {**USUAL, **keys}.items() if value is not None}
        return self.write("effect/a", plistlib.dumps(keys, fmt=form))

    def picture(self, *options, **keys):
        return self.still(self.plist(**{**LONE, **keys}), "--zoom", 1, *options, at=15)


class Motion(PlistCase):
    def test_gravity_mode_and_its_flip_of_both_axes(self):
        for flipped, sign in [(None, 1), (1, 1), (-1, -1)]:
            effect = self.plist(speed=100, angle=30, gravityx=10, gravityy=-40, yCoordFlipped=flipped)
            particles = self.dump(effect, 3)
            t = particles.age
            self.assertNear(particles.x, sign * (100 * np.cos(np.pi / 6) * t + 5 * t**2), 0.1)
            self.assertNear(particles.y, sign * (50 * t - 20 * t**2), 0.1)

    def test_an_emission_rate_replaces_the_quotient_and_is_capped(self):
        for rate, alive in (None, 100), (0, 100), (30, 60), (400, 100):
            self.assertNear(len(self.dump(self.plist(emissionRate=rate), 3.01)), alive, 1)

    def test_grouped_particles_move_with_their_emitter(self):
        for kind, carried in (0, 0), (2, 1):
            p = self.dump(self.plist(positionType=kind), 3, "--set", "emitters.particles.position=[10 * t, 0]")
            self.assertNear(p.x, 30 - 10 * p.age * (1 - carried), 0.01)

    def test_accelerations_follow_the_engines_steps(self):
        for flipped in (1, -1):
            position, velocity, path = 0j, 100 + 0j, [0j]
            for _ in range(120):
                velocity += (20 + 30j) * (position / abs(position) if position else 0) * STEP
                position += velocity * STEP * flipped
                path.append(position)
            effect = self.plist(speed=100, radialAcceleration=20, tangentialAcceleration=30, yCoordFlipped=flipped)
            particles = self.dump(effect, 3)
            expected = np.interp(particles.age, np.arange(121) * STEP, path)
            self.assertNear([particles.x, particles.y], [expected.real, expected.imag], 150 * STEP)

    def test_radius_mode_and_its_flip_of_y_alone(self):
        for flipped in (1, -1):
            particles = self.dump(self.plist(emitterType=1.0, maxRadius=100, minRadius=20, rotatePerSecond=90, angle=30,
                                             speed=500, yCoordFlipped=flipped), 3)
            radius, angle = 100 - 40 * particles.age, np.radians(30 + 90 * particles.age)
            self.assertNear([particles.x, particles.y], [-radius * np.cos(angle), -radius * np.sin(angle) * flipped], 0.1)

    def test_a_config_name_truncates_the_radii(self):
        for name, radius in [("", 10.9), ("ring", 10)]:
            self.assertNear(self.dump(self.plist(emitterType=1, maxRadius=10.9, minRadius=-1, configName=name), 1).x,
                            -radius, 0.001)

    def test_minus_1_keeps_each_particles_own_size_and_radius(self):
        effect = self.plist(maxParticles=2000, emitterType=1, maxRadius=50, maxRadiusVariance=20, minRadius=-1,
                            minRadiusVariance=9, startParticleSizeVariance=8, finishParticleSize=-1)
        early, late = self.dump(effect, 1), self.dump(effect, 1.9)
        self.assertUniform(early.size, 24, 40)
        self.assertUniform(early.x, -70, -30)
        self.assertNear([late.size[:len(early)], late.x[:len(early)]], [early.size, early.x], 0.001)

    def test_rotation_is_dir_faces_the_launch_and_keeps_the_rate_of_turning(self):
        for flipped in (1, -1):
            particles = self.dump(self.plist(rotationIsDir=True, speed=20, speedVariance=60, angle=90, angleVariance=70,
                                             rotationStart=10, rotationEnd=50, yCoordFlipped=flipped), 3)
            launch = np.degrees(np.arctan2(flipped * particles.vy, flipped * particles.vx))
            self.assertNear((particles.angle - launch + 20 * particles.age + 180) % 360, 180, 0.05)

    def test_colours_and_sizes_are_clamped_at_birth(self):
        particles = self.dump(self.plist(finishParticleSize=-32, **colour("startColor", 3, -1, 0.5, 2),
                                         **colour("finishColor", 0, 1, 0.5, -1)), 3)
        part = particles.age / 2
        self.assertNear([particles.r, particles.g, particles.a, particles.size / 32],
                        [1 - part, part, 1 - part, 1 - part], 0.001)

    def test_clamped_channels_are_drawn_separately(self):
        particles = self.dump(self.plist(maxParticles=4000, **colour("startColorVariance", 1, 1, 1, 1)), 1)
        self.assertNear(np.mean(particles.r > 0.9999), 0.5, 0.05)
        self.assertNear(np.corrcoef([particles.r, particles.g, particles.a]), np.eye(3), 0.15)

    def test_counts(self):
        self.assertNear([len(self.dump(self.plist(), at)) for at in (0.5, 1, 4)], [25, 50, 100], 2)
        self.assertNear(len(self.dump(self.plist(duration=1), 1.5)), 50, 1)
        self.assertNear(len(self.dump(self.plist(maxParticles=1200, duration=0.001), 1)), 600 * STEP, 1)


class Pictures(PlistCase):
    def test_the_texture_is_upright_and_turns_clockwise(self):
        for flipped in (1, -1):
            self.assertQuarters(self.picture(yCoordFlipped=flipped), [RED, GREEN, BLUE, WHITE])
        self.assertQuarters(self.picture(rotationStart=90, rotationEnd=90), [BLUE, RED, WHITE, GREEN])

    def test_the_quad_is_square_and_size_wide(self):
        self.write("effect/texture.png", png_bytes(QUARTERS[::4]))
        rows, columns = np.nonzero(self.picture()[..., :3].max(axis=2) > 100)
        self.assertEqual([rows.min(), rows.max(), columns.min(), columns.max()], [16, 47, 16, 47])

    def test_the_named_file_comes_before_the_embedded_image(self):
        packed = gzip.compress(UPSIDE_DOWN)
        text = base64.b64encode(packed).decode()
        self.assertQuarters(self.picture(textureImageData=text, textureFileName="C:\\art\\texture.png"),
                            [RED, GREEN, BLUE, WHITE])
        for form, data in [(plistlib.FMT_XML, text), (plistlib.FMT_XML, packed), (plistlib.FMT_BINARY, packed),
                           *[(plistlib.FMT_XML, zlib.compress(UPSIDE_DOWN, level)) for level in (1, 5, 6, 9)]]:
            self.assertQuarters(self.picture(form=form, textureImageData=data, textureFileName="lost.png"),
                                [BLUE, WHITE, RED, GREEN])

    def test_alpha_counts_twice_except_in_a_grey_png(self):
        self.write("effect/texture.png", png_bytes(np.full((8, 8, 4), (255, 255, 255, 153))))
        self.tool("ffmpeg", "-v", "error", "-i", "effect/texture.png", "-pix_fmt", "ya8", "effect/grey.png")
        for name, source, share in [("texture.png", 770, 0.36), ("grey.png", 770, 0.6), ("grey.png", 1, 0.6)]:
            self.assertNear(self.picture(textureFileName=name, blendFuncSource=source)[32, 32, :3], 255 * share, 2)


class Files(PlistCase):
    def test_every_spelling_renders_the_same(self):
        self.write("effect/étoile.png", UPSIDE_DOWN)
        keys = {"textureFileName": "étoile.png", "speed": 12.5, "angleVariance": -180, "rotationIsDir": True,
                "editor": {"speed": [1, 2]}}
        expected = self.still(self.plist(**keys)).tobytes()
        text = self.read("effect/a").decode()
        for name, content in {
            "binary": self.read(self.plist(plistlib.FMT_BINARY, **keys)), "bom": "\ufeff" + text,
            "crlf": text.replace("\n", "\r\n"), "utf-16": text.encode("utf-16"),
            "big-endian": ("\ufeff" + text).encode("utf-16-be"), "blank lines": "\n" + text.replace("\n", "\n\n"),
            "case": text.replace("speed", "SPEED").replace("maxParticles", "maxparticles").replace("dict>", "Dict>"),
            "strings": text.replace("real>", "string>"),
        }.items():
            with self.subTest(name):
                self.assertSameBytes(self.still(self.write("effect/b", content)).tobytes(), expected)

    def test_other_property_lists_are_refused_by_name(self):
        for form in (plistlib.FMT_XML, plistlib.FMT_BINARY):
            sheet = self.write("a.plist", plistlib.dumps({"frames": {"a.png": {}}, "metadata": {}}, fmt=form))
            self.refused("info", sheet, saying=["a.plist", "sprite sheet"])
            self.refused("info", self.write("a.plist", plistlib.dumps([1], fmt=form)), saying="dict")

    def test_mistakes_name_the_key(self):
        self.refused("info", self.plist(speed="1,5"), saying=["effect/a:", 'speed is "1,5"'])
        self.refused("info", self.plist(textureFileName=None), saying=["textureFileName", "--texture glow"])
        self.refused("info", self.plist(textureFileName="lost.png"), saying=["lost.png", "--texture FILE"])
        for data in ["H4sIAAAA", base64.b64encode(b"no image").decode(), base64.b64encode(UPSIDE_DOWN[:50]).decode()]:
            self.refused("render", self.plist(textureFileName="", textureImageData=data), "--at", 1,
                         saying=["effect/a:", "textureImageData", "--texture FILE"])

    @needs_corpus
    def test_the_corpus_shows_and_is_the_same_in_binary(self):
        for path in sorted(CORPUS.glob("plist/*/*.plist")):
            with self.subTest(path.name):
                self.assertGreater(self.still(path, "--zoom", 0.2, at=0.4)[..., :3].max(), 10)
                binary = self.write("b", plistlib.dumps(plistlib.loads(path.read_bytes()), fmt=plistlib.FMT_BINARY))
                self.assertEqual(self.dump(binary, 0.4, "--texture", "glow").rows, self.dump(path, 0.4).rows)
