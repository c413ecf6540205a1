"""Tab completion, typed into the real shells."""

import os
import pty
import re
import select
import shutil
import subprocess

from support import PATIENCE, Case

# What is typed before Tab, and the words that the line then has.
CASES = {
    "ren": "render",
    "--vers": "--version",
    "render campf": "render campfire",
    "render ours": "render ours.yaml",
    "render two": "render|two words.yaml",
    "check fire ours": "check fire ours.yaml",
    "new campf": "new campfire",
    "new ours.": "new ours.",
    "compare campf": "compare campf",
    "render fire --wat": "render fire --watch",
    "info fire --wat": "info fire --wat",
    "render fire --quality ref": "render fire --quality reference",
    "render fire --quality=ref": "render fire --quality=reference",
    "render fire --zoom=": "render fire --zoom=fit",
    "render fire -s 72": "render fire -s 720p",
    "render fire -o ours": "render fire -o ours.yaml",
    "render fire --background=transp": "render fire --background=transparent",
    "render fire --variants=ours": "render fire --variants=ours.yaml",
    "render fire --seed ours.": "render fire --seed ours.",
    "render -s 720p campf": "render -s 720p campfire",
    "check fire --baseline gold": "check fire --baseline golden/",
    "help rate_per": "help rate_per_distance",
    "completion z": "completion zsh",
}
# Stands in for the program, and shows what it was given.
SPY = """sparkreel() { local IFS='|'; echo "GOT""[$*]"; }"""


def words(line):
    return [word.rstrip("/") for word in line.split("|" if "|" in line else None)]


class Completion(Case):
    def setUp(self):
        super().setUp()
        for name in ("ours.yaml", "two words.yaml", "golden/a", "gold.txt"):
            self.write(name, "")
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "dumb"}

    def script(self, shell, name):
        if not shutil.which(shell):
            self.skipTest(f"{shell} is absent")
        return self.write(name, self.text("completion", shell))

    def check_in_terminal(self, shell, start):
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = subprocess.Popen(shell, cwd=self.folder, env=self.environment, stdin=other_end, stdout=other_end,
                                   stderr=other_end, start_new_session=True)
        os.close(other_end)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def answer(keys):
            os.write(terminal, keys.encode())
            seen = ""
            while not (got := re.search(r"GOT\[(.*)\].*READY>", seen, re.DOTALL)):
                self.assertTrue(select.select([terminal], [], [], PATIENCE)[0], seen)
                seen += os.read(terminal, 65536).decode(errors="replace")
            return got[1]

        answer(f"PS1='READY''>'; {start}; {SPY}; sparkreel\n")
        for typed, expected in CASES.items():
            with self.subTest(typed):
                self.assertEqual(words(answer(f"sparkreel {typed}\t\n")), words(expected))

    def test_bash(self):
        self.check_in_terminal(["bash", "--norc", "-i"], f". {self.script('bash', '.scripts/bash')}")

    def test_zsh(self):
        self.script("zsh", ".scripts/_sparkreel")
        self.check_in_terminal(["zsh", "-fi"], "fpath=($PWD/.scripts $fpath); autoload compinit; compinit -uD")

    def test_fish(self):
        asks = [f"complete -C 'sparkreel {typed}'; echo ---" for typed in CASES]
        script = "\n".join([f"source {self.script('fish', '.scripts/fish')}", *asks])
        done = subprocess.run(["fish", "--no-config", "-c", script], cwd=self.folder, env=self.environment, text=True,
                              capture_output=True, check=True, timeout=PATIENCE)
        self.assertEqual(done.stderr, "")
        for (typed, expected), answer in zip(CASES.items(), done.stdout.split("---\n")):
            with self.subTest(typed):
                offers = [line.split("\t")[0].rstrip("/") for line in answer.splitlines()]
                # fish also offers words that only resemble what was typed.
                offers = [offer for offer in offers if offer.startswith(typed.split()[-1])]
                self.assertEqual(offers, [] if typed == expected else words(expected)[-1:])

    def test_the_program_takes_every_value_that_is_offered(self):
        offers = re.findall(r"^    (--[\w-]+):.* words='(.+)'", self.text("completion", "bash"), re.MULTILINE)
        self.assertGreater(len(offers), 8)
        # Drawing from each --gl source depends on the machine, and the parser's own words need no proof.
        for option, values in offers:
            if self.start("render", option, "nonsense", "--help").wait() == 2:
                continue
            for value in values.split():
                with self.subTest(f"{option} {value}"):
                    output = "a.webm" if value == "vp9" else "a.json" if option == "--grid" else "a.mp4"
                    renders = option in ("--codec", "--preset", "--over", "--timecode", "--grid")
                    command = ["render", "-f", 0, "-o", output] if renders else ["info"]
                    self.sparkreel(*command, self.scene({"size": "32x32", "duration": 0.1}), option, value)

    def test_another_shell_is_refused(self):
        self.refused("completion", "csh", saying="bash, zsh and fish")
