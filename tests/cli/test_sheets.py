"""Cue sheets: each must give the show that its rows give when written out as cues."""

import math

import numpy as np
from support import CORPUS, Case, needs_corpus, one

DOT = {"emitters": {"dot": one(life=2, speed=10, direction=[0, 1, 0], spread=0)}}
PLAIN = 'time,shell,x,y,z,angle\n0.25,"3"" Red Peony",-40.5,0,-20,10\n1,4in Blue Ring\n'
PLAIN_CUES = [{"at": 0.25, "shell": '3" Red Peony', "position": [-40.5, 0, -20], "rotation": [0, 0, -10]},
              {"at": 1, "shell": "4in Blue Ring"}]


class Sheets(Case):
    def show(self, cues, at=4.5):
        return self.sparkreel("dump", self.scene({"cues": cues}), "--at", at).stdout

    def assertShow(self, sheet, cues, at=4.5):
        expected = self.show(cues, at)
        self.assertGreater(expected.count(b"\n"), 50)
        self.assertSameBytes(self.show({"csv": self.write("show.csv", sheet)}, at), expected)

    def test_a_sheet_is_its_rows_as_cues(self):
        self.assertShow(PLAIN, PLAIN_CUES)

    def test_the_ways_that_spreadsheets_save_it(self):
        semicolons = 'time;shell;x;y;z;angle\r\n0,25;3" Red Peony;-40,5;0;-20;10\r\n1;4in Blue Ring;;;;\r\n'
        expected = self.show(PLAIN_CUES)
        for name, sheet in {
            "byte order mark": "\ufeff" + PLAIN,
            "semicolons and decimal commas": semicolons,
            "UTF-16 with tabs": semicolons.replace(";", "\t").encode("utf-16"),
            "title and empty rows": "Show: Summer,,,,,\n,,,,,\n\n" + PLAIN.replace("\n1,", "\n,,,,,\nFinale\n1,"),
            "other case, order and units": 'Shell,Notes,Angle,X (m),Z (m),TIME (s)\n3" Red Peony,a,10,-40.5,-20,0:00.25\n'
                                           "4in Blue Ring,,,,,0:00:01\n",
        }.items():
            with self.subTest(name):
                self.write("show.txt", sheet)
                self.assertSameBytes(self.sparkreel("dump", "show.txt", "--at", 4.5).stdout, expected)

    def test_times_to_the_millisecond_are_not_thousands(self):
        self.assertShow("time\tshell\n1.125\tPeony\n", [{"at": 1.125, "shell": "Peony"}])

    def test_a_burst_time_column(self):
        self.assertShow("Break Time,shell\n4,Peony\n", [{"burst_at": 4, "shell": "Peony"}])

    def test_finale_generic_csv(self):
        sheet = ("FIRING_HEADER_ROW,Ignition Event Time,Number Of Devices,Duration,Coordinates,Device Delay,"
                 "Prefire Delay,Effect Name,Caliber,Angles,Animation Description\r"
                 'FIRING_DATA_ROW,0.5,2,1.5,10 0 -5 0 0 0,0.25,3.25,Peonia,"4""",\\/ 20 15,Red Peony\r'
                 "FIRING_DATA_ROW,3,1,2,-7.5 1 0 0 0 0,0,0.25,Gold Comet,44mm,|,\r")
        peony = {"burst_at": 4, "shell": "Red Peony", "set": {"caliber": 4}, "position": [10, 0, -5]}
        self.assertShow(sheet, [{**peony, "rotation": [0, 0, 20]}, {**peony, "rotation": [0, 0, -15]},
                                {"at": 3.25, "shell": "Gold Comet", "set": {"caliber": round(44 / 25.4, 3)},
                                 "position": [-7.5, 1, 0]}])

    def test_an_effect_beside_the_sheet_leans_right_and_shifts_with_its_cue(self):
        self.write("parts/dot.yaml", DOT)
        self.write("parts/show.csv", "time,effect,x,y,z,angle\n1,dot.yaml,1,2,3,30\n")
        dot = self.dump({"cues": [{"csv": "parts/show.csv", "at": 5, "position": [100, 0, 0]}]}, 7)
        self.assertNear(dot.position, [101 + 10 * math.sin(math.pi / 6), 2 + 10 * math.cos(math.pi / 6), 3], 1e-3)

    def test_a_cued_sheet_brings_no_setting(self):
        self.write("dot.yaml", DOT)
        self.write("show.csv", "time,effect\n9,dot.yaml\n")
        scene = {"camera": {"position": [0, 5, 50]}, "background": "white", "cues": {"csv": "show.csv", "at": 1}}
        self.assertNear(self.still(scene), 255, 0)

    def test_faults_name_their_line(self):
        for sheet, words in {
            "time,shell\n1,Peony\nsoon,Peony\n": ["show.csv:3", "soon"],
            "time,shell\n#1,Peony\n#REF!,Peony\n": ["show.csv:3", "#REF!"],
            "time,shell\n\n,Peony\n": ["show.csv:3", "no time"],
            "time,shell,x\n1,,4\n": ["show.csv:2", "no shell"],
            "time,shell\n1,Peony\n2,Zzyzx\n": ["show.csv:3", "zzyzx"],
            "time,shell,caliber\n1,Peony,big\n": ["show.csv:2", "calibre"],
            "time,shell,coordinates\n1,Peony,4 5\n": ["show.csv:2", "x, y and z"],
            "when,shell,x,y\n1,Peony,0,0\n": ["show.csv:1", 'no "time" column'],
            "time,shell\n": ["show.csv:1", "no cues"],
            'time,shell\n1,"Peony\n': ["show.csv:2", "never closed"],
        }.items():
            with self.subTest(sheet):
                message = self.sparkreel("info", self.write("show.csv", sheet), status=2).stderr
                for word in words:
                    self.assertIn(word.lower(), message.lower())

    def test_a_scene_with_a_sheets_words_is_a_scene(self):
        scene = self.write("a.yaml", "description: one, time, shell, two\ncues:\n  - {at: 1, effect: sparks}\n")
        self.assertEqual(self.info(scene)["description"], "one, time, shell, two")


class Shows(Case):
    def test_the_camera_holds_the_show_at_any_shape(self):
        self.write("show.csv", 'burst time,shell,x\n5,6" Red Peony,900\n5,6" Red Peony,1300\n')
        for size in (160, 90), (90, 160):
            red = self.still("show.csv", "--background", "black", at=6.2, size=size)[..., 0] > 90
            left, right = np.hsplit(red, 2)
            self.assertTrue(left.any() and right.any())
            self.assertFalse(red[0].any() or red[:, 0].any() or red[:, -1].any())

    def test_the_sound_has_died_away_by_the_end(self):
        self.write("show.csv", 'time,shell\n0,8" Salute\n')
        self.sparkreel("render", "show.csv", "-o", "show.wav")
        sound = np.abs(np.frombuffer(self.tool("ffmpeg", "-v", "error", "-i", "show.wav", "-f", "f32le", "-"), "<f4"))
        self.assertLess(sound[-9600:].max(), sound.max() / 300)

    def test_an_endless_effect_is_seen(self):
        self.assertEqual(self.info(self.write("show.csv", "time,effect\n8,sparks\n"), "-r", 1)["duration"], 8 + 5)

    def test_the_peak_of_a_long_show_is_found_in_its_finale(self):
        self.write("dot.yaml", DOT)
        times = [*range(0, 1200, 3), *[700.5] * 40]
        self.write("show.csv", "time,effect\n" + "".join(f"{time},dot.yaml\n" for time in times))
        self.assertEqual(self.info("show.csv")["peak_particles"], 40 + 1)
        self.assertIn("peak_particles: 41 or more", self.text("info", "show.csv"))

    @needs_corpus
    def test_rows_of_a_real_show_start_at_their_time_and_place(self):
        sheet = CORPUS / "shows/fxkontrol/show-cues.tsv"
        self.assertEqual(len(self.dump(sheet, 10.7)), 0)
        x = self.dump(sheet, 10.8).x
        self.assertNear([np.median(x[x < 0]), np.median(x[x > 0])], [-49.15, 51.85], 5)
