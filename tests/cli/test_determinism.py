"""The same scene gives the same result, however it is asked for."""

import numpy as np
from support import BUSY_SCENE, Case


class Determinism(Case):
    def setUp(self):
        super().setUp()
        self.write("busy.yaml", BUSY_SCENE)

    def csv(self, *options, at=2.71, **process_options):
        return self.sparkreel("dump", "busy.yaml", "--at", at, *options, **process_options).stdout

    def check_frame_90(self, scene, *options):
        def frame_90(place, *choice):
            return self.raw(scene, "-s", "96x54", *options, *choice)[place * 96 * 54 * 4 :][: 96 * 54 * 4]

        alone = frame_90(0, "-f", 90, "-j", 1)
        self.assertGreater(len(set(alone)), 50)
        self.assertSameBytes(frame_90(0, "-f", 90, "-j", 4), alone)
        self.assertSameBytes(frame_90(0, "--at", 3), alone)
        for threads in (1, 4):
            self.assertSameBytes(frame_90(5, "-f", "85-95", "-j", threads), alone)
            self.assertSameBytes(frame_90(90, "-j", threads), alone)

    def test_frame_90_alone_in_a_range_and_in_a_full_run(self):
        self.check_frame_90("busy.yaml")

    def test_frame_90_with_a_fitted_camera_and_a_capped_emitter(self):
        emitter = {"rate": 300, "max_alive": 200, "life": "0.5..2", "spread": 180, "speed": "1..2", "size": 0.3}
        self.check_frame_90(self.scene({"duration": 3.2, "emitters": {"a": emitter}}))

    def test_a_fitted_camera_frames_alike_at_any_frame_rate(self):
        emitter = {"rate": 100, "stop": 2, "life": 5, "spread": 40, "speed": "3..5", "forces": ["gravity", {"drag": 0.5}]}
        for duration in (3, 2.45, "auto"):
            scene = {"size": "160x90", "duration": duration, "emitters": {"a": emitter}}
            for fps in (1, 24, 240):
                self.assertSameBytes(self.raw(scene, "-r", fps, "-f", fps), self.raw(scene, "-f", 30))

    def test_pictures_are_the_same_at_any_frame_rate(self):
        frames = [self.raw("busy.yaml", "-r", fps, "-f", f"{fps * 5 // 4 - 3}-{fps * 5 // 4}") for fps in (24, 60, 240)]
        for frame in frames[1:]:
            self.assertSameBytes(frame[-160 * 90 * 4 :], frames[0][-160 * 90 * 4 :])

    def test_particles_are_the_same_on_any_number_of_threads(self):
        many = ["-D", "emitters.sparks.rate=30000"]
        self.assertSameBytes(self.csv(*many, "-j", 7), self.csv(*many, "-j", 1))

    def test_particles_are_the_same_at_any_vector_width(self):
        widest = self.csv(under=["env", "-u", "SPARKREEL_ISA"])
        for isa in ("base", "avx2"):
            self.assertSameBytes(self.csv(under=["env", f"SPARKREEL_ISA={isa}"]), widest)

    def test_adding_an_emitter_moves_no_others_particles(self):
        emitter = {"rate": 200, "life": "1..2", "spread": 90, "speed": "1..3", "shape": "sphere"}
        alone = self.dump({"emitters": {"a": emitter}}, 1.5)
        among = self.dump({"emitters": {"before": emitter, "a": emitter, "after": emitter}}, 1.5)
        self.assertEqual([row for row in among.rows if row[0] == "a"], alone.rows)
        self.assertEqual(len(set(map(tuple, among.position))), len(among), "emitters must not be twins")

    def test_seeking_agrees_with_replaying(self):
        """A cap that is never reached changes nothing, but makes the emitter replay from its start."""
        caps = [f"-Demitters.{name}.max_alive=100000" for name in ("smoke", "flame", "sparks")]
        self.assertSameBytes(self.csv(at=12.3), self.csv(*caps, at=12.3))

    def test_births_stay_evenly_spaced_an_hour_in(self):
        particles = self.dump({"emitters": {"a": {"rate": 50000, "life": 0.1}}}, 3600)
        self.assertNear(len(particles), 5000, 1)
        self.assertNear(-np.diff(particles.age), 1 / 50000, 2e-6)

    def test_a_loop_has_no_seam(self):
        scene = {"duration": 2, "emitters": {"a": {"rate": 100, "life": "0.5..3", "spread": 180, "speed": 1}}}
        first, last = (self.dump(scene, at, "--loop") for at in (0.0001, 1.9999))
        self.assertGreater(len(first), 100)
        self.assertNear(len(first), len(last), 2)
        gaps = np.linalg.norm(first.position[:, None] - last.position[None], axis=2).min(axis=1)
        self.assertLessEqual(np.sum(gaps > 1e-3), 2)
