"""Named firing positions, and a show's timing."""

import numpy as np
from support import RATE, Case

SITE = "name,x (ft),y,z\nLeft,-100,0,0\nP-01,0,12,-30\n"


class Positions(Case):
    def sheet(self, *names):
        return self.write("show.csv", "time,shell,position\n" + "".join(f"{i},Peony,{name}\n" for i, name in enumerate(names)))

    def places(self, scene, *options):
        return [shell["position"] for shell in self.info(scene, "-d", 0.1, *options)["shells"]]

    def test_names_come_from_a_table(self):
        self.write("site.csv", SITE)
        sheet, expected = self.sheet("LEFT", "p 1"), [[-30.48, 0, 0], [0, 12, -30]]
        self.assertNear(self.places(sheet, "--positions", "site.csv"), expected, 1e-4)
        self.assertNear(self.places(sheet, "-D", "positions=site.csv"), expected, 1e-4)
        cues = [{"shell": "Peony", "position": "Left"}, {"at": 1, "shell": "Peony", "position": "P-01"}]
        for more in ({"extends": sheet}, {"cues": {"csv": sheet}}, {"cues": {"csv": sheet, "at": 1}}, {"cues": cues}):
            self.assertNear(self.places({"positions": "site.csv", **more}), expected, 1e-4)

    def test_with_no_table_they_are_spread_evenly(self):
        for names, order in ((("Right", "Far Left", "Centre", "Left", "right"), (1.5, -1.5, 0.5, -0.5, 1.5)),
                             (("P-10", "P-2", "P-01"), (1, 0, -1)), (("C", "R", "L"), (0, 1, -1)),
                             (("L", "A", "K"), (1, -1, 0))):
            self.assertNear(np.array(self.places(self.sheet(*names)))[:, 0], 50 * np.array(order), 1e-4)
        self.assertIn("from the left: A, K, L", self.sparkreel("info", "show.csv", "-d", 0.1).stderr)

    def test_a_rows_own_x_wins(self):
        self.write("show.csv", "time,shell,position,x\n0,Peony,Left,7\n1,Peony,Right,-3\n")
        self.assertNear(self.places("show.csv"), [[7, 0, 0], [-3, 0, 0]], 0)

    def test_mistakes(self):
        sheet = self.sheet("Left", "Lefy")
        for table, words in ((SITE, ["show.csv:3", 'did you mean "Left"']), (SITE + "p1,5\n", ["site.csv:4", "line 3"]),
                             ("a,b\n1,2\n", "name,x,y,z"), ("name,x\n", "name,x,y,z"), ("name,x\nLeft\n", "site.csv:2"),
                             ("name,x\nLeft,far\n", "site.csv:2"), ("name,x (kg)\nLeft,1\n", "unit of length")):
            self.refused("info", sheet, "--positions", self.write("site.csv", table), saying=words)


class Timing(Case):
    def test_info_starts_with_the_table(self):
        self.write("show.csv", "burst time,shell\n4,Red Peony\n")
        lines = self.text("info", "show.csv", "--start", -1, "-d", 0.1).splitlines()
        self.assertEqual([lines[0], lines[1].split(), lines[2].split()[1]], ["shells: 1", ["lift", "break"], "3.000"])

    def test_a_boom_falls_on_its_beat(self):
        self.write("show.csv", "burst time,shell\n6,Red Peony\n")
        loudness = np.abs(self.sound("show.csv", "-D", "sound_delay=false", "-d", 7)).max(1)[int(5.5 * RATE) :]
        self.assertNear(5.5 + np.argmax(loudness > loudness.max() / 4) / RATE, 6, 0.02)
