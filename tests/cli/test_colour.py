"""Pictures in other colours than sRGB, turned, or interlaced. The right values come from the standards' formulas."""

import os
import re
import struct
import zlib

import numpy as np
from support import BLUE, GREEN, QUARTERS, RED, WHITE, Case, one, png_bytes, to_linear, to_srgb

IDLE = {"emitters": {"idle": {"rate": 0}}}
SIDE = 16
COLOURS = np.array([[228, 40, 43], [60, 200, 90], [50, 70, 220], [200, 150, 120], [128, 128, 128], [30, 30, 30]])
# Linear BT.709 to these, from ITU-R BT.2087 and SMPTE EG 432-1.
TO_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
# The columns are the primaries in XYZ, adapted to D50.
SRGB_XYZ = np.array([[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]])
IN_P3 = np.round(255 * to_srgb(to_linear(COLOURS / 255) @ TO_P3.T))


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def profile(kind, space, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(0.9642, 1, 0.8249), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    head = struct.pack(">I4xI", start + len(body), 0x2400000) + kind + space + b"XYZ " + bytes(12) + b"acsp"
    return (head + bytes(28) + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def curve(function):
    return b"curv\0\0\0\0" + struct.pack(">I", 1024) + np.round(65535 * function(np.linspace(0, 1, 1024))).astype(">u2").tobytes()


def rgb_profile(xyz):
    return profile(b"mntr", b"RGB ", {**{bytes([c]) + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz[:, i]) for i, c in enumerate(b"rgb")},
                                      **{bytes([c]) + b"TRC": curve(to_linear) for c in b"rgb"}})


P3 = rgb_profile(SRGB_XYZ @ np.linalg.inv(TO_P3))
LINEAR_GREY = profile(b"mntr", b"GRAY", {b"kTRC": curve(lambda x: x)})


def printed(inks):
    """The linear light of a made-up press, whose inks are as impure as real ones."""
    passes = np.array([[0, 0.4, 0.85], [0.8, 0, 0.25], [1, 0.85, 0], [0, 0, 0]])
    return np.prod(1 - np.asarray(inks)[..., None] * (1 - passes), axis=-2)


def press_profile():
    corners = np.indices((2,) * 4).reshape(4, -1).T
    line = struct.pack(">HH", 0, 65535)
    table = np.round(32768 * printed(corners) @ SRGB_XYZ.T).astype(">u2").tobytes()
    lut = b"mft2\0\0\0\0" + bytes([4, 3, 2, 0]) + fixed(*np.eye(3).flat) + struct.pack(">HH", 2, 2) + line * 4 + table + line * 3
    return profile(b"prtr", b"CMYK", {b"A2B0": lut})


def bars(colours):
    return np.asarray(colours)[None].repeat(SIDE, 0).repeat(SIDE, 1)


def tiff(pixels, tags, bits=8):
    """Tags hold one short number, or bytes."""
    height, width, samples = pixels.shape
    data = pixels.astype(f"<u{bits // 8}").tobytes()
    tags = {256: width, 257: height, 258: bits, 259: 1, 262: 2, 273: 8, 277: samples, 278: height, 279: len(data), **tags}
    entries = b""
    for tag, value in sorted(tags.items()):
        blob = isinstance(value, bytes)
        entries += struct.pack("<HHII", tag, *((7, len(value), 8 + len(data)) if blob else (3, 1, value)))
        data += value if blob else b""
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(tags)) + entries + bytes(4)


def exif(orientation):
    return b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, orientation, 0, 0)


def with_chunk(png, kind, data):
    return png[:33] + struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)) + png[33:]


def with_icc(png, icc):
    return with_chunk(png, b"iCCP", b"a\0\0" + zlib.compress(icc))


def segment(marker, data):
    return bytes([0xFF, marker]) + struct.pack(">H", len(data) + 2) + data


def flat_jpeg(blocks, extra):
    """A row of 8x8 blocks, each of one colour, with any number of channels. Every size of step has a 4-bit code."""
    channels, bits = len(blocks[0]), ""
    for step in np.diff(8 * (np.array(blocks, int) - 128), axis=0, prepend=0).flat:
        size = int(abs(step)).bit_length()
        bits += f"{size:04b}" + (f"{step if step > 0 else step + (1 << size) - 1:0{size}b}" if size else "") + "0"
    bits += "1" * (-len(bits) % 8)
    numbers = range(1, channels + 1)
    return (b"\xff\xd8" + extra + segment(0xDB, b"\0" + b"\1" * 64)
            + segment(0xC0, struct.pack(">BHHB", 8, 8, 8 * len(blocks), channels) + b"".join(bytes([n, 0x11, 0]) for n in numbers))
            + segment(0xC4, bytes([0, 0, 0, 0, 12, *[0] * 12, *range(12)])) + segment(0xC4, bytes([0x10, 1, *[0] * 15, 0]))
            + segment(0xDA, bytes([channels]) + b"".join(bytes([n, 0]) for n in numbers) + b"\0\x3f\0")
            + int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0") + b"\xff\xd9")


def opaque(pixels):
    return np.dstack([pixels, np.full(pixels.shape[:2], 255)])


class Pictures(Case):
    def ffmpeg(self, *arguments):
        return self.tool("ffmpeg", "-v", "error", "-y", *map(str, arguments))

    def shown(self, name, *options):
        facts = self.info(IDLE, "--background", name)
        pixels = np.frombuffer(self.raw(IDLE, "--background", name, *options), np.uint8)
        return pixels.reshape(-1, facts["height"], facts["width"], 4)[..., :3].astype(int)

    def bars_of(self, name, count=len(COLOURS)):
        (frame,) = self.shown(name, "-f", 0)
        step = frame.shape[1] // count
        return frame[4, step // 2::step]

    def webp(self, pixels, flag, kind, data):
        self.write("plain.png", png_bytes(opaque(pixels)))
        self.ffmpeg("-i", "plain.png", "-lossless", 1, "-pix_fmt", "bgra", "plain.webp")
        height, width = pixels.shape[:2]
        picture = self.read("plain.webp")
        picture, extra = picture[picture.index(b"VP8L"):], kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
        body = b"WEBPVP8X" + struct.pack("<II", 10, flag) + (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
        body += extra + picture if kind == b"ICCP" else picture + extra
        return b"RIFF" + struct.pack("<I", len(body)) + body

    def jpeg(self, pixels, extra):
        self.write("plain.png", png_bytes(opaque(pixels)))
        self.ffmpeg("-i", "plain.png", "-q:v", 1, "-pix_fmt", "yuvj444p", "plain.jpg")
        return b"\xff\xd8" + extra + self.read("plain.jpg")[2:]


class Stills(Pictures):
    def test_display_p3_in_every_format(self):
        pixels = bars(IN_P3)
        png = png_bytes(opaque(pixels))
        for name, data, within in [("a.png", with_icc(png, P3), 2), ("cicp.png", with_chunk(png, b"cICP", bytes([12, 13, 0, 1])), 2),
                                   ("a.tif", tiff(pixels, {34675: P3}), 2), ("deep.tif", tiff(pixels * 257, {34675: P3}, 16), 2),
                                   ("a.webp", self.webp(pixels, 0x20, b"ICCP", P3), 2),
                                   ("a.jpg", self.jpeg(pixels, segment(0xE2, b"ICC_PROFILE\0\1\1" + P3)), 5)]:
            with self.subTest(name):
                self.assertNear(self.bars_of(self.write(name, data)), COLOURS, within)

    def test_a_profile_that_is_srgb_damaged_or_for_another_model_changes_nothing(self):
        noise = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3))
        for icc in rgb_profile(SRGB_XYZ), P3[:200], LINEAR_GREY, press_profile():
            self.assertNear(self.shown(self.write("a.tif", tiff(noise, {34675: icc})), "-f", 0), noise, 0)

    def test_a_grey_profile(self):
        levels = np.array([[3], [55], [200]])
        self.write("a.tif", tiff(bars(levels), {262: 1, 34675: LINEAR_GREY}))
        self.assertNear(self.bars_of("a.tif", 3), 255 * to_srgb(levels / 255), 1)

    def test_cmyk(self):
        inks = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0.6]])
        adobe = segment(0xEE, b"Adobe\0\x64\0\0\0\0\0")
        for icc, expected in [(press_profile(), 255 * to_srgb(printed(inks))), (None, 255 * (1 - inks[:, :3]) * (1 - inks[:, 3:]))]:
            tags = {262: 5, **({34675: icc} if icc else {})}
            for name, data in [("a.tif", tiff(bars(255 * inks), tags)), ("deep.tif", tiff(bars(65535 * inks), tags, 16)),
                               ("alpha.tif", tiff(opaque(bars(255 * inks)), {**tags, 338: 2})),
                               ("a.jpg", flat_jpeg(255 - 255 * inks, adobe + (segment(0xE2, b"ICC_PROFILE\0\1\1" + icc) if icc else b"")))]:
                with self.subTest(name, profile=bool(icc)):
                    self.assertNear(self.bars_of(self.write(name, data)), expected, 3)

    def test_every_exif_orientation_in_every_format(self):
        upright = QUARTERS[..., :3].repeat(2, 0)
        swapped = upright.transpose(1, 0, 2)
        # Exif says which sides of the scene the first row and the first column are.
        for orientation, stored in enumerate([upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1], swapped,
                                              swapped[::-1], swapped[::-1, ::-1], swapped[:, ::-1]], 1):
            files = {"a.tif": tiff(stored, {274: orientation}),
                     "a.png": with_chunk(png_bytes(opaque(stored)), b"eXIf", exif(orientation))}
            if orientation in (2, 6, 7):
                files["a.jpg"] = self.jpeg(stored, segment(0xE1, b"Exif\0\0" + exif(orientation)))
                files["a.webp"] = self.webp(stored, 0x08, b"EXIF", exif(orientation))
            for name, data in files.items():
                with self.subTest(name, orientation=orientation):
                    self.assertNear(self.shown(self.write(name, data), "-f", 0), upright, 3)

    def test_a_texture_is_turned_and_converted(self):
        stored = np.round(255 * to_srgb(to_linear(QUARTERS[..., :3] * 0.6 / 255 + 0.2) @ TO_P3.T)).transpose(1, 0, 2)[::-1]
        self.write("a.tif", tiff(stored, {274: 6, 34675: P3}))
        scene = {"camera": "pixels", "size": "64x64",
                 "emitters": {"a": one(position=[32, 32], size=32, draw={"texture": "a.tif", "blend": "alpha"})}}
        self.assertQuarters(self.still(scene), np.array([RED, GREEN, BLUE, WHITE]) * 0.6 + 51)

    def test_gltf_and_game_effects_ignore_profiles_and_obj_does_not(self):
        self.write("a.png", with_icc(png_bytes(opaque(bars(IN_P3[:1]))), P3))
        sprite = one(position=[32, 32], size=32, draw={"texture": "a.png", "blend": "alpha"})
        self.assertQuarters(self.still({"camera": "pixels", "size": "64x64", "color_space": "display", "emitters": {"a": sprite}}), IN_P3[0])
        self.write("a.mtl", "newmtl a\nKd 0 0 0\nKe 1 1 1\nmap_Ke a.png\n")
        self.write("a.obj", "mtllib a.mtl\nusemtl a\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n")
        self.write("a.bin", np.array([-9, -9, 0, 9, -9, 0, 0, 9, 0, *[0.5] * 6], "<f4").tobytes())
        self.write("a.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}],
            "textures": [{"source": 0}], "images": [{"uri": "a.png"}], "buffers": [{"uri": "a.bin", "byteLength": 60}],
            "bufferViews": [{"buffer": 0, "byteLength": 60}],
            "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": kind}
                          for offset, kind in [(0, "VEC3"), (36, "VEC2")]]})
        for name, expected in [("a.gltf", IN_P3[0]), ("a.obj", COLOURS[0])]:
            scene = {"camera": {"position": [0, 0, 2], "look_at": [0, 0, 0]}, "objects": {"a": {"model": name}},
                     "lights": {"dark": {"ambient": "black"}}}
            self.assertQuarters(self.still(scene), expected)

    def test_an_image_that_is_data_keeps_its_stored_values(self):
        self.write("a.tif", tiff(bars([[51]]), {262: 1, 34675: LINEAR_GREY}))
        scene = {"objects": {"land": {"terrain": {"image": "a.tif", "height": 10}}}, "emitters": {
            "data": one(position=['image_luminance("a.tif", 0.5, 0.5)', 20, 'luminance(image("a.tif", 0.5, 0.5))']),
            "stone": one(position=[0, 2.5, 0], forces=["gravity"], collide={"with": "land", "bounce": 0})}}
        self.write("plain.tif", tiff(bars([[51]]), {262: 1}))
        self.write("light.tif", tiff(bars([[124]]), {262: 1}))
        scene["emitters"]["known"] = one(position=['image_luminance("plain.tif", 0, 0)', 20, 'image_luminance("light.tif", 0, 0)'])
        particles = self.dump(scene, 2)
        self.assertNear(particles.of("data").position, particles.of("known").position, 1e-5)
        self.assertNear(particles.of("stone").y, 2, 0.1)
        mask = {"emitters": {"a": one(shape={"image": {"file": "a.tif", "threshold": 0.3}})}}
        self.refused("info", self.scene(mask), saying="emits nothing")

    def test_compare_sees_colours_as_they_are_shown(self):
        png = png_bytes(opaque(bars(IN_P3)))
        self.sparkreel("compare", self.write("a.png", png), self.write("b.png", with_icc(png, P3)), status=1)


def hlg(nits):
    """BT.2100, for a display of 1,000 nits."""
    light = nits / 1000
    scene = light * (light @ [0.2627, 0.6780, 0.0593])[:, None] ** (-0.2 / 1.2)
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073)


def pq(nits):
    power = (nits / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


class Movies(Pictures):
    def movie(self, signal, primaries, transfer, *options, name="a.mkv"):
        luma = signal @ [0.2627, 0.6780, 0.0593]
        codes = np.column_stack([64 + 876 * luma, 512 + 896 * (signal[:, 2] - luma) / 1.8814, 512 + 896 * (signal[:, 0] - luma) / 1.4746])
        self.write("a.yuv", bars(np.round(codes)).transpose(2, 0, 1).astype("<u2").tobytes())
        self.ffmpeg("-s", f"{SIDE * len(signal)}x{SIDE}", "-pix_fmt", "yuv444p10le", "-i", "a.yuv", "-vf",
                    f"setparams=colorspace=bt2020nc:range=tv:color_primaries={primaries}:color_trc={transfer}",
                    *(options or ("-c:v", "ffv1")), name)
        return self.bars_of(name, len(signal))

    def test_wide_gamuts(self):
        light = (COLOURS / 255) ** 2.4  # BT.1886
        self.assertNear(self.movie((light @ TO_2020.T) ** (1 / 2.4), "bt2020", "bt2020-10"), COLOURS, 2)
        self.assertNear(self.movie((light @ TO_P3.T) ** (1 / 2.4), "smpte432", "bt709"), COLOURS, 2)
        self.assertNear(self.movie(IN_P3 / 255, "smpte432", "iec61966-2-1"), COLOURS, 2)

    def test_hdr_keeps_middle_tones_and_rolls_off_highlights(self):
        middle = COLOURS * 0.8
        for transfer, encode in [("arib-std-b67", hlg), ("smpte2084", pq)]:
            with self.subTest(transfer):
                nits = 203 * (middle / 255) ** 2.4 @ TO_2020.T  # BT.2408
                self.assertNear(self.movie(encode(nits), "bt2020", transfer), middle, 3)
                greys = self.movie(encode(np.array([[150], [203], [400], [700], [1000]]) * np.ones(3)), "bt2020", transfer)
                self.assertNear(greys, greys[:, :1], 1)
                self.assertGreater(np.diff(greys[:, 0]).min(), 1)
                self.assertNear(greys[[1, 4], 0], [230, 255], 3)
                (orange,) = self.movie(encode(np.array([[900, 300, 45]]) @ TO_2020.T), "bt2020", transfer)
                self.assertNear((orange / orange[0]) ** 2.4, [1, 1 / 3, 1 / 20], 0.01)

    def test_each_library_is_loaded_only_for_a_picture_that_needs_it(self):
        self.movie(COLOURS / 255, "bt709", "bt709", name="plain.mkv")
        self.movie(COLOURS / 255, "bt2020", "smpte2084", name="pq.mkv")
        for name, expected in [("plain.mkv", set()), ("pq.mkv", {"zimg"})]:
            log = self.sparkreel("render", self.scene(IDLE), "--background", name, "-f", 0, "-o", "-",
                                 env={**os.environ, "LD_DEBUG": "files"}).stderr
            self.assertEqual(set(re.findall(r"file=lib(avfilter|zimg|tiff|turbojpeg)\.\S+ \S+ +dynamically loaded", log)), expected)

    def test_pq_goes_by_its_stated_peak(self):
        greys = pq(np.array([[1000], [4000]]) * np.ones(3))
        x265 = ("-c:v", "libx265", "-x265-params", "log-level=none:lossless=1:max-cll=4000,400")
        bright, peak = self.movie(greys, "bt2020", "smpte2084", *x265, name="a.mp4")[:, 0]
        self.assertEqual(peak, 255)
        self.assertLess(bright, 253)

    def test_chroma_lies_where_the_tag_says(self):
        """Red rises evenly across the picture and blue down it, so half a pixel shows as a shift in level."""
        places = 2 * np.arange(SIDE // 2)
        cb, cr = np.meshgrid(72 + 8 * places, 72 + 8 * places, indexing="ij")
        self.write("a.yuv", np.concatenate([np.full(SIDE * SIDE, 126), cb.flat, cr.flat]).astype("u1").tobytes())
        for site, across, down in [("left", 0, 0.5), ("center", 0.5, 0.5), ("topleft", 0, 0), ("unspecified", 0, 0.5)]:
            with self.subTest(site):
                self.ffmpeg("-s", f"{SIDE}x{SIDE}", "-chroma_sample_location", site, "-i", "a.yuv", "-chroma_sample_location", site,
                            "-c:v", "ffv1", "a.mkv")
                frame = self.shown("a.mkv")[0]
                levels = [(72 + 8 * (np.arange(4, 11) - shift) - 128) * 255 / 224 for shift in (across, down)]
                self.assertNear(frame[8, 4:11, 0], 128 + 1.402 * levels[0], 1.5)  # BT.601
                self.assertNear(frame[4:11, 8, 2], 128 + 1.772 * levels[1], 1.5)

    def test_interlaced_frames_show_their_first_field_without_combing(self):
        moments = np.full((24, 48, 128), 16, np.uint8)
        for number, moment in enumerate(moments):
            moment[:, 4 * number:4 * number + 24] = 235
        expected = (moments[::2, 8:-8, :, None] > 16) * 255
        for name, top, *options in [("a.ts", 1, "-c:v", "libx264", "-crf", 1, "-g", 4, "-flags", "+ildct+ilme"),
                                    ("a.mpg", 0, "-c:v", "mpeg2video", "-q:v", 1, "-flags", "+ildct+ilme"),
                                    ("a.mov", 1, "-c:v", "prores_ks", "-flags", "+ildct"),
                                    ("a.mkv", 0, "-c:v", "huffyuv", "-field_order", "bb")]:
            with self.subTest(name):
                woven = moments[1::2].copy()
                woven[:, 1 - top::2] = moments[::2, 1 - top::2]
                self.write("a.yuv", b"".join(frame.tobytes() + b"\x80" * (frame.size // 2) for frame in woven))
                self.ffmpeg("-s", "128x48", "-i", "a.yuv", "-vf", f"setfield={'tff' if top else 'bff'}", *options, name)
                whole = self.shown(name)
                self.assertNear(whole[:, 8:-8], expected, 25)
                self.assertNear(self.shown(name, "-f", "3,4,9,11"), whole[[3, 4, 9, 11]], 0)
