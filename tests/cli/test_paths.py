"""Values that come from a path, a sheet or an image."""

import numpy as np
from support import Case, one, png_bytes


class ValueCase(Case):
    def samples(self, value, count=400, until=1, **scene):
        """The value at `count` even times from 0, through the places where an emitter's particles are born."""
        emitter = {"rate": count / until, "life": 100, "speed": 0, "position": value}
        return self.dump({"emitters": {"a": emitter}, **scene}, until * (1 - 0.5 / count)).position

    def refuses(self, value, *words):
        self.refused("info", self.scene({"emitters": {"a": one(position=value)}}), saying=words)


class Paths(ValueCase):
    def test_a_polyline_is_travelled_at_its_speed(self):
        path = {"path": [[0, 0], [3, 4], [3, 4], [3, 4, 1]], "smooth": False, "speed": 2}
        covered = 2 * np.arange(400) / 100
        expected = np.column_stack([np.interp(covered, [0, 5, 6], axis) for axis in ([0, 3, 3], [0, 4, 4], [0, 0, 1])])
        self.assertNear(self.samples(path, until=4), expected, 1e-4)

    def test_a_spline_meets_uneven_points_at_even_speed(self):
        points = [[0, 0, 0], [0.5, 0.2, 0], [4, 2, 1], [5, 0, 0], [9, 0, 0]]
        places = self.samples({"path": points, "duration": 1})
        steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
        self.assertNear(steps / steps.mean(), 1, 0.005)
        for point in points:
            self.assertLess(np.linalg.norm(places - point, axis=1).min(), steps.mean() * 1.01)

    def test_a_closed_path_goes_round_and_round(self):
        ring = [[np.cos(a), np.sin(a)] for a in np.arange(24) * np.pi / 12]
        angle = np.arange(400) / 400 * 6 * np.pi
        self.assertNear(self.samples({"path": ring, "closed": True, "duration": 1}, until=3)[:, :2],
                        np.column_stack([np.cos(angle), np.sin(angle)]), 5e-4)

    def test_start_ease_and_repeat(self):
        path = {"path": [[0, 0], [1, 0]], "duration": 0.25, "start": 0.101, "ease": "in", "repeat": True}
        self.assertNear(self.samples(path)[:, 0], ((np.arange(400) / 400 - 0.101) / 0.25 % 1) ** 2, 1e-4)

    def test_particles_follow_it_over_their_life(self):
        offset = {"path": [[0, 0], [2, 6]], "over": "age / life"}
        particles = self.dump({"emitters": {"a": {"rate": 50, "life": "1..2", "speed": 0, "offset": offset}}}, 2)
        self.assertNear(particles.y, 6 * particles.age / particles.life, 1e-4)

    def test_a_path_of_one_place_stays_there(self):
        self.assertNear(self.samples({"path": [[1, 2], [1, 2]], "speed": 1}), [1, 2, 0], 0)

    def test_mistakes(self):
        line = [[0, 0], [1, 0]]
        self.refuses({"path": [[0, 0]]}, "2 to 100000 points")
        self.refuses({"path": [[0, 0], ["t", 0]]}, "constant")
        self.refuses({"path": line, "speed": 1, "duration": 1}, "not both")
        self.refuses({"path": line, "duration": 0}, "above 0")
        self.refuses({"path": line, "close": True}, 'did you mean "closed"')


TRACK = "time,x,y\n0,0,1.5\n0.5,1250.25,-2\n1,3,0\n"
FRAMES = "Frame,X,Y\n1001,0,1.5\n1013,1250.25,-2\n1025,3,0\n"


class Tracks(ValueCase):
    def assertTrack(self, content, **options):
        t = np.arange(40) / 32
        expected = [np.interp(t, [0, 0.5, 1], values) for values in ([0, 1250.25, 3], [1.5, -2, 0], [0, 0, 0])]
        with self.subTest(content=content):
            self.write("track.csv", content)
            self.assertNear(self.samples({"csv": "track.csv", **options}, 40, 1.25), np.column_stack(expected), 0.02)

    def test_as_people_save_it(self):
        european = TRACK.replace(",", ";").replace(".", ",")
        for content in [TRACK, "\ufeff" + TRACK.upper().replace("\n", "\r\n"), TRACK.replace("\n", "\r")[:-1], european,
                        european.replace("1250", "1.250"), european.replace(";", "\t").encode("utf-16"), "sep=;\n" + european,
                        "Shot 12, take 3\n\n" + TRACK.replace("\n", "\n,,\n"), "# solved\n" + TRACK.replace(",", "  "),
                        TRACK.replace("1250.25", '"1,250.25"').replace("-", "\u2212"), TRACK[9:], european[9:],
                        TRACK.replace("0.5,", "0.2,,\n0:00.5,"), TRACK.replace("y\n", "y\ns,m,m\n"),
                        "Note,Pos Y,Time (ms),Pos X\na,1.5,0,0\nb,-2,500,1250.25\n,0,1000,3\n"]:
            self.assertTrack(content)

    def test_frames_and_chosen_columns(self):
        self.assertTrack(FRAMES, fps=24, start="-1001 / 24")
        self.assertTrack("x,y\n0,1.5\n1250.25,-2\n3,0\n", fps=2)
        self.assertTrack(TRACK.replace("time,x,y", "Zeit,Höhe,v"), time="zeit", columns=["Höhe", "V"])
        self.assertTrack("1.5,0,0\n-2,0.5,1250.25\n0,1,3\n", time=2, columns=[3, 1])

    def test_a_long_sheet_drives_one_number_from_beside_the_scene(self):
        self.write("in/level.csv", "seconds,loudness\n" + "".join(f"{i / 1000},{i * i / 1e6}\n" for i in range(5001)))
        scene = self.write("in/scene.yaml", {"emitters": {"a": one(size={"csv": "level.csv"})}})
        self.assertNear(self.dump(scene, 3.5).size, 3.5**2, 1e-4)

    def test_mistakes_name_the_line(self):
        for content, words in [(TRACK + "\n2,oops,1\n", ["track.csv:6:", '"oops"']), (TRACK + "0.7,1,1\n", ["track.csv:5:", "order"]),
                               (TRACK + '2,"1,1\n3,1,1\n', ["track.csv:5:", "quote"]), (FRAMES, ["fps"]), ("", ["no rows"]),
                               ("t;x;y\n0;1,250;2\n", ["track.csv:2:", "thousands"]), (b"PK\3\4\0\0", ["not text"]),
                               ("t,a,b\n0,1,2\n", ["columns"])]:
            self.write("track.csv", content)
            self.refuses({"csv": "track.csv"}, *words)
        self.write("track.csv", "t,height\n0,1\n")
        self.refuses({"csv": "track.csv", "column": "hieght"}, 'did you mean "height"')
        self.refuses({"csv": "absent.csv"}, "absent.csv")


class Images(ValueCase):
    def test_bilinear_with_v_running_the_way_y_does(self):
        pixels = np.random.default_rng(1).integers(0, 256, (2, 5, 4))
        pixels[..., 3] = 255
        self.write("map.png", png_bytes(pixels))
        u = np.arange(400) / 400 * 1.2 - 0.1
        top, bottom = (np.column_stack([np.interp(u * 5 - 0.5, range(5), row[:, c] / 255) for c in range(3)]) for row in pixels)
        look = 'image("map.png", t * 1.2 - 0.1, 0.625)'
        self.assertNear(self.samples(look), 0.75 * top + 0.25 * bottom, 1e-4)
        self.assertNear(self.samples(look, camera="pixels"), 0.25 * top + 0.75 * bottom, 1e-4)

    def test_clear_pixels_lend_no_colour_or_light(self):
        self.write("in/map.png", png_bytes([[(0, 255, 0, 255), (255, 0, 255, 0)]]))
        keys = one(color='image("map.png", 0.5, 0)', alpha='image_alpha("map.png", 0.5, 0)', size='image_luminance("map.png", 0.5, 0)')
        seen = self.dump(self.write("in/scene.yaml", {"emitters": {"a": keys}}), 0)
        self.assertNear(np.ravel([seen.r, seen.g, seen.b, seen.a, seen.size]), [0, 1, 0, 0.5, 0.7152 / 2], 1e-4)

    def test_mistakes(self):
        self.refuses('image("absent.png", 0, 0)', "scene.yaml:1:", "absent.png")
        self.refuses("image(1, 0, 0)", 'image("file", u, v)')
