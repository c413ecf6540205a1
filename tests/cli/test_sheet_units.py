"""Units in headings, firing systems' exports, chains and quantities."""

import math

from support import Case, one

DOT = {"emitters": {"dot": one(life=2, speed=10, direction=[0, 1, 0], spread=0)}}
COBRA_HEAD = ("#@firmware6\n#Trigger Channel,#Trigger Button,#Deadman Button,#Return Channel,#AudioBox Filename,#Script Name\n"
              "0,1,,0,,Lake show\n#Event Time,#Channel,#Cue,#Event Description,#Disable Groups,#Fire Time\n")
FIREONE_HEAD = ("Row ID,Launch Time,Delay,Event,Module,Cue,Quantity,Product ID,DMX Channel,DMX Value,DMX Duration,DMX Rate,"
                "Description,Comment,Priority,Position\n")


class SheetCase(Case):
    def shells(self, sheet):
        return self.info(self.write("show.csv", sheet), "-d", 0.1)["shells"]

    def assertLifts(self, sheet, lifts, key="lift"):
        shells = self.shells(sheet)
        self.assertEqual(len(shells), len(lifts))
        self.assertNear([shell[key] for shell in shells], lifts, 1e-3)
        return [shell["shell"] for shell in shells]

    def assertRefused(self, sheet, *words, name="show.csv"):
        self.refused("info", self.write(name, sheet), saying=words)

    def cues(self, sheet):
        return self.text("convert", self.write("show.csv", sheet), "-o", "-")


class Units(SheetCase):
    def test_times(self):
        for heading, cell in [("Time (ms)", 1500), ("time_ms", 1500), ("TimeMs", 1500), ("Time in milliseconds", 1500),
                              ("Launch Time [msec]", '"1,500"'), ("Time (in ms)", "0:01.5"), ("Time (min)", 0.025),
                              ("Time (1/100 s)", 150), ("Time (tenths)", 15), ("Time (mm:ss)", "0:01.5"),
                              ("Time (frames, 30 fps)", 45), ("Time (24 fps)", "0:00:01:12"), ("Time", "1500 ms"),
                              ("Time (ms)", "1.5s"), ("Time （µs）", 1500000)]:
            with self.subTest(heading=heading, cell=cell):
                self.assertLifts(f'"{heading}",Shell\n{cell},Peony\n', [1.5])
        self.assertLifts("Time (s),Device Delay (ms),Prefire (ms),Shell\n1,250,3000,Peony\n", [4.25], "break")

    def test_lengths_and_angles(self):
        self.write("dot.yaml", DOT)
        for headings, cells in [("X (ft),y_cm,Z [in],Angle (rad)", f"100,250,-10,{math.pi / 6}"),
                                ("x,y (m),z,tilt", "100 ft,2500mm,-10in,30°"),
                                ("Coordinates (mm),Angles (deg)", "30480 2500 -254,/ 30")]:
            with self.subTest(headings):
                dot = self.dump({"cues": {"csv": self.write("a.csv", f"time,effect,{headings}\n0,dot.yaml,{cells}\n")}}, 1)
                self.assertNear(dot.position, [30.48 + 5, 2.5 + 10 * math.cos(math.pi / 6), -0.254], 1e-3)

    def test_calibres(self):
        for heading, cell, inches in [("Size (cm)", 10, 3.937), ("Caliber (mm)", 12.7, 0.5), ("Calibre (in)", 24, 24),
                                      ("Size (cm)", "4in", 4)]:
            self.assertIn(f"caliber: {inches}", self.cues(f"Time,Shell,{heading}\n0,Peony,{cell}\n"))

    def test_a_unit_in_doubt_is_refused_with_the_heading_to_write(self):
        for sheet, words in {
            "Time (beats),Shell\n4,Peony\n": '"Time (s)" or "Time (ms)"',
            "Time (frames),Shell\n4,Peony\n": "(30 fps)",
            "Time,Shell\n0:00:01:12,Peony\n": "(30 fps)",
            "Time,Shell,X (s)\n4,Peony,1\n": '"X (m)" or "X (ft)"',
            "Module,Pin,Time,Description\n1,1,2760,Peony\n": '"Time (ms)"',
            "Time,Shell\n500,Peony\n2500,Peony\n61250,Peony\n": '"Time (ms)"',
            'Pin,Time,Shell\n1,"2,760",Peony\n': '"Time (ms)"',
            "Time (ms)\tShell\n2,760\tPeony\n": "decimals or thousands",
            "Time,Prefire,Shell\n1.5,2240,Peony\n": '"Prefire (ms)"',
        }.items():
            with self.subTest(sheet):
                self.assertRefused(sheet, "show.csv:", words)

    def test_the_end_of_a_long_show_is_in_seconds(self):
        self.write("dot.yaml", DOT)
        for sheet in "Time,Effect\n1200,dot.yaml\n1201,dot.yaml\n1203,dot.yaml\n", "Pin,Time (s),Effect\n1,1200,dot.yaml\n":
            self.assertEqual(len(self.dump(self.write("show.csv", sheet), 1200.5)), 1)

    def test_tracks(self):
        for text, keys in {"Time (ms),X (ft),Y (cm)\n0,0,0\n2000,20,400\n": {},
                           "Zeit （ms）,Breite （ft）,Höhe (cm)\n0,0,0\n2000,20,400\n": {},
                           "time_us,x_mm,y\n0,0,0\n2000000,6096,4\n": {},
                           "Time (25 fps),X (px),Y (km/h)\n0,0,0\n50,6.096,4\n": {},
                           "Time (frames),X,Y\n0,0,0\n50,6.096,4\n": {"fps": 25},
                           "Clock (ms),X,Y\n0,0,0\n2000,6.096,4\n": {"fps": 25, "time": "clock"},
                           "Items,X,fade_in\n0,0,0\n2,6.096,4\n": {"time": "items", "columns": ["x", "fade_in"]},
                           "Time (h:mm:ss.ms),X,Y\n0:00:00,0,0\n0:00:02.000,6.096,4\n": {}}.items():
            with self.subTest(text):
                track = {"csv": self.write("track.csv", text), **keys}
                p = self.dump({"emitters": {"p": one(bursts=[{"at": 1, "count": 1}], position=track)}}, 1.5)
                self.assertNear(p.position, [3.048, 2, 0], 1e-4)
        self.write("track.csv", "Time (ticks),X\n0,0\n")
        self.refused("info", self.scene({"emitters": {"p": {"rate": {"csv": "track.csv"}}}}), saying=["track.csv:1", "(ms)"])


class FiringSystems(SheetCase):
    def test_cobra(self):
        events = ('00:00:01.00s,1,1,3in Red Peony,,0.5\n# the middle,,,part\n2.5s,channel 1,cue 2,"2,5in Red, White Peony, (2) Gold Comet"\n'
                  "ALTERNATE,9,1,Peony\n01:01.25s,2,1,Dahlia\nEND\n")
        for head in COBRA_HEAD, "0,1,,0\n":
            self.assertEqual(sorted(self.assertLifts(head + events, [1, 2.5, 2.5, 2.5, 61.25])),
                             ["2,5in Red, White Peony", "3in Red Peony", "Dahlia", "Gold Comet", "Gold Comet"])
        self.assertRefused(COBRA_HEAD + "STEP,1,1,Peony\n", "show.csv:5", "STEP waits")
        self.assertRefused(COBRA_HEAD + "1s,1,1,\n", "show.csv:5", "no shell")
        self.assertRefused(COBRA_HEAD + "1s,1,1,Peony\n0,2,,0,,Encore\n1s,1,2,Peony\n", "show.csv:6", "second script")

    def test_fireone(self):
        sheet = FIREONE_HEAD + ("1,760,3240,0,1,1,2,G1,,,,,White Chrysanthemum,,1,P-01\n"
                                "2,900,0,0,1,,0,F1,11,255,500,0,Flame,,1,P-02\n3,61250,0,0,1,2,1,G2,,,,,Red Mine,,1,P-01\n")
        self.assertLifts(sheet, [4, 4, 61.25], "break")

    def test_a_scripts_effect_column_holds_phrases(self):
        self.assertEqual(self.assertLifts("Module,Pin,Time(ms),Effect\n1,1,500,2.5in Red Peony\n", [0.5]), ["2.5in Red Peony"])

    def test_what_was_not_read_is_named_once(self):
        self.write("show.csv", "Time,Shell,Hieght,Empty,DMX Value,Notes\n1,Peony,5,,,loud\n2,Flame,,,255\n")
        for scene in "show.csv", {"cues": {"csv": "show.csv"}}, {"cues": {"csv": "show.csv", "at": 1}}:
            self.assertEqual(self.sparkreel("info", self.scene(scene), "-d", 0.1).stderr,
                             'sparkreel: warning: show.csv:1: not read: the columns "Hieght", "Notes", and 1 row of DMX or '
                             "alternate cues\n")

    def test_a_sheet_that_is_not_understood_gets_a_sheets_error(self):
        for name in "show.csv", "show.txt":
            self.assertRefused("Show: Summer\nZeit;Effekt\n1;Peony\n2;Peony\n", f"{name}:2", 'no "time" column among "Zeit", "Effekt"', name=name)
            self.assertRefused('time,what\n1,"Peony: red"\n2,Peony\n', f"{name}:1", 'no "shell" column', name=name)
        self.assertRefused(b"PK\3\4\0\0 a workbook", "save it as CSV")
        self.assertRefused("", "cue sheet")
        said = self.sparkreel("info", self.write("a.yaml", "a: [1, 2\nb: [3, 4\nc: [5, 6\n"), status=2).stderr
        self.assertNotIn("cue sheet", said)


class Chains(SheetCase):
    def test_a_chain_fires_each_of_its_shells(self):
        for phrase, lifts in {"3in 4s Red Peony Chain Of 5": [1, 2, 3, 4, 5], "Chain of 3 Salutes": [1] * 3,
                              "Red Peony Chain": [1] * 10, "2 Shot 1.5s Peony Chain": [1, 2.5]}.items():
            with self.subTest(phrase):
                self.assertLifts(f"time,vdl\n1,{phrase}\n", lifts)
                shells = self.info({"cues": [{"at": 1, "shell": phrase}]}, "-d", 0.1)["shells"]
                self.assertNear([shell["lift"] for shell in shells], lifts, 1e-3)
        self.assertLifts("burst time,duration,vdl\n5,2,Peony Chain Of 3\n", [5, 6, 7], "break")

    def test_different_shells_and_their_gaps(self):
        phrase = "4in 8s Chain of 4 Red Peony w/ Tail + 3.0 CDS 5in White Peony + Blue Ring"
        self.assertEqual(self.assertLifts(f"time,vdl\n0,{phrase}\n", [0, 3, 5.5, 8]),
                         ["4in Red Peony w/ Tail", "5in White Peony", "4in Blue Ring", "4in Red Peony w/ Tail"])
        self.refused("info", self.scene({"cues": [{"shell": phrase}]}), saying="a cue for each")

    def test_quantities(self):
        for heading, count, phrase, lifts in [
                ("Qty", 3, "Peony", [0] * 3), ("Quantity", "", "Peony", [0]), ("Qty", 2, "2s Peony Chain Of 3", [0, 0, 1, 1, 2, 2]),
                ("Qty", 3, "2s Peony Chain Of 3", [0, 1, 2]), ("Number Of Devices", 4, "1s Peony Chain Of 2", [0, 0, 1, 1]),
                ("Chains", 2, "1s Peony Chain Of 2", [0, 0, 1, 1]), ("Qty", 0, "Peony", [])]:
            with self.subTest(heading=heading, count=count, phrase=phrase):
                self.assertLifts(f"time,{heading},vdl\n0,{count},{phrase}\n9,1,Mine\n", lifts + [9])
        self.assertRefused("time,qty,vdl\n0,6,Peony Chain Of 3\n", "show.csv:2", '"Devices" or "Chains"')
        self.assertRefused("time,vdl\n0,Peony Chain Of 5000\n", "show.csv:2", "1 to 1000")

    def test_a_chain_that_has_a_row_for_each_shell_is_not_multiplied(self):
        rows = "".join(f"1,1,7,{delay},2s Peony Chain Of 3\n" for delay in range(3))
        self.assertLifts("Ignition Event Time,Number Of Devices,Chain Identifier,Device Delay,Animation Description\n" + rows, [1, 2, 3])
