"""How much memory commands take, and what they do with less."""

import os
import unittest

from support import PATIENCE, PROGRAM, Case, one

SANITIZED = PROGRAM.is_file() and b"libasan" in PROGRAM.read_bytes()


@unittest.skipIf(SANITIZED, "a sanitizer needs terabytes of address space")
class Memory(Case):
    def limited(self, megabytes, *arguments):
        """Returns the exit status, which is 0 or a failure that names its cause."""
        process = self.start(*arguments, under=["prlimit", f"--as={megabytes << 20}", "--core=0"])
        stderr = process.communicate(timeout=PATIENCE)[1].decode(errors="replace")
        self.assertIn(process.returncode, (0, 3), f"{megabytes} MB: {stderr}")
        self.assertTrue(process.returncode == 0 or "memory" in stderr, f"{megabytes} MB: {stderr}")
        return process.returncode

    def test_a_render_is_whole_or_leaves_the_old_files(self):
        scene = self.scene({"size": "1280x720", "duration": 0.1, "camera": "pixels",
                            "emitters": {"a": one(position=[640, 360], size=300, draw="disc")}})
        command = "render", scene, "-j", 2, "-o", "a.mp4", "-o", "a.apng"
        self.sparkreel(*command)
        whole = {name: self.read(name) for name in self.files()}
        old = {**whole, "a.mp4": b"old", "a.apng": b"old"}
        statuses = set()
        for megabytes in [*range(150, 800, 50), 4000]:
            for name in "a.mp4", "a.apng":
                self.write(name, "old")
            statuses.add(status := self.limited(megabytes, *command))
            self.assertTrue({name: self.read(name) for name in self.files()} == (old if status else whole), megabytes)
        self.assertEqual(statuses, {0, 3})

    def test_a_simulation_that_outgrows_it_on_any_thread(self):
        scene = self.scene({"camera": "pixels", "emitters": {"a": one(bursts=[{"count": 8_000_000}])}})
        for threads in 1, 4:
            self.assertEqual(self.limited(400, "dump", scene, "--at", 0.1, "-j", threads), 3)

    def test_a_sheet_that_outgrows_it_once_its_files_are_open(self):
        scene = self.scene({"size": "1024x1024", "duration": 2, "camera": "pixels", "emitters": {"a": one()}})
        self.assertEqual(self.limited(450, "render", scene, "-j", 1, "--resume", "-o", "a.gif", "-o", "a.json"), 3)
        self.assertEqual(self.files(), [scene])

    def test_forty_emitters_take_at_most_twice_the_memory_of_two(self):
        def peak(count, figure):
            emitters = {f"e{i}": one(bursts=[{"count": 60}], position=[960, 540], shape={"box": {"size": [1920, 1080, 0]}},
                                     size=200, alpha=0.2, draw={"as": figure, "blend": ("add", "alpha")[i % 2]})
                        for i in range(count)}
            scene = self.scene({"size": "1920x1080", "duration": 0.14, "camera": "pixels", "emitters": emitters})
            process = self.start("render", scene, "-q", "-j", 2, "-o", "%d.png")
            _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return usage.ru_maxrss

        for figure in "disc", "glow":
            self.assertLessEqual(peak(40, figure), 2 * peak(2, figure), figure)
