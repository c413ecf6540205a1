"""The composer's Show panel, and what the program tells it of a cue sheet."""

import csv
import io

import numpy as np
import yaml
from composer import EditorCase, PageCase
from support import RATE

MODIFIED = "document.title.startsWith('•')"
SHEET = ('\ufeffSummer show\r\n'
         'Cue;Event Time;Description;x (ft);Qty;Notes\r\n'
         'A;0:04,50;Red Comet;-100;2;"keep; this"\r\n'
         '# the middle\r\n'
         'B;0:05,00;Blue Comet;0;0;spare\r\n'
         'Part two;;;;;loud\r\n'
         'C;0:06,00;Green Comet;30m;1; as it is \r\n')


class SheetFacts(EditorCase):
    def test_a_sheet_is_described_and_its_cues_are_counted_by_rows(self):
        facts = self.edit().frame(SHEET, path="show.csv", describe=True)[0]["facts"]
        sheet = facts["sheet"]
        self.assertEqual([(cue["cue"], cue["line"]) for cue in facts["cues"]], [(0, 3), (0, 3), (1, 7)])
        self.assertEqual((sheet["separator"], sheet["decimalMark"], sheet["headerLine"]), (";", ",", 2))
        self.assertEqual(sheet["columns"]["x"], {"index": 3, "heading": "x (ft)", "scale": 0.3048, "fps": 0})
        self.assertEqual(sheet["columns"]["burstTime"], {"index": -1, "heading": "burst time", "scale": 1, "fps": 0})
        self.assertEqual(sheet["units"], {"m": 1})
        self.assertEqual([row[0] for row in sheet["otherRows"]], ["B", "Part two"])


class ShowPanel(PageCase):
    def press(self, label):
        """A button of this panel, once it is on offer."""
        button = f"[...document.querySelectorAll('.show button')].find((each) => each.innerText == {label!r})"
        self.browser.drag(*self.wait(f"""((button) => {{
            if (!button || button.disabled) return null;
            button.scrollIntoView({{block: "nearest"}});
            const box = button.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})({button})"""))

    def choose(self, label, value):
        select = f"document.querySelector('.show select[aria-label={label}]')"
        self.wait(f"[...{select}.options].some((each) => each.value == {value!r})")
        self.browser.evaluate(f"{select}.value = {value!r}; {select}.dispatchEvent(new Event('change'))")

    def type_phrase(self, phrase):
        self.click(".show input[aria-label=Phrase]")
        self.browser.press("Ctrl+a")
        self.browser.type(phrase)

    def cues(self):
        return yaml.safe_load(self.saved())["cues"]

    def test_a_show_to_music_from_nothing(self):
        t = np.arange(8 * RATE) / RATE
        self.write_wav("song.wav", 25000 * np.sin(900 * t) * np.exp(-30 * (t % 0.5)))
        self.open_scene("# mine\nsize: 160x90\n")
        self.click("Show")
        self.choose("Music", "song.wav")
        self.assertEqual(self.saved(), "# mine\nsize: 160x90\nextends: night\nparams:\n  width: 420\n  height: 280\n"
                                       "duration: music\nmusic: song.wav\n")

        self.settle()
        self.browser.press("Home")
        self.choose("Colour", "Blue")
        self.press("Comet")
        self.assertEqual(self.cues(), [{"burst_at": 0, "shell": '3" Blue Comet'}])
        self.fill("Repeat by", "3")
        for tool in ("Spread", "Fan", "Stagger"):
            self.press(tool)
        self.assertEqual([(cue["burst_at"], cue.get("position"), cue.get("rotation")) for cue in self.cues()],
                         [(0, [-80, 0, 0], [0, 0, 20]), (0.2, None, None), (0.4, [80, 0, 0], [0, 0, -20])])
        self.press("Flip")
        self.saved()
        self.press("On beats")
        self.wait(MODIFIED)
        first, second, third = self.cues()
        self.assertEqual((first["position"], first["rotation"]), ([80, 0, 0], [0, 0, -20]))
        self.assertNear([second["burst_at"] - first["burst_at"], third["burst_at"] - second["burst_at"]], 0.5, 0.03)

        self.type_phrase("Gold Zorb Mine")
        self.wait("/zorb/i.test(document.querySelector('.show .preview').innerText)")
        self.press("Set selected")
        self.assertEqual({cue["shell"] for cue in self.cues()}, {"Gold Zorb Mine"})
        self.browser.evaluate("""{
            const dataTransfer = new DataTransfer(), canvas = document.querySelector("[aria-label=Timeline] canvas");
            const box = canvas.getBoundingClientRect(), at = {clientX: box.x + box.width / 2, clientY: box.bottom - 20};
            const send = (to, type) => to.dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, ...at}));
            send(document.querySelector(".show .palette button"), "dragstart");
            send(canvas, "drop");
        }""")
        self.assertEqual(self.cues()[3]["shell"], '3" Blue Brocade')
        self.type_phrase("Zorb")
        self.box(".show input[aria-invalid=true]")

    def test_a_sheet_keeps_all_but_the_cells_that_change(self):
        self.open_scene(SHEET, "show.csv", "--set", "size=160x90")
        self.click("Show")
        self.click(".show circle[aria-label^='x 30,']")
        self.browser.press("Shift+ArrowRight")
        self.browser.press("ArrowRight")
        moved = SHEET.replace("30m", "41m")
        self.assertEqual(self.saved(), moved)

        self.press("Mirror")
        self.press("Fan")
        fanned = moved.replace("Notes", "Notes;angle").replace("is \r\n", "is ;20\r\n")
        self.assertEqual(self.saved(), fanned + "C;0:06,00;Green Comet;-41m;1; as it is ;-20\r\n")

        self.settle()
        self.drag(".show circle[aria-label^='x -30.5,']", 0, -20)
        rows = list(csv.reader(io.StringIO(self.saved()), delimiter=";"))
        self.assertEqual(rows[1][-1], "z")
        self.assertEqual(rows[2][:-1], ["A", "0:04,50", "Red Comet", "-100", "2", "keep; this", ""])
        self.assertLess(float(rows[2][-1]), -10)
        for _ in range(3):
            self.browser.press("Ctrl+z")
        self.assertEqual(self.saved(), moved)

        self.settle()
        # A 3" shell climbs for 2.8 s, and this sheet has the times of lifts.
        self.click(".show circle[aria-label^='x -30.5,']")
        self.fill("Frame", "300")
        self.type_phrase("Palm")
        self.browser.press("Enter")
        self.wait(MODIFIED)
        self.assertEqual(self.saved(), moved + ";0:07,20;Palm;-100;;\r\n")
