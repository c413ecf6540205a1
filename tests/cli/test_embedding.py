"""libsparkreel as `meson install` leaves it, against what the command line gives."""

import atexit
import functools
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import numpy as np
from gases import LIVELY, burner, gas
from support import BUSY_SCENE, PATIENCE, PROGRAM, QUARTERS, ROOT, Case, Particles, one, png_bytes

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
GREY_PGM = b"P5 2 2 255\n\x40\x80\xc0\xff"
ROW = 160 * 4  # of BUSY_SCENE
STRICT = ["-Wall", "-Wextra", "-Werror"]


def output_of(*command, **options):
    return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True,
                          timeout=PATIENCE, **options).stdout


class Installation:
    def __init__(self):
        self.root = Path(tempfile.mkdtemp(prefix="sparkreel-test-"))
        atexit.register(shutil.rmtree, self.root)
        output_of("meson", "install", "-C", PROGRAM.parent, "--no-rebuild", "--destdir", self.root)
        self.library, self.header = next(self.root.rglob("libsparkreel.so")), next(self.root.rglob("sparkreel.h"))
        self.flags = output_of("pkg-config", "--cflags", "--libs", "sparkreel", env={
            **os.environ, "PKG_CONFIG_LIBDIR": str(next(self.root.rglob("sparkreel.pc")).parent),
            "PKG_CONFIG_SYSROOT_DIR": str(self.root)}).split() + [f"-Wl,-rpath,{self.library.parent}"]
        if "libasan" in output_of("readelf", "-d", self.library):
            self.flags.append("-fsanitize=address,undefined")
        for name in "simulate", "render":
            self.compile(name, "cc", "-std=c99", "-pedantic", ROOT / f"src/examples/{name}.c")
        self.compile("host", "cc", "-D_GNU_SOURCE", ROOT / "tests/embed/host.c", "-lm", "-ldl", "-pthread")
        self.compile("starved", "cc", "-D_GNU_SOURCE", ROOT / "tests/embed/starved.c", "-ldl", "-pthread")

    def compile(self, name, *command):
        output_of(*command, *STRICT, *self.flags, *shlex.split(os.environ.get("LDFLAGS", "")), "-o", self.root / name)


INSTALLING = threading.Lock()
install_once = functools.cache(Installation)


class Embedding(Case):
    def setUp(self):
        super().setUp()
        if not (PROGRAM.parent / "build.ninja").exists():
            self.skipTest("the program is not in a build folder")
        with INSTALLING:
            self.installed = install_once()
        self.busy = self.write("busy.yaml", BUSY_SCENE)

    def run_built(self, name, *words, send=b"", status=0, **environment):
        done = subprocess.run([str(word) for word in (self.installed.root / name, *words)], cwd=self.folder, input=send,
                              capture_output=True, timeout=PATIENCE, env={**os.environ, **environment})
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done

    def host(self, script, **options):
        """The lines that tests/embed/host.c prints. The library itself must print nothing."""
        done = self.run_built("host", *script.split(), **options)
        self.assertEqual(done.stderr, b"")
        return done.stdout.decode().splitlines()

    def assertDump(self, lines, expected):
        actual = Particles("\n".join([",".join(expected.columns), *lines]))
        self.assertGreater(len(expected), 0)
        self.assertEqual(actual.emitter, expected.emitter)
        np.testing.assert_array_equal(actual.id, expected.id)
        for name in expected.columns[2:]:
            np.testing.assert_array_equal(np.float32(getattr(actual, name)), np.float32(getattr(expected, name)), name)

    def test_only_the_names_in_the_header_are_exported(self):
        code = re.sub(r"/\*.*?\*/", "", self.installed.header.read_text(), flags=re.S)
        symbols = output_of("nm", "-D", "--defined-only", "--format=just-symbols", self.installed.library).split()
        self.assertEqual(set(symbols), set(re.findall(r"\b(sr_\w+)\(", code)))
        self.assertIn("soname: [libsparkreel.so.1]", output_of("readelf", "-d", self.installed.library))

    def test_it_holds_no_code_that_prints_exits_or_changes_the_process(self):
        used = output_of("nm", "-D", "--undefined-only", "--format=just-symbols", self.installed.library)
        used = {name.split("@")[0] for name in used.split()}
        self.assertIn("pthread_create", used)
        self.assertEqual(used & {"stdout", "stderr", "printf", "puts", "perror", "err", "errx", "warn", "warnx", "exit",
                                 "setenv", "unsetenv", "putenv", "setlocale", "chdir", "umask", "mallopt"}, set())

    def test_the_header_serves_cxx(self):
        self.write("main.cc", "#include <sparkreel.h>\n#include <cstdio>\nint main() { std::puts(sr_version()); }")
        self.installed.compile("cxx", "c++", "-std=c++11", "-pedantic", self.folder / "main.cc")
        self.assertEqual("sparkreel " + self.run_built("cxx").stdout.decode(), self.text("--version"))

    def test_the_manuals_program_runs(self):
        self.write("game.c", re.search(r"```c\n(.*?)```", (ROOT / "man/installing.md").read_text(), re.S)[1])
        self.installed.compile("game", "cc", self.folder / "game.c")
        self.assertEqual(self.run_built("game").stderr, b"")

    def test_the_simulating_example_agrees_with_dump(self):
        printed = self.run_built("simulate", "sparks", 1.25, "seed=5").stdout.decode()
        rows = [line.split() for line in printed.splitlines()]
        expected = self.dump("sparks", 1.25, "--seed", 5)
        self.assertEqual([(row[0], int(row[1])) for row in rows], list(zip(expected.emitter, expected.id)))
        self.assertNear(np.float32([row[2:] for row in rows]), np.float32(expected.position), 0)
        self.assertIn(b'did you mean "sparks"', self.run_built("simulate", "sparkz", 1, status=1).stderr)

    def test_the_rendering_example_agrees_with_render(self):
        self.assertSameBytes(self.run_built("render", self.busy, "96x54", "fps=3").stdout,
                             self.raw(self.busy, "--size", "96x54", "--fps", 3))

    def test_it_draws_a_gas_and_keeps_checkpoints_only_when_asked(self):
        scene = self.scene({"size": "32x32", "camera": {"position": [0, 0, 6]}, "gases": {"air": gas(LIVELY, detail=2)},
                            "emitters": {"a": burner()}})
        roomy = {"SPARKREEL_CACHE_MB": "100", "XDG_CACHE_HOME": str(self.folder / "usual")}
        for option in ("", "cache asked", "cache asked"):
            self.host(f"{option} open {scene} seek 2 render 128", **roomy)
            self.assertSameBytes(self.read("frames"), self.raw(scene, "--at", 2))
            self.assertEqual({path.parent.name for path in self.folder.rglob("*.checkpoint")}, set(option.split()[1:]))

    def test_simulating_loads_neither_gl_nor_ffmpeg(self):
        self.write("logo.png", png_bytes(QUARTERS))
        self.write("rock.obj", TETRAHEDRON)
        scene = self.scene({"size": "32x32", "emitters": {
            "a": one(shape={"image": "logo.png"}), "b": one(shape={"text": "A"}),
            "c": one(shape={"model": "rock.obj"})}})
        heavy = re.compile(r"/lib(OSMesa|EGL|GL|OpenGL|glapi|LLVM|gallium|av[a-z]+\.so|sw[a-z]+\.so)")
        lines = self.host(f"open {scene} seek 1 dump maps")
        self.assertEqual([line[:2] for line in lines[:3]], ["a,", "b,", "c,"])
        self.assertIn("libsparkreel.so", "".join(lines))
        self.assertEqual(heavy.findall("".join(lines)), [])
        self.assertTrue(heavy.findall("".join(self.host(f"open {scene} render 128 maps"))))

    def test_every_column_agrees_with_dump_after_seeking_back(self):
        scene = self.scene({"cues": [{"at": 0.5, "effect": "sparks"}], "emitters": {
            "plain": {"rate": 9, "size": "0.1..0.2", "color": "red..blue"},
            "ruled": {"rate": 9, "rules": {"start": {"heat": 1}, "per_second": {"heat": "-2 * heat"}}}}})
        self.assertDump(self.host(f"open {scene} seek 3 frame 21 dump"), self.dump(scene, 0.7))

    def test_a_scene_in_memory_finds_files_beside_its_name(self):
        self.write("art/dot.pgm", GREY_PGM)
        text = b"{size: 8x6, fps: 24000/1001, duration: 2, params: {n: 5, m: 1}, background: transparent,\n" \
               b" emitters: {a: {rate: n, shape: {image: dot.pgm}, rules: {start: {heat: 1}}}}}"
        lines = self.host("memory art/none.yaml facts set n 30 seek 1 dump", send=text)
        self.assertEqual(lines[:4], ["8x6 24000/1001 48 1 0", "n;m;", "heat;", ""])
        self.assertDump(lines[4:], self.dump(self.write("art/real.yaml", text), 1, "--set", "n=30"))

    def test_frames_in_any_order_with_any_stride_and_after_a_change(self):
        self.host(f"open {self.busy} frame 80 render {ROW + 12} frame 20 render {-ROW} "
                  f"set seed 8 set seed 9 render {ROW}")
        padded, upturned, changed = np.split(np.frombuffer(self.read("frames"), np.uint8),
                                             [90 * (ROW + 12), 90 * (2 * ROW + 12)])
        early, late = np.frombuffer(self.raw(self.busy, "--frames", "20,80"), np.uint8).reshape(2, 90, ROW)
        self.assertNear(padded.reshape(90, -1), np.hstack([late, np.full((90, 12), 0xA5)]), 0)
        self.assertNear(upturned.reshape(90, -1), early[::-1], 0)
        self.assertSameBytes(changed.tobytes(), self.raw(self.busy, "--frames", 20, "--seed", 9))

    def test_options_mean_what_the_command_lines_do(self):
        for script, options in [("background transparent premultiplied supersample 2 quality 2",
                                 "--background transparent --alpha premultiplied --supersample 2 --quality reference"),
                                ("egl quality 1", "--gl egl --quality draft")]:
            self.host(f"{script} size 64x36 open {self.busy} seek 0.31 render 256")
            expected = self.raw(self.busy, "--size", "64x36", "--at", 0.31, *options.split())
            self.assertSameBytes(self.read("frames"), expected)

    def test_a_failure_gives_file_line_and_cause(self):
        self.write("a:1.yaml", "emitters:\n  fire:\n    lfie: 2\n")
        cause = 'unknown key "lfie" in emitter "fire"; did you mean "life"?'
        self.assertEqual(self.host("open a:1.yaml"), [f"input|a:1.yaml|3|5|{cause}|a:1.yaml:3:5: {cause}"])

    def test_a_failure_leaves_the_player_as_it_was(self):
        lines = self.host(f"open {self.busy} seek 0.2 set fps fast seek -1 seek nan frame -1 render {ROW - 1} dump")
        for line, words in zip(lines, ["--set fps", "not -1", "not nan", "no frame -1", f"at least {ROW} bytes"]):
            self.assertRegex(line, f"^input\\|.*{words}")
        self.assertDump(lines[5:], self.dump(self.busy, 0.2))

    def test_endless_cues_are_never_cut_short_in_silence(self):
        self.write("dot.yaml", {"emitters": {"a": one(life=1)}})
        scene = self.scene({"duration": 2, "cues": [{"effect": "dot.yaml", "every": 0.5}]})
        lines = self.host(f"open {scene} seek 9 set duration 10 seek 9 dump")
        self.assertIn('set a longer "duration"', lines[0])
        self.assertDump(lines[1:], self.dump(scene, 9))

    def test_a_missing_library_or_function_is_a_failure(self):
        scene = self.scene({"emitters": {"a": one(shape={"image": self.write("dot.pgm", GREY_PGM)})}})
        codec = re.search(rb"libavcodec\.so\.\d+", self.installed.library.read_bytes())[0].decode()
        for name in codec, "libOSMesa.so.8", "libEGL.so.1":
            self.write(f"broken/{name}", "")
        self.write(f"hollow/{codec}", "")
        self.tool("cc", "-shared", "-xc", "/dev/null", "-o", f"hollow/{codec}")
        lines = self.host(f"open {scene} open {self.busy} render {ROW} seek 0.1 dump", LD_LIBRARY_PATH="broken")
        self.assertRegex(lines[0], f"^system\\|scene.yaml\\|1.*dot.pgm. needs FFmpeg.*{codec}")
        self.assertRegex(lines[1], "^system.*OSMesa or EGL")
        self.assertDump(lines[2:], self.dump(self.busy, 0.1))
        self.assertRegex(self.host(f"open {scene}", LD_LIBRARY_PATH="hollow")[0], "^system.*undefined symbol: av")

    def test_a_damaged_image_prints_nothing(self):
        scene = self.scene({"emitters": {"a": one(shape={"image": self.write("a.jpg", b"\xff\xd8\xff" + bytes(99))})}})
        self.assertRegex(self.host(f"open {scene}")[0], "^input.*damaged")

    def test_a_failed_allocation_anywhere_is_reported_and_the_call_can_be_made_again(self):
        self.write("rock.obj", TETRAHEDRON)
        scene = self.scene({"extends": self.busy, "time_scale": "1 + t / 9", "objects": {"rock": {"model": "rock.obj"}},
                            "emitters": {"puff": one(draw="puff", size=1), "logo": one(shape={"text": "A"})}})
        # What a call that is cut short had in hand is lost.
        failures = self.run_built("starved", 5, scene, ASAN_OPTIONS="detect_leaks=0").stdout
        self.assertGreater(int(failures), 200)

    def test_the_hosts_settings_neither_change_nor_matter(self):
        self.tool("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE")
        script = f"locale de_DE round-up own-context state open {self.busy} frame 31 render {ROW} state"
        # The host's Mesa may be another version than ours, and two must not share a shader cache.
        before, after = self.host(script, LOCPATH=str(self.folder), MESA_SHADER_CACHE_DISABLE="true")
        self.assertRegex(before, "^half 0,5 context 0x[0-9a-f]+ rounds_up 1 ")
        self.assertEqual(after, before)
        self.assertSameBytes(self.read("frames"), self.raw(self.busy, "--frames", 31))

    def test_two_scenes_on_two_threads_in_a_host_that_reaps_children(self):
        self.write("rock.obj", TETRAHEDRON)
        for seed in 1, 2:
            self.write(f"{seed}.yaml", {"extends": self.busy, "seed": seed, "fps": 2,
                                        "objects": {"rock": {"model": "rock.obj"}}})
        self.host("reap two 1.yaml 1.rgba 2.yaml 2.rgba")
        for seed in 1, 2:
            self.assertSameBytes(self.read(f"{seed}.rgba"), self.raw(f"{seed}.yaml"))
