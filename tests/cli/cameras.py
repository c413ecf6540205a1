"""One camera move, and the files that other programs would save of it."""

import base64
import json
import struct
import zlib
from collections import namedtuple

import numpy as np

FPS, FIRST, TICKS = 24, 1001, 46186158000
Key = namedtuple("Key", "eye degrees fov")
MOVE = [Key(np.array([-1 + 0.4 * i, 1.5 + 0.05 * i, 6 - 0.1 * i]), np.array([-8 - i, -9 + 3.5 * i, 4 * i]), 40 - 2 * i) for i in range(6)]
POINTS = """Adobe After Effects 8.0 Keyframe Data

\tUnits Per Second\t25
\tSource Width\t100
\tSource Height\t100

Transform\tAnchor Point
\tFrame\tX pixels\tY pixels\tZ pixels\t
\t\t50\t40\t0\t

Transform\tPosition
\tFrame\tX pixels\tY pixels\tZ pixels\t
\t0\t10\t20\t0\t
\t50\t30\t60\t0\t

Transform\tRotation
\tFrame\tdegrees\t
\t0\t0\t
\t50\t90\t

Effects\tCorner Pin #1\tUpper Left #2
\tFrame\tX pixels\tY pixels\t
\t0\t1\t2\t
\t50\t5\t4\t

End of Keyframe Data
"""


def turn(degrees, order="zxy"):
    total = np.eye(3)
    for axis in map("xyz".index, order):
        one, (a, b), angle = np.eye(3), ((axis + 1) % 3, (axis + 2) % 3), np.radians(degrees[axis])
        one[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        total = one @ total
    return total


def focal(key, height):
    return height / 2 / np.tan(np.radians(key.fov / 2))


def project(key, point, size, order="zxy"):
    x, y, z = turn(key.degrees, order).T @ (point - key.eye)
    return np.divide(size, 2) + np.array([x, -y]) * focal(key, size[1]) / -z


def chan(move, lens=lambda key: [key.fov]):
    return "".join("\t".join(map(str, [FIRST + i, *key.eye, *key.degrees, *lens(key)])) + "\n" for i, key in enumerate(move))


def paste(properties, height=1080):
    blocks = [f"{name}\n\tFrame\t{unit}\t\n" + "".join("\t" + "\t".join(map(str, row)) + "\t\n" for row in rows)
              for name, unit, rows in properties]
    head = f"\tUnits Per Second\t{FPS}\n\tSource Width\t1920\n\tSource Height\t{height}\n"
    return "\n".join(["Adobe After Effects 8.0 Keyframe Data\n", head, *blocks, "End of Keyframe Data\n"])


def after_effects(move):
    flip = np.diag([1, -1, -1])

    def orientation(key):
        m = flip @ turn(key.degrees) @ flip
        return np.degrees([np.arctan2(-m[1, 2], m[2, 2]), np.arcsin(m[0, 2]), np.arctan2(-m[0, 1], m[0, 0])]) % 360

    def rows(values):
        return [[FIRST + i, *values(key)] for i, key in enumerate(move)]

    return paste([("Camera Options\tZoom", "pixels", rows(lambda key: [focal(key, 1080)])),
                  ("Transform\tPosition", "X pixels\tY pixels\tZ pixels", rows(lambda key: flip @ key.eye * 100)),
                  ("Transform\tOrientation", "X degrees", rows(orientation)),
                  ("Transform\tX Rotation", "degrees", [["", 0]])])


def gltf_of(nodes, channels):
    """A channel is its target, times, values and interpolation."""
    arrays = [np.array(each, "<f4").reshape(len(each), -1) for channel in channels for each in channel[1:3]]
    return json.dumps({
        "asset": {"version": "2.0"}, "nodes": nodes, "cameras": [{"type": "perspective", "perspective": {"yfov": np.radians(40)}}],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(each.tobytes()).decode()} for each in arrays],
        "bufferViews": [{"buffer": i, "byteLength": each.nbytes} for i, each in enumerate(arrays)],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": len(each),
                       "type": "SCALAR" if each.shape[1] == 1 else f"VEC{each.shape[1]}"} for i, each in enumerate(arrays)],
        "animations": [{"channels": [{"sampler": i, "target": each[0]} for i, each in enumerate(channels)],
                        "samplers": [{"input": 2 * i, "output": 2 * i + 1, "interpolation": each[3]} for i, each in enumerate(channels)]}]})


def gltf(move):
    def quaternion(m):
        w = np.sqrt(1 + np.trace(m)) / 2
        return [*(np.array([m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]]) / 4 / w), w]

    times = (1 + np.arange(len(move))) / FPS
    zoom = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}}
    return gltf_of([{"camera": 0, "name": "Still"}, {"camera": 0}, {"children": [1], "scale": [2, 2, 2]}],
                   [({"node": 1, "path": "translation"}, times, [key.eye / 2 for key in move], "LINEAR"),
                    ({"node": 1, "path": "rotation"}, times, [quaternion(turn(key.degrees)) for key in move], "STEP"),
                    (zoom, times, [np.radians(key.fov) for key in move], "LINEAR")])


def fbx_records(move):
    """As Maya has it: centimetres, and a post-rotation that makes the camera look along -z."""
    def properties(**values):
        return "Properties70", [], [("P", [name, "", "", "", *map(float, np.ravel(value))], []) for name, value in values.items()]

    objects = [("Model", [1, "Model::Shot", "Camera"], [properties(RotationActive=1, RotationOrder=4, PostRotation=[0, -90, 0])]),
               ("NodeAttribute", [2, "", "Camera"], [properties(FilmWidth=36 / 25.4, FilmHeight=24 / 25.4, FocalLength=1)])]
    links = [["OO", 1, 0], ["OO", 2, 1]]
    for node, (owner, name, plugs, values) in zip((10, 20, 30), [
            (1, "Lcl Translation", "XYZ", [key.eye * 100 for key in move]), (1, "Lcl Rotation", "XYZ", [key.degrees for key in move]),
            (2, "FocalLength", ["FocalLength"], [[focal(key, 36 * 9 / 16)] for key in move])]):
        objects.append(("AnimationCurveNode", [node, "", ""], []))
        links.append(["OP", node, owner, name])
        for part, plug in enumerate(plugs):
            objects.append(("AnimationCurve", [node + 1 + part, "", ""], [
                ("KeyTime", [(FIRST + np.arange(len(move))) * (TICKS // FPS)], []), ("KeyValueFloat", [np.array(values, "<f4")[:, part]], [])]))
            links.append(["OP", node + 1 + part, node, "d|" + plug])
    return [("GlobalSettings", [], [properties(UnitScaleFactor=1, TimeMode=11)]), ("Objects", [], objects),
            ("Connections", [], [("C", link, []) for link in links])]


def fbx_text(move):
    def write(name, values, children):
        if values and isinstance(values[0], np.ndarray):
            return f"{name}: *{len(values[0])} {{\na: {','.join(map(str, values[0]))}\n}}\n"
        inside = " {\n" + "".join(write(*child) for child in children) + "}" if children else ""
        return f"{name}: {', '.join(map(json.dumps, values))}{inside}\n"

    return "; FBX 7.4.0 project file\n" + "".join(write(*record) for record in fbx_records(move))


def fbx_binary(move):
    def pack(value):
        if isinstance(value, np.ndarray):
            packed = zlib.compress(value.tobytes())
            return (b"f" if value.dtype.kind == "f" else b"l") + struct.pack("<3I", len(value), 1, len(packed)) + packed
        if isinstance(value, str):
            return b"S" + struct.pack("<I", len(value)) + value.encode()
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)

    def write(records, at):
        done = b""
        for name, values, children in records:
            packed = b"".join(map(pack, values))
            start = at + len(done) + 25 + len(name) + len(packed)
            inside = write(children, start) if children else b""
            done += struct.pack("<3QB", start + len(inside), len(values), len(packed), len(name)) + name.encode() + packed + inside
        return done + bytes(25)

    return b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7500) + write(fbx_records(move), 27)


WRITERS = {"a.chan": chan, "a.txt": after_effects, "a.gltf": gltf, "text.fbx": fbx_text, "binary.fbx": fbx_binary}
