"""--gl: the sources of a GL context, with and without OSMesa."""

import json
import os

from support import BUSY_SCENE, Case

SMALL = ("--size", "160x90", "--frames", "20,40")


class Systems(Case):
    def without(self, *libraries):
        """An environment in which these fail to load, because an empty file of each name is found first."""
        for library in libraries:
            self.write(f"hidden/{library}", b"")
        return {**os.environ, "LD_LIBRARY_PATH": str(self.folder / "hidden")}

    def renderer(self, *options, **process_options):
        report = self.text("render", "fire", *SMALL, "-o", "f/#.png", "--stats", "-", *options, **process_options)
        return json.loads(report)["renderer"]

    def need_osmesa(self):
        if not self.renderer().startswith("osmesa: "):
            self.skipTest("OSMesa is not installed")

    def software_as_gpu(self):
        """Mesa lists its software device after any real ones, and SPARKREEL_GPU may name it."""
        complaint = self.sparkreel("render", "fire", "-o", "-", "--gl", "gpu", status=3,
                                   env={**os.environ, "SPARKREEL_GPU": "99"}).stderr
        if "lists 1 device," not in complaint:
            self.assertRegex(complaint, r"lists \d+ devices")
            self.skipTest("this machine has a GPU")
        return {**os.environ, "SPARKREEL_GPU": "0"}

    def test_egl_draws_the_same_bytes_as_osmesa(self):
        self.need_osmesa()
        for scene in (self.write("busy.yaml", BUSY_SCENE), "models"):
            with self.subTest(scene):
                expected = self.raw(scene, *SMALL, "--gl", "osmesa")
                self.assertGreater(len(set(expected)), 50)
                self.assertSameBytes(self.raw(scene, *SMALL, "--gl", "egl"), expected)

    def test_stats_name_the_renderer_even_if_workers_draw(self):
        for threads in (1, 8):
            self.assertRegex(self.renderer("--gl", "egl", "-j", threads), r"^egl: llvmpipe.*, OpenGL \d.*Mesa")
        self.assertIsNone(json.loads(self.text("render", "peony", "-d", 0.1, "-o", "a.wav", "--stats", "-"))["renderer"])

    def test_egl_stands_in_where_osmesa_is_absent(self):
        env = self.without("libOSMesa.so.8")
        self.assertRegex(self.renderer(env=env), "^egl: llvmpipe")
        self.refused("render", "fire", "--gl", "osmesa", env=env, status=3, saying=["libOSMesa.so.8", "--gl egl"])

    def test_with_no_library_only_drawing_fails(self):
        env = self.without("libOSMesa.so.8", "libEGL.so.1")
        self.refused("render", "fire", env=env, status=3, saying="OSMesa or EGL, and neither")
        self.assertIn("emitter,id", self.text("dump", "fire", "--at", 1, env=env))

    def test_egl_takes_no_other_rasteriser(self):
        env = {**os.environ, "GALLIUM_DRIVER": "softpipe"}
        self.assertRegex(self.renderer("--gl", "egl", env=env), "^egl: llvmpipe")
        done = self.sparkreel("render", "fire", "--gl", "egl", status=3, env={**env, "SPARKREEL_KEEP_MESA_ENV": "1"})
        self.assertIn("llvmpipe", done.stderr)

    def test_every_command_that_draws_refuses_a_gpu_that_is_not_there(self):
        self.software_as_gpu()
        for line in ("render fire -j1", "render fire -j2", "render fire -j8", "render fire --sheet -o a.png", "check fire"):
            with self.subTest(line):
                self.refused(*line.split(), "--gl", "gpu", status=3, saying="no GPU")

    def test_the_way_to_a_gpu_passes_the_baselines_of_software(self):
        env = self.software_as_gpu()
        self.assertRegex(self.renderer("--gl", "gpu", env=env), "^gpu: llvmpipe")
        check = ("check", self.write("busy.yaml", BUSY_SCENE), "--frames", 40)
        self.refused(*check, "--update", "--gl", "gpu", env=env, saying="recorded in software")
        self.sparkreel(*check, "--update")
        self.sparkreel(*check, "--gl", "gpu", env=env)

    def test_resume_keeps_frames_from_software_but_not_for_a_gpu(self):
        env = self.software_as_gpu()
        render = ("render", "fire", *SMALL, "-o", "f/#.png", "--resume")
        self.sparkreel(*render)
        self.assertIn("kept 2 of 2", self.sparkreel(*render, "--gl", "egl").stderr)
        self.assertNotIn("kept", self.sparkreel(*render, "--gl", "gpu", env=env).stderr)
