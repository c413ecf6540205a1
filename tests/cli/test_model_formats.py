"""glTF and OBJ by their specifications: in the particles born on a model, and in its pixels."""

import json
import math
import struct

import numpy as np
from support import BLUE, GREEN, QUARTERS, RED, WHITE, Case, one, png_bytes, to_linear, to_srgb

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])
FAN = [0, 1, 2, 0, 2, 3]
SIZE = 64
# Of each pixel's middle, across the square from its top left.
U, V = np.meshgrid(*[(np.arange(SIZE) + 0.5) / SIZE] * 2)


class Gltf(dict):
    """Builds a document. It draws its first node, which holds its first mesh."""

    def __init__(self, **keys):
        super().__init__({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], **keys})
        self.data = b""

    def add(self, array, item):
        self.setdefault(array, []).append(item)
        return len(self[array]) - 1

    def view(self, data, **keys):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **keys}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, values, kind="f4", padding=0, **keys):
        values = np.asarray(values).astype("<" + kind).reshape(len(values), -1)
        rows = [row.tobytes() + b"\xff" * padding for row in values]
        view = self.view(b"".join(rows), **({"byteStride": len(rows[0])} if padding else {}))
        shape = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        return self.add("accessors", {"bufferView": view, "componentType": COMPONENTS[kind], "count": len(values),
                                      "type": shape, **keys})

    def texture(self, rgba=QUARTERS, **sampler):
        image = self.add("images", {"bufferView": self.view(png_bytes(rgba)), "mimeType": "image/png"})
        return self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})

    def square(self, material=None, corners=CORNERS, **attributes):
        attributes = {"POSITION": self.accessor(corners), "TEXCOORD_0": self.accessor(UVS), **attributes}
        primitive = {"attributes": attributes, "indices": self.accessor(FAN, "u1")}
        if material is not None:
            primitive["material"] = self.add("materials", material)
        self.setdefault("meshes", [{"primitives": []}])[0]["primitives"].append(primitive)
        return primitive

    def glb(self):
        text = json.dumps({**self, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def pbr(color=(1, 1, 1, 1), texture=None, **keys):
    base = {"baseColorFactor": list(color), **({"baseColorTexture": texture} if texture else {})}
    return {"pbrMetallicRoughness": base, **keys}


def wrapped(at, mode):
    return {REPEAT: at % 1, CLAMP: np.clip(at, 0, 1), MIRROR: 1 - abs(at % 2 - 1)}[mode]


def quarter_at(u, v, modes=(REPEAT, REPEAT)):
    """The colour of QUARTERS, and whether it is clear of the blur between two of them."""
    def colors(du, dv):
        column, row = (np.minimum(wrapped(at, mode) * 2, 1).astype(int) for at, mode in zip((u + du, v + dv), modes))
        return QUARTERS[row * 8, column * 8, :3]
    near = [colors(du, dv) for du in (-0.08, 0, 0.08) for dv in (-0.08, 0, 0.08)]
    return colors(0, 0), (np.ptp(near, axis=0) == 0).all(axis=-1)


class ModelCase(Case):
    def name_of(self, model):
        return self.write("a.glb", model.glb()) if isinstance(model, Gltf) else model

    def born(self, model, count=2000, **keys):
        return self.dump({"emitters": {"p": one(bursts=count, shape={"model": self.name_of(model)}, color="source",
                                                **keys)}}, 0.1)

    def picture(self, *options, light="white", **scene):
        """From -1 to 1 each way, with a light that shows each colour as it is."""
        return self.still({"camera": {"position": [0, 0, 500], "look_at": [0, 0, 0],
                                      "fov": math.degrees(2 * math.atan(1 / 500))},
                           "post": {"dither": False}, "lights": {"all": {"ambient": light}}, **scene}, *options,
                          size=(SIZE, SIZE))

    def drawn(self, model, *options, **scene):
        return self.picture(*options, objects={"m": {"model": self.name_of(model)}}, **scene)

    def as_particle(self, model, size=2, **scene):
        return self.picture(emitters={"p": one(size=size, draw={"as": {"model": self.name_of(model)}})}, **scene)

    def assertSpans(self, model, low, high):
        points = self.born(model).position
        self.assertNear([points.min(axis=0), points.max(axis=0)], [low, high], 0.03)

    def assertMapped(self, model, uv_at, modes=(REPEAT, REPEAT)):
        """`uv_at` gives the place in QUARTERS for a place on the square."""
        p = self.born(model)
        expected, clear = quarter_at(*uv_at((p.x + 1) / 2, (1 - p.y) / 2), modes)
        self.assertNear(np.column_stack([p.r, p.g, p.b])[clear], expected[clear] / 255, 0.01)
        expected, clear = quarter_at(*uv_at(U, V), modes)
        for picture in self.drawn(model), self.as_particle(model):
            self.assertNear(picture[1:-1, 1:-1, :3][clear[1:-1, 1:-1]], expected[1:-1, 1:-1][clear[1:-1, 1:-1]], 3)


class Geometry(ModelCase):
    def test_integer_attributes_of_every_type(self):
        for kind, most in {"i1": 127, "u1": 255, "i2": 32767, "u2": 65535}.items():
            for normalized in False, True:
                with self.subTest(kind=kind, normalized=normalized):
                    unit, low = (1 if normalized else most), (-1 if kind[0] == "i" else 0)
                    model = Gltf(extensionsRequired=["KHR_mesh_quantization"], nodes=[{"mesh": 0, "scale": [1 / unit] * 3}])
                    model.square(POSITION=model.accessor(np.maximum(CORNERS, low) * most, kind, int(kind[1]),
                                                         normalized=normalized),
                                 NORMAL=model.accessor([[0, 76, 102]] * 4, "i1", 1, normalized=True),
                                 COLOR_0=model.accessor([[0, 51, 255]] * 4, "u1", 1, normalized=True))
                    p = self.born(model)
                    self.assertNear([p.position.min(axis=0), p.position.max(axis=0)], [[low, low, 0], [1, 1, 0]], 0.03)
                    self.assertNear(np.column_stack([p.r, p.g, p.b]), to_srgb([0, 0.2, 1]), 1e-3)

    def test_a_sparse_accessor_changes_some_elements(self):
        model = Gltf()
        sparse = {"count": 2, "indices": {"bufferView": model.view(bytes([2, 3])), "componentType": 5121},
                  "values": {"bufferView": model.view(struct.pack("<6f", 1, 3, 0, -1, 3, 0))}}
        model.square(POSITION=model.accessor(CORNERS, sparse=sparse))
        self.assertSpans(model, [-1, -1, 0], [1, 3, 0])

    def test_strips_and_fans_face_forward_even_in_a_mirror(self):
        for mode, order in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])]:
            for scale in 1, -1:
                model = Gltf(nodes=[{"mesh": 0, "scale": [scale, 1, 1]}])
                model.square().update(mode=mode, indices=model.accessor(order, "u4"))
                self.assertNear(self.drawn(model)[1:-1, 1:-1], 255, 1)

    def test_morph_weights_are_the_nodes_or_else_the_meshs(self):
        model = Gltf()
        model.square()["targets"] = [{"POSITION": model.accessor([[4, 0, 0]] * 4)}, {"POSITION": model.accessor(CORNERS)}]
        self.assertSpans(model, [-1, -1, 0], [1, 1, 0])
        model["meshes"][0]["weights"] = [0.5, 0]
        self.assertSpans(model, [1, -1, 0], [3, 1, 0])
        model["nodes"][0]["weights"] = [0.25, -0.5]
        self.assertSpans(model, [0.5, -0.5, 0], [1.5, 0.5, 0])

    def test_a_skin_follows_its_joints_and_not_its_node(self):
        quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
        model = Gltf(nodes=[{"children": [1, 2], "translation": [0, 0, 3]}, {"mesh": 0, "skin": 0, "scale": [9, 9, 9]},
                            {"children": [3], "rotation": quarter_turn}, {"translation": [0, 4, 0]}])
        unbind = np.eye(4)
        unbind[3, 0] = 1  # stored by columns: a step along x
        model["skins"] = [{"joints": [2, 3], "inverseBindMatrices": model.accessor([np.eye(4), unbind])}]
        # The top corners follow each joint by half, one through each set.
        model.square(JOINTS_0=model.accessor([[0] * 4] * 4, "u1"), JOINTS_1=model.accessor([[0, 1, 0, 0]] * 4, "u2"),
                     WEIGHTS_0=model.accessor([[1, 0, 0, 0]] * 2 + [[0.5, 0, 0, 0]] * 2),
                     WEIGHTS_1=model.accessor([[0] * 4] * 2 + [[0, 32768, 0, 0]] * 2, "u2", normalized=True))
        p = self.born(model)
        # Before the turn, the bottom is at y = -1 and the top has moved by (0.5, 2).
        x, y = p.y, -p.x
        self.assertNear(p.z, 3, 1e-4)
        self.assertUniform(y, -1, 3)
        self.assertUniform(x - (y + 1) / 8, -1, 1)

    def test_instances_and_hidden_nodes(self):
        model = Gltf(scenes=[{}, {"nodes": [0, 1]}], scene=1)
        model.square()
        instances = {"TRANSLATION": model.accessor([[0, 0, 0], [0, 0, 2]]), "SCALE": model.accessor([[1, 1, 1], [2, 1, 1]])}
        model["nodes"] = [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": instances}}},
                          {"mesh": 0, "translation": [9, 9, 9], "extensions": {"KHR_node_visibility": {"visible": False}}}]
        self.assertSpans(model, [-2, -1, 0], [2, 1, 2])

    def test_faces_with_no_normals_are_flat(self):
        model = Gltf()
        model.square(corners=CORNERS + [[0, 0, 0], [0, 0, 0.2], [0, 0, 0], [0, 0, 0.2]])
        picture = self.drawn(model, lights={"sun": {"sun": [1, 0, 0.3], "intensity": 0.5}})[..., 0]
        left, right = picture[U + V < 0.9], picture[U + V > 1.1]
        self.assertGreater(abs(np.median(left) - np.median(right)), 20)
        self.assertNear([picture[28, 28], picture[36, 36]], [picture[4, 4], picture[-4, -4]], 1)

    def test_draco_is_unpacked_with_its_morph_targets(self):
        # Version 2.2 of its bitstream: a sequential mesh with plain indices and attributes.
        attributes = [(0, 9, CORNERS.astype("<f4")), (3, 4, (UVS * 65535).astype("<u2"))]
        packed = (b"DRACO" + bytes([2, 2, 1, 0, 0, 0, 2, 4, 1, *FAN[3:], *FAN[:3], 1, 2]) +
                  b"".join(bytes([role, kind, values.shape[1], 0, i]) for i, (role, kind, values) in enumerate(attributes)) +
                  bytes(2) + b"".join(values.tobytes() for _, _, values in attributes))
        model = Gltf(extensionsRequired=["KHR_draco_mesh_compression"])
        primitive = model.square(pbr(texture={"index": model.texture()}), TEXCOORD_0=model.accessor(UVS, "u2", normalized=True))
        for accessor in model["accessors"]:
            del accessor["bufferView"]
        primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": model.view(packed),
                                                                  "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}}
        said = self.start("info", self.scene({"objects": {"m": {"model": self.name_of(model)}}})).communicate()[1]
        if b"compression not supported" in said:
            self.skipTest("this assimp is built without Draco")
        self.assertMapped(model, lambda u, v: (u, v))
        primitive["targets"] = [{"POSITION": model.accessor([[0, 0, 0]] * 2 + [[0, 1, 0]] * 2)}]
        model["meshes"][0]["weights"] = [1]
        self.assertSpans(model, [-1, -1, 0], [1, 2, 0])

    def test_faults_are_named(self):
        for words, change in {
            "EXT_meshopt_compression and KHR_texture_basisu": lambda model: model.update(
                extensionsRequired=["EXT_meshopt_compression", "KHR_texture_transform", "KHR_texture_basisu"]),
            "meshes[7]": lambda model: model["nodes"][0].update(mesh=7),
            "in a circle": lambda model: model["nodes"][0].update(children=[0]),
            '"scale" is not 3 numbers': lambda model: model["nodes"][0].update(scale=[1, 2]),
            "vertex 3": lambda model: model["accessors"][0].update(count=3),
            '"TEXCOORD_0" has too few': lambda model: model["accessors"][1].update(count=3),
            "past the end of its buffer view": lambda model: model["accessors"][0].update(byteOffset=4),
            "bufferViews[0] reaches past": lambda model: model["bufferViews"][0].update(byteLength=4000),
            "limit of 4000000 triangles": lambda model: model["accessors"][2].update(count=13_000_000),
        }.items():
            with self.subTest(words):
                model = Gltf()
                model.square()
                change(model)
                self.refused("info", self.scene({"objects": {"m": {"model": self.name_of(model)}}}), saying=["a.glb", words])


class Maps(ModelCase):
    def test_a_texture_transform_scales_then_turns_then_moves(self):
        angle, model = 0.6, Gltf()
        transform = {"offset": [0.25, 0.5], "rotation": angle, "scale": [1.5, 0.75]}
        model.square(pbr(texture={"index": model.texture(), "extensions": {"KHR_texture_transform": transform}}))
        c, s = math.cos(angle), math.sin(angle)
        self.assertMapped(model, lambda u, v: (0.25 + 1.5 * u * c + 0.75 * v * s, 0.5 - 1.5 * u * s + 0.75 * v * c))

    def test_each_axis_wraps_in_its_own_way(self):
        for modes in (REPEAT, CLAMP), (CLAMP, MIRROR), (MIRROR, REPEAT):
            with self.subTest(modes):
                model = Gltf()
                model.square(pbr(texture={"index": model.texture(wrapS=modes[0], wrapT=modes[1])}),
                             TEXCOORD_0=model.accessor(UVS * 3 - 1))
                self.assertMapped(model, lambda u, v: (3 * u - 1, 3 * v - 1), modes)

    def test_a_map_names_its_uv_set(self):
        for choice in {"texCoord": 1}, {"extensions": {"KHR_texture_transform": {"texCoord": 1}}}:
            model = Gltf()
            model.square(pbr(texture={"index": model.texture(), **choice}),
                         TEXCOORD_1=model.accessor(UVS[:, ::-1] * 255, "u1", 2, normalized=True))
            self.assertMapped(model, lambda u, v: (v, u))

    def test_a_nearest_filter_keeps_texels_sharp(self):
        model = Gltf()
        model.square(pbr(texture={"index": model.texture(QUARTERS[::8, ::8], magFilter=9728)}))
        self.assertNear(self.drawn(model)[2:-2, 2:-2, :3], quarter_at(U, V)[0][2:-2, 2:-2], 3)

    def test_an_emissive_map_glows_in_the_dark_by_its_own_uvs(self):
        model = Gltf()
        model.square(pbr(texture={"index": model.texture()}, emissiveTexture={"index": 0, "texCoord": 1},
                         emissiveFactor=[0.1, 0.2, 0.05],
                         extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}}),
                     TEXCOORD_1=model.accessor(UVS[:, ::-1]))
        expected = to_srgb(np.array([RED, BLUE, GREEN, WHITE]) / 255 * [0.2, 0.4, 0.1]) * 255
        self.assertQuarters(self.drawn(model, light="black"), expected)
        self.assertQuarters(self.as_particle(model, light="black"), expected)

    def test_unlit_and_glossy_materials_show_their_colour(self):
        glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.2, 0.4, 0.1, 1]}}
        for light, material in [("black", pbr([0.2, 0.4, 0.1, 1], extensions={"KHR_materials_unlit": {}})),
                                ("white", {"extensions": glossy})]:
            model = Gltf()
            model.square(material)
            self.assertNear(self.drawn(model, light=light)[32, 32, :3], to_srgb([0.2, 0.4, 0.1]) * 255, 1)

    def test_a_dot_has_the_colour_of_the_maps(self):
        for light, key in ("white", "baseColorTexture"), ("black", "emissiveTexture"):
            model = Gltf()
            maps = {key: {"index": model.texture(QUARTERS[:1, :1])}}
            model.square({"pbrMetallicRoughness": maps} if light == "white" else {"emissiveFactor": [1, 1, 1], **maps})
            brightest = self.as_particle(model, size=0.06, light=light).max(axis=(0, 1))
            self.assertGreater(brightest[0], 80)
            self.assertNear(brightest[1:3], 0, 0)


class Alpha(ModelCase):
    RAMP = np.dstack([np.full((1, 256, 3), 255), np.arange(256)[None]])

    def ramp(self, factor, vertices, **material):
        """Its texture's alpha is u."""
        model = Gltf()
        model.square(pbr([0.5, 0.5, 0.5, factor], {"index": model.texture(self.RAMP, wrapS=CLAMP)}, **material),
                     COLOR_0=model.accessor([[1, 1, 1, vertices]] * 4))
        return model

    def test_each_mode_takes_the_product_of_factor_texture_and_vertices(self):
        for material, factor, vertices, shown in [
                ({}, 0.5, 0.5, lambda alpha: alpha * 0 + 1),
                ({"alphaMode": "MASK"}, 0.9, 0.8, lambda alpha: alpha >= 0.5),
                ({"alphaMode": "MASK", "alphaCutoff": 0.2}, 0.5, 1, lambda alpha: alpha >= 0.2),
                ({"alphaMode": "BLEND"}, 0.9, 0.8, lambda alpha: alpha),
                ({"alphaMode": "BLEND"}, 1, 1, lambda alpha: alpha)]:
            with self.subTest(material=material, factor=factor):
                model = self.ramp(factor, vertices, **material)
                for picture in self.drawn(model), self.as_particle(model):
                    wrong = abs(to_linear(picture[32, :, 0] / 255) - 0.5 * shown(U[0] * factor * vertices)) > 0.01
                    self.assertLessEqual(wrong[1:-1].sum(), "MASK" in material.values())

    def test_a_factor_alone_masks_and_blends(self):
        for mode, factor, shown in ("MASK", 0.4, 0), ("MASK", 0.5, 1), ("BLEND", 0.25, 0.25), ("BLEND", 0, 0):
            model = Gltf()
            model.square(pbr([0.5, 0, 0, factor], alphaMode=mode))
            pixel = self.drawn(model, "--background", "transparent")[32, 32]
            self.assertNear(pixel[3], 255 * shown, 1)
            self.assertNear(pixel[0] * bool(shown), to_srgb(0.5) * 255 * bool(shown), 2)

    def test_layers_blend_from_far_to_near_in_any_order(self):
        dice = np.random.default_rng(1)
        colors, depths = dice.uniform(0.1, 0.6, (7, 4)), [3, -2, 1, 1, 0, 2, -1]
        model = Gltf()
        for color, z in zip(colors, depths):
            model.square(pbr(color, alphaMode="BLEND"), CORNERS + [0, 0, z])
        model.square(pbr([0.3, 0.2, 0.1, 1]), CORNERS * [0.5, 1, 1] + [0.5, 0, 0.5])
        picture = to_linear(self.drawn(model)[32, :, :3] / 255)
        for x, light, nearer_than in (16, np.zeros(3), -9), (48, np.array([0.3, 0.2, 0.1]), 0.5):
            for i in np.argsort(depths, kind="stable"):
                if depths[i] > nearer_than:
                    light = light + (colors[i, :3] - light) * colors[i, 3]
            self.assertNear(picture[x], light, 0.006)

    def test_the_edge_of_glass_is_smooth_and_it_has_no_seam(self):
        model = Gltf()
        model.square(pbr([1, 1, 1, 0.4], alphaMode="BLEND"), CORNERS * (20.25 / 32))
        row = to_linear(self.drawn(model)[20, :, 0] / 255)
        self.assertNear(row, 0.4 * np.clip(20.75 - abs(np.arange(SIZE) - 31.5), 0, 1), 0.01)

    def test_particles_show_through_thin_glass_alone(self):
        spark = {"p": one(position=[0, 0, -1], size=0.5, color="lime", draw={"as": "square", "blend": "alpha"})}
        for alpha, green in (0.2, 255), (0.9, 0):
            model = Gltf()
            model.square(pbr([1, 0, 0, alpha], alphaMode="BLEND"))
            self.assertNear(self.drawn(model, emitters=spark)[32, 32, 1], green, 30)

    def test_a_cut_follows_the_transform_and_the_wrap(self):
        model = Gltf()
        info = {"index": model.texture(self.RAMP, wrapS=MIRROR), "extensions": {"KHR_texture_transform": {"scale": [2, 1]}}}
        model.square(pbr(texture=info, alphaMode="MASK"))
        self.assertNear(self.drawn(model)[32, :, 0], 255 * (abs(U[0] - 0.5) < 0.25), 1)


class Obj(ModelCase):
    def obj(self, material, library="a.mtl"):
        self.write("my map.png", png_bytes(QUARTERS))
        self.write("a.mtl", "newmtl other\nKd 0 0 0\n\nnewmtl the skin\n" + material)
        return self.write("a.obj", f"mtllib {library}\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS) +
                          "".join(f"vt {u} {1 - v}\n" for u, v in UVS) + "usemtl the skin\nf 1/1 2/2 3/3 4/4\n")

    def test_a_maps_options_place_it(self):
        for options, (su, sv), (ou, ov), mode in [
                ("-s 2 1.5 1 -o 0.25 0.125 0", (2, 1.5), (0.25, 0.125), REPEAT),
                ("-blendu on -o -0.5 -s 2 -mm 0 1", (2, 1), (-0.5, 0), REPEAT),
                ("-clamp on -s 3 3 -o -1 -1", (3, 3), (-1, -1), CLAMP)]:
            with self.subTest(options):
                self.assertMapped(self.obj(f"map_Kd {options} my map.png\n"),
                                  lambda u, v: (u * su + ou, 1 - ((1 - v) * sv + ov)), (mode, mode))

    def test_dissolve(self):
        self.write("grey.png", b"P5 2 1 255\n" + bytes([51, 51]))
        self.write("veil.png", png_bytes([[[0, 0, 0, 102]]]))
        for lines, alpha in {"d 0.25": 0.25, "Tr 0.25": 0.75, "d 0.25\nTr 0.25": 0.25, "Tr 1": 1, "map_d grey.png": 0.2,
                             "d 0.5\nmap_d veil.png": 0.2, "map_d -imfchan b my map.png": 0}.items():
            with self.subTest(lines):
                picture = self.drawn(self.obj(f"Kd 1 0 0\n{lines}\n"), "--background", "transparent")
                self.assertNear(picture[16, 16, 3], 255 * alpha, 1)

    def test_an_emissive_map(self):
        for lines, level in {"": 1, "Ke 0.4 0.4 0.4\n": 0.4}.items():
            self.assertQuarters(self.drawn(self.obj(lines + "map_Ke my map.png\n"), light="black"),
                                np.array([RED, GREEN, BLUE, WHITE]) * level)

    def test_libraries_as_they_are_saved(self):
        self.write("first.mtl", "newmtl unused\nKd 1 0 1")
        model = self.obj("\tKd 1 1 1\n\tMAP_KD  my map.png  \n", "first.mtl a.mtl")
        text = self.read("a.mtl").decode()
        for saved in text, "\ufeff" + text.replace("\n", "\r\n"), ("# Matériau\n" + text).encode("latin-1"):
            self.write("a.mtl", saved)
            self.assertQuarters(self.drawn(model), [RED, GREEN, BLUE, WHITE])
