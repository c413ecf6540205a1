"""The routes of `sparkreel edit` that run a scene, and the processes that answer them."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from composer import EditorCase
from support import BUSY_SCENE, PATIENCE, QUARTERS, RATE, STEP, decibels, one, png_bytes

DOTS = {"size": "160x90", "duration": 2, "emitters": {
    "left": one(position=[-2, 0, 0], size=0.5, color="red", draw="disc"),
    "right": one(position=[2, 1, 0], size=0.5, color="blue", draw="disc")}}
WORLD = """
size: 160x90
duration: 2
camera: {position: [1, 2, 8], look_at: [0, 1, 0]}
objects:
  ball: {sphere: 0.5, position: [t, 1, 0]}
lights:
  lamp: {point: [0, 3 + t, 1]}
  sun: {sun: [0, 2, 0], intensity: 0.3}
gases:
  air: {box: [2, 3, 2], position: [-2, 1, 0], cells: 12}
emitters:
  smoke: {rate: 50, position: [-2, 0, 0], size: 0.6, feed: {gas: air, smoke: 10}, draw: none}
  jet: {rate: 50, position: [2 * t, 0, 0], direction: [1, 0, 0], rotation: [0, 0, 90]}
cues:
  - {at: 0, effect: sparks, position: [3, 0, 0], rotation: [0, 0, -90]}
"""
SHOW = """
extends: night
size: 160x90
duration: auto
cues:
  - &first {at: 1, shell: 3" Red Peony, position: [-20, 0, 0], every: 2, repeat: 2}
  - {csv: more.csv}
  - {burst_at: 9, shell: 4" Green Peony + Gold Mine, position: [30, 0, 5]}
  - *first
"""


def project(view, point):
    seen = np.array([view["right"], view["down"], view["ahead"]]) @ (np.array(point) - view["eye"])
    return view["centre"] + view["focal"] * seen[:2] / (seen[2] if view["perspective"] else 1)


def middle_of(channel):
    rows, columns = np.nonzero(channel > 128)
    return np.array([columns.mean(), rows.mean()]) + 0.5


class FrameCase(EditorCase):
    def picture(self, editor, scene, **request):
        """What is known of a frame, and its pixels."""
        info, file = editor.frame(scene if isinstance(scene, str) else json.dumps(scene), **request)
        name = self.write("answer.png" if file.startswith(b"\x89PNG") else "answer.jpg", file)
        return info, np.frombuffer(self.decode(name), np.uint8).reshape(info["height"], info["width"], 4).astype(int)

    def rendered(self, scene, frame, size, *options):
        name = self.write("scene.yaml", scene)
        pixels = self.raw(name, "-f", frame, "-s", "{}x{}".format(*size), *options)
        return np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4)

    def ask(self, editor, text, **request):
        """The status, and the problem if there is one."""
        usual = {"path": "scene.yaml", "sets": [], "lane": "view", "frame": 0, "within": [16, 9], "quality": "exact"}
        status, answer = editor.post("frame", **{**usual, "text": text, **request})
        return status, None if status == 200 else json.loads(answer)


class Frames(FrameCase):
    def test_an_exact_frame_has_the_pixels_of_render_in_any_order(self):
        editor = self.edit()
        for scene, frame, within, size, request, options in [
            (BUSY_SCENE, 80, [500, 500], (160, 90), {}, ()),
            (BUSY_SCENE, 20, [101, 90], (101, 57), {}, ()),
            (BUSY_SCENE, 20, [101, 90], (101, 57), {"background": "transparent"}, ("--background", "transparent")),
            (BUSY_SCENE.replace("as: glow", "as: disc"), 20, [160, 90], (160, 90), {}, ()),
            (DOTS, 1, [90, 35], (62, 35), {"sets": ["emitters.left.size=1"]}, ("-D", "emitters.left.size=1")),
            (WORLD, 30, [160, 90], (160, 90), {}, ()),
        ]:
            self.picture(editor, scene, frame=frame + 5, within=[40, 40], quality="draft", **request)
            pixels = self.picture(editor, scene, frame=frame, within=within, **request)[1]
            self.assertTrue(np.array_equal(pixels, self.rendered(scene, frame, size, *options)), (size, options))

    def test_a_moving_frame_is_a_close_jpeg_unless_it_is_transparent(self):
        editor = self.edit()
        info, moving = self.picture(editor, BUSY_SCENE, frame=9999, quality="moving")
        self.assertEqual((info["frame"], self.read("answer.jpg")[:2]), (119, b"\xff\xd8"))
        self.assertGreater(decibels(moving, self.rendered(BUSY_SCENE, 119, (160, 90))), 30)
        self.assertEqual(info["particles"], len(self.dump("scene.yaml", 119 / 30)))
        clear = self.picture(editor, DOTS, quality="moving", background="transparent")[1]
        self.assertEqual((clear[0, 0, 3], clear[..., 3].max()), (0, 255))

    def test_the_view_tells_where_things_are_drawn_through_any_camera(self):
        editor = self.edit()
        flat = {**DOTS, "camera": "pixels", "emitters": {"right": one(position=[90, 30], size=8, color="blue", draw="disc")}}
        for scene, place, camera in [
            (DOTS, [2, 1, 0], None),
            (DOTS, [2, 1, 0], {"position": [4, 3, 6], "lookAt": [1, 0, 0], "fov": 50}),
            (DOTS, [2, 1, 0], {"position": [0, 5, -5], "lookAt": [1, 0, 0], "height": 6}),
            (flat, [90, 30, 0], {"position": [100, 40, 9], "lookAt": [100, 40, 0], "height": 45}),
        ]:
            info, pixels = self.picture(editor, scene, **({"camera": camera} if camera else {}))
            self.assertNear(middle_of(pixels[..., 2]), project(info["view"], place), 0.5)
            if camera:
                self.assertNear(project(info["view"], camera["lookAt"]), [80, 45], 0.01)
                focal = 45 / np.tan(np.radians(camera["fov"] / 2)) if "fov" in camera else 90 / camera["height"]
                self.assertNear(info["view"]["focal"], focal, 0.01)

    def test_handles_are_where_things_are_at_that_frame(self):
        handles = {tuple(each["item"]): each for each in self.edit().frame(WORLD, frame=30)[0]["handles"]}
        for item, key, expected in [
            (("emitters", "jet"), "position", [2, 0, 0]), (("emitters", "jet"), "direction", [0, 1, 0]),
            (("objects", "ball"), "position", [1, 1, 0]), (("lights", "lamp"), "position", [0, 4, 1]),
            (("lights", "sun"), "direction", [0, 1, 0]), (("gases", "air"), "box", [2, 3, 2]),
            (("cues", 0), "position", [3, 0, 0]), (("cues", 0), "direction", [1, 0, 0]),
        ]:
            self.assertNear(handles[item][key], expected, 1e-5)
        self.assertEqual((handles["lights", "lamp"]["moves"], handles["lights", "sun"]["turns"]), (["point"], ["sun"]))

    def test_hiding_is_like_deleting_but_keeps_the_fitted_camera(self):
        editor = self.edit()
        whole, hidden = self.picture(editor, DOTS)[1], self.picture(editor, DOTS, hidden=[["emitters", "left"]])[1]
        self.assertEqual((whole[:, :80, 0].max(), hidden[:, :80, 0].max()), (255, 0))
        self.assertTrue(np.array_equal(whole[:, 80:], hidden[:, 80:]))
        whole = self.picture(editor, WORLD, frame=30)[1]
        for item, option in [(["objects", "ball"], "objects.ball.visible=false"), (["lights", "lamp"], "lights.lamp.on=false"),
                             (["gases", "air"], "emitters.smoke.rate=0"), (["cues", 0], "cues.0.at=5")]:
            hidden = self.picture(editor, WORLD, frame=30, hidden=[item])[1]
            self.assertGreater(np.abs(hidden - whole).max(), 8, item)
            self.assertNear(hidden, self.rendered(WORLD, 30, (160, 90), "-D", option), 1)

    def test_an_error_has_its_place_and_a_changed_input_is_read_again(self):
        editor = self.edit()
        self.write("base.yaml", {**DOTS, "background": "red"})
        self.assertEqual(list(self.picture(editor, "extends: base.yaml")[1][0, 0]), [255, 0, 0, 255])
        status, problem = self.ask(editor, "emitters:\n  a: {lief: 1}\n")
        self.assertEqual((status, problem["file"], problem["line"], problem["column"]), (422, "scene.yaml", 2, 7))
        self.assertIn('did you mean "life"', problem["cause"])
        self.assertEqual(self.ask(editor, "", within="wide")[0], 400)
        self.write("base.yaml", {**DOTS, "background": "blue"})
        self.assertEqual(list(self.picture(editor, "extends: base.yaml")[1][0, 0]), [0, 0, 255, 255])

    def test_facts_agree_with_info(self):
        self.write("more.csv", 'time,shell,x\n4,Blue Peony,5\n5,Salute,6\n')
        facts = self.edit().frame(SHOW, describe=True, within=[32, 18])[0]["facts"]
        info = self.info(self.write("scene.yaml", SHOW))
        self.assertEqual([facts[key] for key in ("width", "height", "fps", "frames")],
                         [info[key] for key in ("width", "height", "fps", "frames")])
        self.assertEqual([(cue["cue"], cue["file"], cue["line"]) for cue in facts["cues"]],
                         [(0, "scene.yaml", 6)] * 2 + [(1, "more.csv", 2), (1, "more.csv", 3), (2, "scene.yaml", 8)] +
                         [(3, "scene.yaml", 6)] * 2)
        self.assertEqual(sorted((cue["at"], cue["breaksAt"], cue["position"]) for cue in facts["cues"]),
                         sorted((shell["lift"], shell["break"], shell["position"]) for shell in info["shells"]))
        self.assertNear(max(cue["end"] for cue in facts["cues"]), info["duration"], 0.1)
        strongest = [int(np.argmax(list(bytes.fromhex(cue["colors"][0][1:])))) for cue in facts["cues"]]
        self.assertEqual([strongest[i] for i in (0, 4, 2)], [0, 1, 2])
        self.assertEqual(self.info(self.write("base.yaml", facts["inherited"]))["params"], self.info("night")["params"])

    def test_sound_and_music_are_those_of_the_command_line(self):
        clicks = np.zeros(8 * RATE)
        for start in range(RATE // 4, len(clicks), RATE // 2):
            clicks[start:start + 400] = 0.5 * np.sin(np.arange(400) * 0.3)
        self.write_wav("song.wav", np.round(clicks / STEP))
        text = 'music: {file: song.wav, fade_out: 0}\nduration: 8\ncamera: {position: [0, 2, 90]}\ncues: [{at: 1, shell: Salute}]'
        editor, scene = self.edit(), {"path": self.write("scene.yaml", text), "text": text, "sets": []}
        whole = self.sound("scene.yaml")
        for frame in 120, 15:
            status, samples = editor.post("sound", **scene, frame=frame, frames=45)
            self.assertNear(np.frombuffer(samples, "<f4").reshape(-1, 2), whole[frame * 1600:(frame + 45) * 1600], 2 * STEP)
        music, heard = editor.call("music", **scene), self.info("scene.yaml")["music"]
        self.assertEqual((music["beats"], music["bpm"]), ([beat["time"] for beat in heard["beats"]], heard["bpm"]))
        self.assertNear(music["peaks"], np.abs(clicks).reshape(8 * music["rate"], -1).max(1), 0.002)

        self.write_wav("song.wav", np.round(np.roll(clicks, RATE // 8) / STEP))
        self.assertNear(editor.call("music", **scene)["beats"][2:9], np.array(music["beats"][2:9]) + 1 / 8, 0.02)
        self.assertEqual(editor.call("music", **{**scene, "sets": ["seed=2"]}), editor.call("music", **scene))

    def test_a_thumbnail_skips_the_stillness_and_follows_its_file(self):
        editor = self.edit()

        def strip(query):
            status, file = editor.request("GET", f"/api/thumbnail?{query}&token={editor.token}")
            self.assertEqual(status, 200, file)
            return np.frombuffer(self.decode(self.write("strip.jpg", file)), np.uint8).reshape(16, 90, 160, 4)[..., :3]

        for channel, color in enumerate(["#f00", "#0f0"]):
            self.write("late.yaml", {"duration": 16, "emitters": {
                "dot": one(bursts=[{"at": 6, "count": 1}], life=5, color=color, draw="disc")}})
            self.assertGreaterEqual(np.sum(strip("path=late.yaml")[:, 45, 80, channel] > 200), 12)
        self.assertGreater(strip("builtin=peony").max(), 128)
        self.assertEqual(editor.request("GET", f"/api/thumbnail?builtin=nothing&token={editor.token}")[0], 422)


class Workers(FrameCase):
    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return found

    def workers(self, editor):
        return [int(path.parent.name) for path in Path("/proc").glob("[0-9]*/stat")
                if self.state(path)[1:2] == [str(editor.process.pid)]]

    def state(self, path):
        try:
            return path.read_text().rpartition(")")[2].split()
        except OSError:
            return []

    def stall(self, editor, threads):
        """A request that the worker has begun and will never finish, as it waits to read from a pipe."""
        os.mkfifo(self.folder / "pipe.yaml")
        usual = {"path": "pipe.yaml", "lane": "view", "frame": 0, "within": [16, 9], "quality": "exact"}
        answer = threads.submit(editor.post, "frame", **usual)
        self.addCleanup(os.close, os.open(self.folder / "pipe.yaml", os.O_WRONLY))
        return answer

    def test_a_crash_fails_one_request_and_workers_end_with_the_server(self):
        editor = self.edit()
        with ThreadPoolExecutor() as threads:
            answer = self.stall(editor, threads)
            os.kill(*self.workers(editor), signal.SIGKILL)
            status, problem = answer.result()
        self.assertEqual(status, 500)
        self.assertIn("the renderer crashed", json.loads(problem)["message"])
        self.assertEqual(self.ask(editor, "{}")[0], 200)

        worker, = self.workers(editor)
        editor.process.kill()
        self.until(lambda: self.state(Path(f"/proc/{worker}/stat"))[:1] in ([], ["Z"]))

    def test_stale_requests_are_dropped_and_a_stuck_worker_is_replaced(self):
        editor = self.edit()
        with ThreadPoolExecutor(8) as threads:
            stuck = self.stall(editor, threads)
            self.assertEqual(self.ask(editor, "{}", lane="preview")[0], 200)
            self.assertFalse(stuck.done())
            self.assertEqual(self.ask(editor, "{}")[0], 200)
            self.assertEqual(stuck.result()[0], 409)

            # Stopped workers answer nothing, so of requests that come together only those that wait can end early.
            for worker in self.workers(editor):
                os.kill(worker, signal.SIGSTOP)
            statuses = [status for status, _ in threads.map(lambda frame: self.ask(editor, "{}", frame=frame), range(6))]
        self.assertEqual(set(statuses), {200, 409})


class Confinement(FrameCase):
    def test_a_scene_reads_only_its_folder_and_what_the_command_line_did(self):
        for name in "secret.png", "named.png", "set.png", "project/own.png":
            self.write(name, png_bytes(QUARTERS))
        self.write("secret.yaml", DOTS)
        self.write("secret.csv", "time,shell\n1,Peony\n")
        self.write("secret.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("secret.mtl", "newmtl a\nKd 1 0 0\n")
        self.write("secret.ttf", "no font")
        self.write("project/own.obj", "mtllib ../secret.mtl\nusemtl a\n" + self.read("secret.obj").decode())
        self.write_wav("secret.wav", np.zeros(RATE))
        (self.folder / "project/link.png").symlink_to("../secret.png")
        (self.folder / "project/up").symlink_to("..")
        self.write("project/scene.yaml", "size: 16x16\nduration: 0.1\nemitters: {a: {draw: {texture: ../named.png}}}")
        editor = self.edit("project/scene.yaml", "-D", f"background={self.folder}/set.png")

        for text in ["background: own.png", "background: ../named.png", "background: up/set.png",
                     "emitters: {a: {shape: {text: {text: A}}}}"]:
            self.assertEqual(self.ask(editor, text), (200, None), text)
        for text in ["background: ../secret.png", f"background: {self.folder}/secret.png", "background: link.png",
                     "emitters: {a: {draw: {texture: up/secret.png}}}", "extends: ../secret.yaml",
                     "cues: [{effect: ../secret.yaml}]", "cues: [{csv: ../secret.csv}]", "music: ../secret.wav",
                     "objects: {a: {model: ../secret.obj}}", "emitters: {a: {shape: {text: {text: A, font: ../secret.ttf}}}}"]:
            status, problem = self.ask(editor, text)
            self.assertEqual(status, 422, text)
            self.assertIn("reads only within", problem["cause"])
        self.assertEqual(self.ask(editor, "{}", background="../secret.png")[0], 422)
        self.assertEqual(self.ask(editor, "{}", path="../scene.yaml")[0], 403)
        facts = editor.frame("objects: {a: {model: own.obj}}", describe=True)[0]["facts"]
        self.assertIn("secret.mtl", " ".join(facts["warnings"]))

        self.write("project/leak.yaml", "background: ../secret.png\nduration: 0.1")
        for scene, outcome in ("scene.yaml", "done"), ("leak.yaml", "failed"):
            editor.call("start-export", path=scene, sets=[], output=f"{outcome}.gif", options={})
            while (state := editor.call("export-state"))["state"] == "running":
                time.sleep(0.02)
            self.assertEqual(state["state"], outcome, state)
        self.assertIn("reads only within", state["message"])
