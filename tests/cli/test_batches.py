"""Variants, progress as JSON, worker processes and tools/farm."""

import json
import os
import shutil
import signal
import time
import unittest
from pathlib import Path

from support import BUSY_SCENE, PATIENCE, PROGRAM, ROOT, Case

# Nothing but a background, so that a picture's colour tells which values it was given.
CARD = {"size": "16x16", "fps": 10, "duration": 0.3, "params": {"tint": "red", "level": 1, "title": "none"},
        "background": "$tint", "emitters": {"a": {"rate": 0}}}


class Variants(Case):
    def colour(self, name):
        return tuple(self.decode(name)[:3])

    def events(self, *options, status=0):
        lines = self.text("render", self.scene(CARD), "--progress", "json", *options, status=status)
        return [json.loads(line) for line in lines.splitlines()]

    def values(self, rows, *options):
        events = self.events("--variants", self.write("rows.csv", rows), "-o", "{n}.wav", *options)
        return [event["values"] for event in events if event["event"] == "start"]

    def test_each_variant_is_the_render_that_its_values_give_alone(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        self.sparkreel("render", scene, "-d", 0.2, "--vary", "seed=1-2", "--vary", "post.bloom=0,1",
                       "-o", "out/{post.bloom}-{seed}.mp4")
        names = [f"out/{bloom}-{seed}.mp4" for bloom in (0, 1) for seed in (1, 2)]
        self.assertEqual(self.files(), [scene, *names])
        self.assertEqual(len({self.decode(name) for name in names}), 4)
        self.sparkreel("render", scene, "-d", 0.2, "--set", "seed=2", "--set", "post.bloom=1", "-o", "alone.mp4")
        self.assertSameBytes(self.read("out/1-2.mp4"), self.read("alone.mp4"))

    def test_rows_set_params_and_an_empty_cell_keeps_the_default(self):
        self.write("rows.csv", "Client,Tint,# notes\nacme,#0000ff,call first\nbolt,,\n")
        self.sparkreel("render", self.scene(CARD), "--variants", "rows.csv", "--at", 0, "-o", "{client}-{tint}.png")
        self.assertEqual(self.colour("acme-0000ff.png"), (0, 0, 255))
        self.assertEqual(self.colour("bolt-red.png"), (255, 0, 0))

    def test_rows_as_spreadsheets_save_them(self):
        rows = "Spring campaign;\r\n\r\nlevel;title\r\n0,5;1,50\r\n".encode("utf-16")
        self.assertEqual(self.values(rows), [{"level": "0.5", "title": "1,50"}])
        self.assertEqual(self.values("title\nGOOD DAY\nGOOD NIGHT\n"), [{"title": "GOOD DAY"}, {"title": "GOOD NIGHT"}])
        self.assertEqual(self.values("tint\n# warm\n#ff8800\n", "--vary", "seed=4,5"),
                         [{"tint": "#ff8800", "seed": "4"}, {"tint": "#ff8800", "seed": "5"}])
        self.assertEqual([row["title"] for row in self.values("title,seed\nTotal,1\nTotal War,2\n")], ["Total", "Total War"])
        self.assertEqual(self.values("Rates\nemitters.a.rate\n7\n"), [{"emitters.a.rate": "7"}])

    def test_values_stay_text_in_names(self):
        self.write("rows.csv", "title,seed\n../up,1\n..,2\n/abs,3\n%04d,4\n花火 {seed},5\n")
        self.sparkreel("render", self.scene(CARD), "--variants", "rows.csv", "-o", "o/{title}/{{{seed}}}.wav")
        self.assertEqual(self.files(), ["o/_./{2}.wav", "o/_._up/{1}.wav", "o/_04d/{4}.wav", "o/_abs/{3}.wav",
                                        "o/花火 {seed}/{5}.wav", "rows.csv", "scene.yaml"])

    def test_mistakes_are_refused_before_anything_renders(self):
        scene = self.scene(CARD)
        for rows, options, words in [
            ("title\nz\na/b\na:b\n", ["-o", "{title}.mp4"], ["rows.csv:3", "rows.csv:4", '"a_b.mp4"']),
            ("title\na\na-matte\n", ["-o", "{title}.mp4", "--matte"], "a-matte.mp4"),
            ("title\na\n", ["--vary", "seed=1-2", "-o", "{title}/%04d.png"], ["seed=1", "seed=2"]),
            ("title\na\n", ["-o", "{titel}.mp4", "--vary", "title=b"], "--vary"),
            ("seed\n1\n", ["-o", "{sede}.mp4"], 'did you mean "seed"'),
            ("seed\n1\n", ["-o", "{seed}%d.png"], "frame number"),
            ("seed\n1\n", ["--stats", "rows.csv"], "would replace"),
            ("seed,tnit\n1,red\n", [], ["rows.csv:1", 'did you mean "tint"']),
            ("seed,level\n1,0,5\n2,1\n", [], ["rows.csv:2", "no heading"]),
            ("seed,tint\n", [], "no row"),
            ("title,level\na,1\nb,2\nTOTAL:,3\n", [], ["rows.csv:4", "spreadsheet's total"]),
            ("tint,title,level\nred,a,1\n,Grand Total,1\n", [], ["rows.csv:3", "spreadsheet's total"]),
        ]:
            with self.subTest(rows=rows, options=options):
                self.refused("render", scene, "--variants", self.write("rows.csv", rows), *options, saying=words)

    def test_a_bad_variant_does_not_lose_the_others(self):
        events = self.events("--vary", "tint=lime,nonsense,blue", "-o", "{tint}.apng", status=2)
        self.assertEqual([self.colour("lime.apng"), self.colour("blue.apng")], [(0, 255, 0), (0, 0, 255)])
        self.assertEqual([(event["event"], event["variant"]) for event in events if event["event"] != "progress"],
                         [("start", 1), ("done", 1), ("start", 2), ("failed", 2), ("start", 3), ("done", 3)])
        self.assertIn("nonsense", next(event["error"] for event in events if event["event"] == "failed"))
        self.assertEqual(events[-2], {"event": "progress", "variant": 3, "frames_done": 3, "frames": 3})

    def test_progress_keeps_out_of_raw_frames(self):
        done = self.sparkreel("render", self.scene(CARD), "-q", "--progress", "json", "-o", "-")
        self.assertSameBytes(done.stdout, bytes([255, 0, 0, 255]) * 16 * 16 * 3)
        self.assertEqual(json.loads(done.stderr.splitlines()[-1])["event"], "done")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Workers(Case):
    def test_workers_change_no_byte(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        # Noise, so that the movie is too long for one read and the workers must each keep their own place in it.
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=96x54:r=30:d=1,noise=alls=60:allf=t",
                  "-f", "lavfi", "-i", "sine=d=1", "-c:v", "ffv1", "plate.mkv")
        for threads in 2, 12:
            self.sparkreel("render", scene, "--background", "plate.mkv", "-f", "0-20,23-29x2", "-j", threads,
                           "--vary", "seed=1-2", "-o", f"{threads}/{{seed}}.mp4", "-o", f"{threads}/{{seed}}-%02d.exr")
        names = [name[2:] for name in self.files() if name.startswith("2/")]
        self.assertEqual(len(names), 2 * (1 + 25))
        for name in names:
            self.assertSameBytes(self.read(f"12/{name}"), self.read(f"2/{name}"))

    def start_long_render(self):
        process = self.start("render", self.scene(CARD), "-d", 9000, "-j", 8, "-o", "a.mp4", "--progress", "json")
        while not json.loads(process.stdout.readline()).get("frames_done"):
            pass
        workers = [int(word) for word in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]
        self.assertEqual(len(workers), 2)
        return process, workers

    def test_a_dying_worker_fails_the_render_and_leaves_nothing(self):
        process, workers = self.start_long_render()
        os.kill(workers[1], signal.SIGKILL)
        self.assertIn(b"ended early", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual((process.returncode, self.files()), (3, ["scene.yaml"]))
        self.assertFalse(any(map(is_running, workers)))

    def test_workers_die_with_their_parent(self):
        process, workers = self.start_long_render()
        process.kill()
        deadline = time.monotonic() + PATIENCE
        while any(map(is_running, workers)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(any(map(is_running, workers)))


class Parts(Case):
    def test_resume_renders_only_the_variants_that_are_missing(self):
        command = ["render", self.scene(CARD), "--vary", "tint=lime,blue", "--resume", "-o", "{tint}.mp4"]
        self.sparkreel(*command)
        kept, lost = (self.folder / "lime.mp4").stat(), self.read("blue.mp4")
        (self.folder / "blue.mp4").unlink()
        self.sparkreel(*command)
        after = (self.folder / "lime.mp4").stat()
        self.assertEqual((after.st_ino, after.st_mtime_ns), (kept.st_ino, kept.st_mtime_ns))
        self.assertSameBytes(self.read("blue.mp4"), lost)

    def test_a_shard_is_the_same_part_of_each_variant(self):
        self.sparkreel("render", self.scene(CARD), "--vary", "tint=lime,blue", "--shard", "2/3", "-o", "{tint}/%d.png")
        self.assertEqual(self.files(), ["blue/1.png", "lime/1.png", "scene.yaml"])

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is absent")
    def test_farm_joins_the_shards_that_gnu_parallel_renders(self):
        scene, movie = self.write("it's {} $HOME.yaml", BUSY_SCENE), "-a show; 1.mkv"
        self.tool("env", f"SPARKREEL={PROGRAM}", f"PARALLEL_HOME={self.folder}", ROOT / "tools/farm", "parallel", "3",
                  movie, scene, "-d", "0.3", "-q")
        self.assertSameBytes(self.decode(f"./{movie}"), self.raw(scene, "-d", 0.3))
