"""A converted file renders the frames of its original, and imported files work wherever a scene does."""

import base64
import gzip
import plistlib
import struct

import numpy as np
from support import CORPUS, QUARTERS, Case, needs_corpus, png_bytes
from test_gdx import curve, emitter

TEXTURE = png_bytes(np.tile(QUARTERS, (8, 8, 1)))  # as large as HGE's sheet of sprites
FRAMES = ("--size", "96x54", "--duration", 3, "--frames", "2,10,45")
EMBEDDED = f'name="texture.png" data="{base64.b64encode(gzip.compress(TEXTURE)).decode()}"'


def pex(texture='name="particles.png"'):
    return f"""<particleEmitterConfig><texture {texture}/><yCoordFlipped value="1"/>
        <maxParticles value="40"/><particleLifeSpan value="2"/><speed value="80"/><speedVariance value="20"/>
        <angle value="90"/><angleVariance value="30"/><gravity x="0" y="-50"/>
        <startParticleSize value="20"/><finishParticleSize value="5"/>
        <startColor red="1" green="0.60000002" blue="0" alpha="1"/><finishColor red="1" green="0" blue="0" alpha="0"/>
        </particleEmitterConfig>"""


class ConvertCase(Case):
    def setUp(self):
        super().setUp()
        self.write("in/particles.png", TEXTURE)

    def convert(self, source, *options, output="out/deep/a.yaml", frames=FRAMES):
        """Returns the scene's text, having compared its frames with the original's."""
        self.sparkreel("convert", source, "-o", output, *options)
        original = self.raw(source, *options, *frames)
        self.assertGreater(len(set(original)), 2, "the frames are blank")
        self.assertSameBytes(self.raw(output, *frames), original)
        return self.read(output).decode()


class Text(ConvertCase):
    def test_the_scene_is_short_and_plain(self):
        self.assertEqual(self.convert(self.write("in/a.pex", pex())).splitlines(), [
            "sparkreel: 1",
            "duration: auto",
            "color_space: display",
            "units: pixels",
            "post: {dither: false}",
            "emitters:",
            "  particles:",
            "    rate: 20",
            "    heading: 60..120",
            "    speed: 60..100",
            "    forces: [{gravity: [0, -50]}]",
            "    size: {over_life: [20, 5]}",
            "    color: {over_life: [[1, 0.6, 0], [1, 0, 0]]}",
            "    alpha: {over_life: [1, 0]}",
            "    draw: {as: sprite, texture: ../../in/particles.png, aspect: 1, blend: [src_alpha, one], "
            "premultiply: texture}",
        ])

    def test_options_are_kept_and_defaults_are_not(self):
        text = self.convert(self.write("in/a.pex", pex()), "--seed", 4, "--texture", "star", "--background", "#102030",
                            "-D", "emitters.particles.rate=max(30, t * 9)", "-D", "emitters.particles.alpha=1",
                            "-D", "tick_rate=60", "-D", "description=Été: a test")
        for words in ["seed: 4\n", "as: star", "background: '#102030'\n", "rate: max(30, t * 9)\n", "'Été: a test'"]:
            self.assertIn(words, text)
        self.assertNotIn("alpha:", text)
        self.assertNotIn("tick_rate", text)

    def test_a_default_that_says_something_stays(self):
        self.assertIn("spread: 25", self.convert(self.write("in/a.pex", pex()), "-D", "emitters.particles.spread=25"))

    def test_a_cue_sheet_extends_its_setting_and_finds_its_effects(self):
        self.write("in/a.pex", pex())
        sheet = self.write("in/show.csv", 'time,shell,effect,x\n0,"3"" Red Peony",,-20\n0.1,,a.pex,0\n0.2,,sparks,9\n')
        text = self.convert(sheet, "-D", "post.bloom=0.9", frames=("--size", "96x54", "--at", 3))
        for words in ["extends: night\n", "post: {bloom: 0.9}\n", '- {at: 0, shell: 3" Red Peony, position: [-20, ',
                      "effect: ../../in/a.pex", "effect: sparks"]:
            self.assertIn(words, text)
        self.assertNotIn("camera", text)
        self.assertEqual(self.dump("out/deep/a.yaml", 1).position.tolist(), self.dump(sheet, 1).position.tolist())


class Files(ConvertCase):
    def test_an_embedded_texture_is_saved_once_and_replaces_nothing(self):
        source = self.write("in/a.pex", pex(EMBEDDED))
        self.write("out/a.png", b"someone's picture")
        self.assertIn("texture: a-2.png", self.convert(source, output="out/a.yaml"))
        self.sparkreel("convert", source, "-o", "out/a.yaml")
        self.assertEqual([name for name in self.files() if "out" in name], ["out/a-2.png", "out/a.png", "out/a.yaml"])
        self.assertEqual((self.read("out/a.png"), self.read("out/a-2.png")), (b"someone's picture", TEXTURE))

    def test_standard_output_writes_no_file(self):
        for texture, words in [(EMBEDDED, b"data:image/png;base64,"), ('name="particles.png"', b" in/particles.png")]:
            source = self.write("in/a.pex", pex(texture))
            before = self.files()
            text = self.sparkreel("convert", source, "-o", "-").stdout
            self.assertIn(words, text)
            self.assertEqual(self.files(), before)
            self.assertSameBytes(self.raw("-", *FRAMES, send=text), self.raw(source, *FRAMES))

    def test_a_given_texture_is_found_from_a_linked_folder(self):
        self.write("far/away/dot, 1.png", png_bytes(QUARTERS[::-1]))
        (self.folder / "link").symlink_to("far/away")
        source = self.write("in/a.pex", pex())
        self.assertIn("../../in/particles.png", self.convert(source, output="link/a.yaml"))
        self.assertIn("../../far/away/dot, 1.png", self.convert(source, "--texture", "link/dot, 1.png"))

    def test_refusals(self):
        source = self.write("in/a.yaml", pex(EMBEDDED))
        self.refused("convert", source, "-o", "in/../in/a.yaml", saying="would replace")
        self.refused("convert", source, saying="-o SCENE.yaml")
        self.refused("convert", source, "-o", "a.mp4", saying=".yaml")
        self.refused("convert", source, "-o", "a.yaml", "--zoom", 1, saying="--zoom")
        self.refused("convert", source, "-o", "a.yaml", "-D", "emitters.particles.lfie=1", saying='"life"')
        self.refused("convert", "fire", "-o", "a.yaml", saying="sparkreel new")
        self.refused("convert", self.write("b.txt", "some words"), "-o", "a.yaml", saying=[".pex", ".plist", ".psi"])
        (self.folder / "taken.yaml").mkdir()
        self.refused("convert", source, "-o", "taken.yaml", saying="cannot write", status=3)


COCOS = {"textureFileName": "particles.png", "duration": -1, "maxParticles": 40, "particleLifespan": 1.5, "speed": 60,
         "angleVariance": 180, "startParticleSize": 30, "finishParticleSize": -1, "startColorRed": 1,
         "startColorAlpha": 1, "finishColorBlue": 1, "blendFuncSource": 770, "blendFuncDestination": 1}
# Frame, blend, rate, duration, life, direction, spread, relative; speed, forces, size, spin; colours and variation.
HGE = struct.pack("<HHi5fB3x24f", 0, 4, 30, -1, 1.5, 1.5, 0, 6, 0, 40, 60, *[0] * 6, 1, 0.5, 0, 0, 0, 0,
                  1, 1, 1, 1, 1, 0, 0, 0, 0, 0)
GDX = emitter("my: flame", ["C:\\art\\particles.png"], ["continuous", "additive"], emission=curve(30),
              velocity=curve((40, 60), stops={0: 1, 1: 0}), angle=curve((0, 360)))
EFFECTS = {"a.pex": pex(), "a.plist": plistlib.dumps(COCOS), "b.plist": plistlib.dumps(COCOS, fmt=plistlib.FMT_BINARY),
           "a.psi": HGE, "a.p": GDX}


class EveryFormat(ConvertCase):
    def effects(self):
        return [self.write("in/" + name, content) for name, content in EFFECTS.items()]

    def test_round_trip(self):
        for effect in self.effects():
            with self.subTest(effect):
                self.convert(effect)

    def test_cues_and_set(self):
        for effect in self.effects():
            with self.subTest(effect):
                name = self.info(effect)["emitters"][0]
                alone = self.dump(effect, 0.75, "-D", f"emitters.{name}.size=7")
                self.assertNear(alone.size, 7, 0)
                cued = self.dump({"cues": [{"at": 1, "effect": effect, "position": [5000, 0, 0]}]}, 1.75)
                self.assertNear(len(cued), len(alone), 1)
                self.assertNear(cued.x, 5000, 200)

    def test_loop_and_transparency(self):
        for effect in self.effects():
            with self.subTest(effect):
                looped = self.dump(effect, 0, "--loop", "-d", 3)
                self.assertNear(len(looped), len(self.dump(effect, 3)), 2)
                clear = self.still(effect, "--background", "transparent", "--alpha", "premultiplied")
                self.assertEqual((clear[..., 3].min(), clear[..., 3].max() > 100), (0, True))
                self.assertNear(clear[..., :3], self.still(effect)[..., :3], 1)

    def test_check(self):
        command = ("check", *self.effects(), "--size", "64x36", "-d", 1)
        self.sparkreel(*command, "--update")
        self.sparkreel(*command)
        self.write("in/particles.png", png_bytes(np.full((128, 128, 4), (0, 0, 255, 255))))
        for effect in self.effects():
            self.sparkreel("check", effect, "--size", "64x36", "-d", 1, status=1)


@needs_corpus
class Corpus(ConvertCase):
    def round_trip(self, folder):
        effects = [path for path in sorted((CORPUS / folder).rglob("*")) if path.suffix in (".pex", ".plist", ".psi", ".p")]
        self.assertTrue(effects)
        for effect in effects:
            with self.subTest(effect.name):
                complaint = self.start("convert", effect, "-o", "-").communicate()[1]
                if b"sprite sheet" not in complaint:
                    self.convert(effect, *(["--texture", "glow"] if b"--texture" in complaint else []))

    def test_pex(self):
        self.round_trip("pex")

    def test_plist(self):
        self.round_trip("plist")

    def test_hge(self):
        self.round_trip("psi")

    def test_libgdx(self):
        self.round_trip("gdx")

    def test_cue_sheets(self):
        for sheet in CORPUS.glob("shows/*/show-cues.tsv"):
            self.convert(sheet, frames=("--size", "96x54", "--at", 14))
