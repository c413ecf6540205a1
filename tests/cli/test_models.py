"""Models, felt out by particles that stick to them or are born on them."""

import base64
import json
import os
import random
import struct

import numpy as np
from support import CORPUS, QUARTERS, Case, needs_corpus, one, png_bytes, to_linear

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def gltf(nodes, **more):
    """A unit square in z = 0, with uvs."""
    data = struct.pack("<20f6H", 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 2, 0, 2, 3)
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
            "materials": [{}],
            "buffers": [{"byteLength": 92,
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": size}
                            for at, size in [(0, 48), (48, 32), (80, 12)]],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                          {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
                          {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"}], **more}


def textured(uri):
    return gltf([{"mesh": 0}], materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                textures=[{"source": 0}], images=[{"uri": uri}])


class Models(Case):
    def holding(self, model, **emitter):
        return self.scene({"objects": {"thing": {"model": model}},
                           "emitters": {"p": one(**emitter, collide={"stick": True})}})

    def hits(self, model, low, high, axis=2, count=4000):
        """Where a shower through a box, along one axis, sticks."""
        start = [f"{a}..{b}" for a, b in zip(low, high)]
        start[axis], velocity = high[axis] + 1, [-(high[k] - low[k] + 2) * (k == axis) for k in range(3)]
        p = self.dump(self.holding(model, bursts=[{"count": count}], position=start, velocity=velocity), 1)
        return p.position[~p.velocity.any(axis=1)]

    def surface(self, model):
        return self.dump({"emitters": {"p": one(bursts=[{"count": 2000}], shape={"model": str(model)},
                                                color="source")}}, 0.1)

    def assertBounds(self, points, low, high, within):
        self.assertNear([points.min(axis=0), points.max(axis=0)], [low, high], within)

    def test_every_format_gives_the_same_triangle(self):
        files = {"a.obj": TRIANGLE, "WINDOWS.OBJ": "\ufeff" + TRIANGLE.replace("\n", "\r\n"),
                 "a.stl": "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
                          "endloop\nendfacet\nendsolid a\n",
                 "a.ply": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                          "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                          "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}
        for name, text in files.items():
            with self.subTest(name):
                hits = self.hits(self.write(name, text), [0, 0, 0], [1, 1, 0])
                self.assertNear(len(hits) / 4000, 0.5, 0.03)
                self.assertLess(hits.sum(axis=1).max(), 1.001)

    def test_node_transforms_compose_and_size_fits(self):
        self.write("a.gltf", gltf([{"translation": [5, 0, 1], "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "children": [1]},
                                   {"scale": [2, -1, 1], "mesh": 0}]))
        self.assertBounds(self.hits("a.gltf", [4, -1, 0], [7, 3, 2]), [5, 0, 1], [6, 2, 1], 0.03)
        self.assertBounds(self.hits({"file": "a.gltf", "size": 4}, [-2, -3, 0], [2, 3, 0]), [-1, -2, 0], [1, 2, 0], 0.03)

    def test_a_concave_face_keeps_its_notch(self):
        self.write("u.obj", "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n")
        hits = self.hits("u.obj", [0, 0, 0], [3, 3, 0])
        self.assertNear(len(hits) / 4000, 7 / 9, 0.03)
        self.assertFalse(((abs(hits[:, 0] - 1.5) < 0.499) & (hits[:, 1] > 1.001)).any())

    def test_textures_are_found_and_upright(self):
        image = png_bytes(QUARTERS)
        self.write("art/my map.png", image)
        self.write("art/a.mtl", "newmtl m\nmap_Kd C:\\Users\\me\\MY MAP.PNG\n")
        for name, content in {
                "art/a.obj": "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                             "usemtl m\nf 1/1 2/2 3/3 4/4\n",
                "beside.gltf": textured("art/my%20map.png"),
                "within.gltf": textured("data:image/png;base64," + base64.b64encode(image).decode())}.items():
            with self.subTest(name):
                p = self.surface(self.write(name, content))
                for x, y, color in [(0.25, 0.75, [1, 0, 0]), (0.75, 0.75, [0, 1, 0]), (0.25, 0.25, [0, 0, 1])]:
                    near = np.hypot(p.x - x, p.y - y) < 0.15
                    self.assertNear(np.column_stack([p.r, p.g, p.b])[near], color, 0.01)

    def test_a_missing_look_is_a_warning(self):
        os.mkfifo(self.folder / "pipe.mtl")
        self.write("bad.png", "not an image")
        for name, content, words in [("a.obj", "mtllib lost.mtl\n" + TRIANGLE, '"lost.mtl"'),
                                     ("b.obj", "mtllib pipe.mtl\n" + TRIANGLE, '"pipe.mtl"'),
                                     ("a.gltf", textured("lost.png"), '"lost.png"'),
                                     ("b.gltf", textured("bad.png"), "bad.png")]:
            with self.subTest(name):
                said = self.sparkreel("info", self.holding(self.write(name, content))).stderr
                self.assertIn("warning", said)
                self.assertIn(words, said)

    def test_a_birth_shape_and_a_model_particle_warn_too_and_once(self):
        model = self.write("a.obj", "mtllib lost.mtl\n" + TRIANGLE)
        for keys in {"shape": {"model": model}}, {"draw": {"as": {"model": model}}}:
            said = self.sparkreel("info", self.scene({"emitters": {"p": one(**keys), "q": one(**keys)}})).stderr
            self.assertEqual(said.count('"lost.mtl"'), 1)

    def test_a_broken_model_is_an_error(self):
        huge = gltf([{"mesh": 0}])
        huge["accessors"][0]["count"] = 2_000_000_000
        for name, content in {
                "empty.obj": "", "points.obj": "v 0 0 0\nv 1 1 1\nv 2 2 2\n", "index.obj": TRIANGLE + "f 1 2 99\n",
                "nan.obj": TRIANGLE.replace("v 1", "v nan"), "cut.gltf": json.dumps(gltf([{"mesh": 0}]))[:200],
                "cycle.gltf": gltf([{"children": [1]}, {"children": [0], "mesh": 0}]), "huge.gltf": huge,
                "lost.gltf": gltf([{"mesh": 0}], buffers=[{"byteLength": 92, "uri": "lost.bin"}]),
                "cut.glb": b"glTF\2\0\0\0\xff\xff\xff\x7f\xff\xff\xff\x7fJSON{", "a.off": "OFF\n99999999 9999999 0\n",
                "huge.ply": "ply\nformat ascii 1.0\nelement vertex 2000000000\nproperty float x\nend_header\n0\n"}.items():
            with self.subTest(name):
                self.refused("info", self.holding(self.write(name, content)), saying=["scene.yaml:1:", name])

    @needs_corpus
    def test_the_corpus_has_the_shapes_that_its_files_state(self):
        models = CORPUS / "models"
        cube = self.hits(str(models / "tinyobjloader/cube.obj"), [-1, -1, 0], [3, 3, 2])
        self.assertBounds(cube, [0, 0, 2], [2, 2, 2], 0.03)
        self.assertBounds(self.surface(models / "tinyobjloader/cornell_box.obj").position, [0, 0, 0],
                          [556, 548.8, 559.2], 3)
        box = self.surface(models / "khronos/BoxVertexColors.gltf")
        self.assertNear(np.ptp(box.position, axis=0), 1, 1e-3)
        uri = json.loads((models / "khronos/BoxVertexColors.gltf").read_text())["buffers"][0]["uri"]
        numbers = np.frombuffer(base64.b64decode(uri.split(",")[1]), "<f4", 240, 72)
        # Each face has its own corners, so a corner is told by its place and its normal together.
        corners, colors = (numbers[:72] + numbers[72:144]).reshape(24, 3), numbers[144:].reshape(24, 4)[:, :3]
        lifted = box.position + np.sign(box.position) * (abs(box.position) > 0.49999)
        particle, corner = np.nonzero(np.linalg.norm(lifted[:, None] - corners, axis=2) < 0.05)
        self.assertNear(to_linear(np.column_stack([box.r, box.g, box.b])[particle]), 0.8 * colors[corner], 0.12)
        self.assertNear(abs(self.surface(models / "khronos/OrientationTest.glb").position).max(axis=0), 5.2, 0.25)

        ring = models / "assimp/concave_polygon.obj"
        lines = [line.split() for line in ring.read_text().splitlines()]
        points = np.array([line[1:] for line in lines if line[:1] == ["v"]], float)
        _, y, z = points[[int(word.split("/")[0]) - 1 for line in lines if line[:1] == ["f"] for word in line[1:]]].T
        area = abs(np.dot(y, np.roll(z, 1)) - np.dot(z, np.roll(y, 1))) / 2
        hits = self.hits(str(ring), points.min(axis=0), points.max(axis=0), axis=0, count=10000)
        self.assertNear(len(hits) / 10000, area / np.ptp(y) / np.ptp(z), 0.015)

    @needs_corpus
    def test_damage_to_a_real_model_never_crashes(self):
        dice = random.Random(1)
        for name in ["khronos/OrientationTest.glb", "khronos/BoxVertexColors.gltf", "tinyobjloader/cornell_box.obj"] * 2:
            data = bytearray((CORPUS / "models" / name).read_bytes())
            digits = [at for at, byte in enumerate(data[:9000]) if chr(byte) in "0123456789"]
            for at in dice.sample(digits, 6):
                data[at] = dice.choice(b"0123456789")
            process = self.start("dump", self.holding(self.write(name, bytes(data)), speed=9), "--at", 1)
            said = process.communicate()[1]
            self.assertIn(process.returncode, (0, 2), said)
