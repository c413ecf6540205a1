"""SVG in place of an image, against the shapes that it describes."""

import base64
import gzip

import numpy as np
from support import Case, one, png_bytes

IDLE = {"emitters": {"idle": {"rate": 0}}}
# Tiny, so that a picture drawn at its own size and then enlarged would be a blur.
HALVES = '<rect width="2" height="4" fill="#f00"/><rect x="2" width="2" height="2" fill="#00f"/>'


def svg(body, size='width="4" height="4"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size}>{body}</svg>'


def halves(side):
    picture = np.zeros((side, side, 3))
    picture[:, :side // 2, 0] = picture[:side // 2, side // 2:, 2] = 255
    return picture


class Svg(Case):
    def behind(self, content, name="a.svg"):
        return self.still(IDLE, "--background", self.write(name, content))[..., :3]

    def test_a_background_is_drawn_at_the_size_of_the_frame(self):
        plain = svg(HALVES)
        for content in (plain, svg(HALVES, 'viewBox="0 0 4 4"'), svg(HALVES, 'width="9mm" height="9mm" viewBox="0 0 4 4"'),
                        svg(HALVES, ""), b"\xef\xbb\xbf<?xml version='1.0'?>\r\n" + plain.encode()):
            self.assertNear(self.behind(content), halves(64), 0)
        self.assertNear(self.behind(gzip.compress(plain.encode()), "a.svgz"), halves(64), 0)

    def test_a_shape_has_its_stated_size_its_colours_and_sharp_edges(self):
        self.write("a.svg", svg('<circle cx="8" cy="4" r="3" fill="#f00"/>', 'width="16" height="8"'))
        burst = {"rate": 0, "bursts": [{"at": 0, "count": 4000}], "speed": 0, "life": 9, "shape": {"image": "a.svg"}, "color": "source"}
        for scene, radius in (({}, 3 / 8), ({"camera": "pixels"}, 3)):
            born = self.dump({**scene, "emitters": {"a": {**burst, "position": [0, 0]}}}, 0.1)
            self.assertNear(np.hypot(born.position[:, 0], born.position[:, 1]).max() / radius, 1, 0.005)

    def test_a_texture(self):
        inline = "data:image/svg+xml;base64," + base64.b64encode(svg(HALVES).encode()).decode()
        inside = np.r_[2:30, 34:62]
        for texture in (inline, [self.write("a.svg", svg(HALVES))] * 3):
            sprite = one(position=[32, 32], size=64, color="white", draw={"texture": texture, "blend": "alpha"})
            picture = self.still({"camera": "pixels", "size": "64x64", "post": {"dither": False}, "emitters": {"a": sprite}})
            self.assertNear(picture[inside][:, inside, :3], halves(64)[inside][:, inside], 3)

    def test_a_matte(self):
        sheet = one(position=[32, 32], size=200, color="white", draw={"as": "square", "blend": "alpha"})
        scene = {"camera": "pixels", "size": "64x64", "background": "transparent", "emitters": {"a": sheet}}
        alpha = self.still(scene, "--behind", self.write("a.svg", svg(HALVES)))[..., 3]
        self.assertNear(alpha, 255 - halves(64).max(axis=2), 1)

    def test_it_reads_nothing_outside_its_own_file(self):
        white = png_bytes(np.full((4, 4, 4), 255))
        self.write("white.png", white)
        self.write("other.svg", svg('<rect id="r" width="4" height="4" fill="#fff"/>'))
        self.write("white.css", "rect {fill: #fff}")
        image = '<image width="4" height="4" xlink:href="%s"/>'
        outside = (image % "white.png" + image % (self.folder / "white.png").as_uri() + '<use xlink:href="other.svg#r"/>' +
                   '<style>@import url("white.css");</style><rect width="1" height="1"/>')
        self.assertNear(self.behind(svg(outside)), 0, 0)
        self.assertNear(self.behind(svg(image % ("data:image/png;base64," + base64.b64encode(white).decode())))[32, 32], 255, 0)

    def test_refusals(self):
        for content, words in ((svg(HALVES)[:-20], "damaged or unsupported SVG"), ("<html></html>", "damaged or unsupported SVG"),
                               (svg("", ""), "no size"), (svg(HALVES, 'width="1e6" height="9"'), "limit of 16384 pixels"),
                               (svg(" " * (33 << 20)), "limit of 32 MiB")):
            self.write("a.svg", content)
            self.refused("info", "dissolve", "-D", "image=a.svg", saying=["a.svg", words])
