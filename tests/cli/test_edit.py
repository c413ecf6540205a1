"""The server of `sparkreel edit`: who gets in, and what becomes of files."""

import http.client
import json
import os
import shlex
import signal
import socket
import stat
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import yaml
from composer import Editor, EditorCase
from support import PATIENCE, PROGRAM, ROOT
from test_convert import EMBEDDED, FRAMES, TEXTURE, pex

SCENE = "size: 64x36\nduration: 0.5\nparams: {tint: red}\nemitters: {a: {rate: 100, color: $tint}}\n"
SHEET = "time;shell;note\r\n1;red peony;café\r\n"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE / 5
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class ServerCase(EditorCase):
    def problem(self, editor, status, route, **body):
        answer = editor.post(route, **body)
        self.assertEqual(answer[0], status, (route, body, answer))
        return json.loads(answer[1])["message"]

    def resave(self, editor, path, change):
        opened = editor.call("open", path=path)
        return editor.call("save", path=path, text=change(opened["text"]), stamp=opened["stamp"])


class Command(ServerCase):
    def test_the_session_is_what_the_command_line_names(self):
        self.write("a/b.yaml", SCENE)
        for arguments, folder, path, builtin in [((), "", None, None), (("fire",), "", None, "fire"),
                                                 (("a/b.yaml",), "a", "b.yaml", None),
                                                 (("a/new.yaml",), "a", "new.yaml", None)]:
            session = self.edit(*arguments, "-D", "seed=2", "-j", 1, "--cache", "none").call("session")
            del session["version"]
            self.assertEqual(session, {"folder": str(self.folder.resolve() / folder), "path": path, "builtin": builtin,
                                       "sets": ["seed=2"]})

    def test_bad_usage(self):
        self.write("a/b.yaml", SCENE)
        self.refused("edit", "fier", saying='did you mean "fire"')
        self.refused("edit", "a", saying="not a regular file")
        self.refused("edit", "none/b.yaml", saying="cannot work in the folder")
        port = self.edit("--port", 0).port
        self.refused("edit", "--no-open", "--port", port, saying=f"cannot listen on port {port}", status=3)

    def test_the_browser_gets_the_token_through_a_private_file(self):
        self.write("bin/xdg-open", '#!/bin/sh\necho "$*" >part && mv part opened\n')
        (self.folder / "bin/xdg-open").chmod(0o755)
        environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "DISPLAY": "none",
                       "XDG_RUNTIME_DIR": str(self.folder)}
        process = self.start("edit", "--port", 0, env=environment)
        address = process.stdout.readline().decode().strip()
        wait_for((self.folder / "opened").exists)
        redirect = Path(self.read("opened").decode().strip())
        self.assertNotIn(urlsplit(address).query[len("token="):], str(redirect))
        self.assertIn(f"url={address}", redirect.read_text())
        self.assertEqual(stat.S_IMODE(redirect.stat().st_mode), 0o600)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertFalse(redirect.exists())


class Guard(ServerCase):
    def test_every_request_needs_the_token_a_local_host_and_a_local_origin(self):
        editor = self.edit()
        token = editor.token
        self.assertRegex(editor.url, r"^http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}$")
        self.assertNotEqual(self.edit().token, token)
        near_miss = token[:-1] + ("1" if token[-1] == "0" else "0")
        for method, path in [("GET", "/"), ("GET", "/main.js"), ("GET", "/main.css"), ("POST", "/api/session")]:
            def status(query=f"?token={token}", **headers):
                answer = editor.request(method, path + query, "{}" if method == "POST" else None, **headers)
                self.assertFalse(answer[0] != 200 and token.encode() in answer[1])
                return answer[0]

            for query in ["", "?token", "?token=", f"?token={near_miss}", f"?token={token[:-1]}", f"?token={token}0"]:
                self.assertEqual(status(query), 403, query)
            for host in ["localhost", "localhost:9", "127.0.0.1:65535"]:
                self.assertEqual(status(Host=host, Origin=f"http://{host}"), 200, host)
            for host in ["", "site.test", "localhost.site.test", "127.0.0.1.site.test:80", "localhost:80@site.test"]:
                self.assertEqual((status(Host=host), status(Origin=f"http://{host}")), (403, 403), host)
            self.assertEqual(status(Origin="null"), 403)

    def test_it_listens_on_loopback_alone(self):
        editor = self.edit()
        own = {os.readlink(link) for link in Path(f"/proc/{editor.process.pid}/fd").iterdir()}
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
        listening = {row[1] for row in rows if f"socket:[{row[9]}]" in own}
        self.assertEqual(listening, {f"{socket.htonl(0x7F000001):08X}:{editor.port:04X}"})

    def test_the_page_may_load_nothing_from_elsewhere(self):
        editor = self.edit()
        connection = http.client.HTTPConnection("127.0.0.1", editor.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("GET", f"/?token={editor.token}")
        headers = connection.getresponse().headers
        policy = {name: set(sources) for name, *sources in map(str.split, headers["Content-Security-Policy"].split(";"))}
        self.assertEqual([policy[name] for name in ("default-src", "frame-ancestors", "script-src", "connect-src")],
                         [{"'none'"}, {"'none'"}, {"'self'"}, {"'self'"}])
        self.assertLessEqual(set().union(*policy.values()), {"'none'", "'self'", "'unsafe-inline'", "blob:", "data:"})
        self.assertEqual([headers[name] for name in ("Referrer-Policy", "X-Content-Type-Options", "Cache-Control")],
                         ["no-referrer", "nosniff", "no-store"])

    def test_malformed_and_oversized_requests(self):
        editor = self.edit()
        save = f"/api/save?token={editor.token}"
        for body in ["", "[]", "{", "{}", '{"path": 1, "text": "", "stamp": null}', "[" * 100_000,
                     '{"path": "a.yaml\\u0000b", "text": "", "stamp": null}']:
            self.assertEqual(editor.request("POST", save, body)[0], 400, body[:50])
        self.assertEqual(editor.request("GET", save)[0], 404)
        self.assertEqual(editor.request("POST", save, **{"Content-Length": str((32 << 20) + 1)})[0], 413)
        self.assertEqual(editor.request("POST", save, iter([b" " * (1 << 20)] * 33))[0], 413)
        self.assertIn("16 MiB", self.problem(editor, 422, "save", path="a.yaml", text="#" * (17 << 20), stamp=None))
        self.assertEqual(self.files(), [])

    def test_paths_stay_in_the_folder(self):
        self.write("in/scene.yaml", SCENE)
        self.write("inner/private.yaml", SCENE)
        self.write("inner/particles.png", TEXTURE)
        self.write("in/far.pex", pex('name="../inner/particles.png"'))
        for name, target in [("file.yaml", "../inner/private.yaml"), ("folder", "../inner"), ("new.yaml", "../made.yaml")]:
            (self.folder / "in" / name).symlink_to(target)
        before = self.files()
        editor = self.edit("in/scene.yaml")
        export = {"path": "scene.yaml", "sets": [], "output": "a.png", "options": {}}
        for path in ["../inner/private.yaml", str(self.folder / "inner/private.yaml"), "file.yaml", "folder/private.yaml",
                     "folder/new/a.yaml", "new.yaml", "../made/../in/a.yaml", "", "."]:
            for route in ["open", "stamp", "save", "keep-draft", "drop-draft"]:
                self.problem(editor, 403, route, path=path, text="", stamp=None)
            changes = [{"path": path}, {"output": path}]
            changes += [{"options": {"background": path}}, {"options": {"pass": f"depth={path}"}}] if path else []
            for change in changes:
                self.problem(editor, 403, "start-export", **{**export, **change})
        self.assertIn("only within", self.problem(editor, 422, "open", path="far.pex"))
        self.assertEqual([file["path"] for file in editor.call("library")["files"]], ["far.pex", "scene.yaml"])
        self.assertEqual(self.files(), before)
        self.assertFalse((self.folder / "made").exists())


class Files(ServerCase):
    def test_a_save_keeps_the_encoding(self):
        editor = self.edit()
        for encoding, mark in [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"),
                               ("cp1252", "")]:
            self.write("show.csv", (mark + SHEET).encode(encoding))
            opened = editor.call("open", path="show.csv")
            self.assertEqual((opened["text"], opened["format"]), (mark + SHEET, "csv"))
            saved = self.resave(editor, "show.csv", lambda text: text.replace("café", "5 €"))
            self.assertEqual(self.read("show.csv"), (mark + SHEET.replace("café", "5 €")).encode(encoding))
            self.assertEqual(editor.call("stamp", path="show.csv"), saved)
        self.assertIn("Windows-1252", self.problem(editor, 422, "save", path="show.csv", text="花火", **saved))
        self.assertEqual(editor.call("stamp", path="show.csv"), saved)

    def test_a_save_replaces_the_file_at_once_and_keeps_its_link_and_permissions(self):
        real = self.folder / self.write("real/a.yaml", SCENE)
        real.chmod(0o640)
        link = self.folder / "work/link.yaml"
        link.parent.mkdir()
        link.symlink_to("../real/a.yaml")
        with real.open() as reader:
            self.resave(self.edit("work/link.yaml"), "link.yaml", lambda text: text + "seed: 1\n")
            self.assertEqual(reader.read(), SCENE)
        self.assertEqual((real.read_text(), stat.S_IMODE(real.stat().st_mode)), (SCENE + "seed: 1\n", 0o640))
        self.assertTrue(link.is_symlink())
        self.assertEqual(self.files(), ["real/a.yaml", "work/link.yaml"])

    def test_a_changed_file_is_never_overwritten(self):
        editor = self.edit()
        self.assertEqual(editor.call("open", path="a.yaml"), {"path": "a.yaml", "text": "", "format": "yaml", "stamp": None})
        path = self.folder / self.write("a.yaml", "seed: 1")
        self.assertIn("there already", self.problem(editor, 409, "save", path="a.yaml", text="mine", stamp=None))
        old, times = editor.call("stamp", path="a.yaml"), path.stat()
        path.write_text("seed: 2")
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.assertIn("changed", self.problem(editor, 409, "save", path="a.yaml", text="mine", **old))
        self.assertEqual(path.read_text(), "seed: 2")
        path.write_text("seed: 1")
        self.assertEqual(editor.call("stamp", path="a.yaml"), old)
        path.unlink()
        self.assertIn("removed", self.problem(editor, 409, "save", path="a.yaml", text="mine", **old))
        self.assertEqual(self.files(), [])

    def test_what_is_no_text_does_not_open(self):
        self.write("a.png", TEXTURE)
        self.write("cut.pex", pex()[:100])
        os.mkfifo(self.folder / "pipe.yaml")
        editor = self.edit()
        for path in ["a.png", "cut.pex", "pipe.yaml"]:
            self.assertIn(path, self.problem(editor, 422, "open", path=path))

    def test_built_in_and_imported_effects_open_under_a_free_name(self):
        self.write("fire.yaml", SCENE)
        self.write("in/particles.png", TEXTURE)
        editor = self.edit()
        self.assertEqual(editor.call("open", builtin="fire"),
                         {"path": "fire-2.yaml", "text": self.text("new", "fire"), "format": "yaml", "stamp": None})
        for text, free in [(pex(), "in/-a.yaml"), (pex(EMBEDDED), "in/-a-2.yaml")]:
            opened = editor.call("open", path=self.write("in/-a.pex", text))
            self.assertEqual((opened["path"], opened["format"]), (free, "yaml"))
            editor.call("save", **opened)
            self.assertSameBytes(self.raw(free, *FRAMES), self.raw("in/-a.pex", *FRAMES))

    def test_drafts_survive_a_restart_until_they_are_saved_or_dropped(self):
        self.write("a/b/one.yaml", SCENE)
        first = Editor(self.folder / "a", self.folder / ".state")
        drafts = [{**first.call("open", path=path), "text": "é: [", "sets": ["seed=1"]} for path in ("b/one.yaml", "two.yaml")]
        for draft in drafts:
            first.call("keep-draft", **draft)
            if draft is drafts[0]:
                os.utime(next((self.folder / ".state/sparkreel/drafts").iterdir()), (0, 0))
        first.process.kill()
        first.close()
        self.assertEqual(stat.S_IMODE((self.folder / ".state/sparkreel/drafts").stat().st_mode), 0o700)
        self.write(".state/sparkreel/drafts/damaged.draft", f"{self.folder}/a/c.yaml\0{{")
        again = self.edit("a/two.yaml")
        self.assertEqual(again.call("drafts"), drafts[::-1])
        self.assertEqual(self.edit("a/b/one.yaml").call("drafts"), [{**drafts[0], "path": "one.yaml"}])
        again.call("save", **drafts[0])
        self.assertEqual(again.call("drafts"), drafts[1:])
        again.call("drop-draft", path="two.yaml")
        self.assertEqual(again.call("drafts"), [])


class Tables(ServerCase):
    def test_the_library(self):
        kinds = {"a.yaml": "scene", "b/<i>.PEX": "imported", "b/c/d.wav": "sound", "b/e.png": "image", "show.csv": "sheet",
                 "site.csv": "other"}
        for name in [*kinds, ".hidden/a.yaml", os.fsdecode(b"\xff.yaml")]:
            self.write(name, SHEET if name == "show.csv" else "name,x,y,z\n")
        library = self.edit().call("library")
        self.assertEqual({file["path"]: file["kind"] for file in library["files"]}, kinds)
        effects = {effect["name"]: effect for effect in library["effects"]}
        self.assertEqual(list(effects), [line.split()[0] for line in self.text("list").splitlines()])
        self.assertEqual([effects[name]["shell"] for name in ("peony", "mine", "fire", "night")], [True, True, False, False])
        self.assertEqual(effects["fire"]["description"], yaml.safe_load((ROOT / "scenes/fire.yaml").read_text())["description"])

    def test_the_keys_are_those_of_the_schema(self):
        keys = self.edit().call("keys")
        tables = [{row["name"]: row for row in table} for table in keys["tables"]]
        schema = json.loads(self.text("schema"))
        self.assertEqual(set(tables[0]), set(schema["properties"]))
        emitter = schema["definitions"]["scene.emitters"]["anyOf"][0]["additionalProperties"]["anyOf"][0]
        self.assertEqual(set(tables[tables[0]["emitters"]["keys"]]), set(emitter["properties"]))
        self.assertEqual([tables[0][name].get("merges") for name in ("emitters", "camera", "cues")], [True, True, None])
        self.assertEqual({row["refers"] for table in keys["tables"] for row in table if "refers" in row},
                         {"emitters", "objects", "gases"})
        self.assertEqual(keys["colors"]["teal"], "#008080")
        self.assertLessEqual({("sin", "function"), ("age", "input"), ("pi", "constant")},
                             {(name["name"], name["kind"]) for name in keys["names"]})


class Export(ServerCase):
    def setUp(self):
        super().setUp()
        self.write("in/scene.yaml", SCENE)
        self.editor = self.edit("in/scene.yaml", "-j", 1)

    def request(self, **changes):
        return {"path": "scene.yaml", "sets": [], "output": "a.mkv", "options": {}, **changes}

    def state(self, condition):
        return wait_for(lambda: condition(state := self.editor.call("export-state")) and state)

    def export(self, **changes):
        self.editor.call("start-export", **self.request(**changes))
        return self.state(lambda state: state["state"] != "running")

    def start_long(self):
        self.editor.call("start-export", **self.request(options={"duration": "100000"}))
        self.state(lambda state: state["done"] > 0)
        self.assertEqual(len(self.files()), 2)

    def test_it_has_the_bytes_of_the_command_that_it_shows(self):
        request = self.request(sets=["tint=rgb(0, 1, 0.5)"], output="out/it's $a.mp4", options={"fps": "24", "loop": True})
        self.assertFalse(self.editor.call("export-command", **request)["exists"])
        state = self.export(**request)
        self.assertEqual((state["state"], state["done"], state["frames"]), ("done", 12, 12), state)
        self.assertEqual(self.editor.call("export-command", **request), {"command": state["command"], "exists": True})
        self.assertEqual(shlex.split(state["command"]), ["sparkreel", "render", "scene.yaml", "-o", request["output"], "-D",
                                                         *request["sets"], "--fps", "24", "--loop"])
        output = self.folder / "in" / request["output"]
        exported = output.read_bytes()
        output.unlink()
        subprocess.run([PROGRAM, *shlex.split(state["command"])[1:], "-q"], cwd=self.folder / "in", check=True)
        self.assertSameBytes(exported, output.read_bytes())

    def test_options_come_from_the_table_and_failures_are_told(self):
        offered = self.editor.call("export-options")
        options = {option["name"]: option for option in offered["options"]}
        self.assertLessEqual({".mp4", ".png", ".wav"}, set(offered["extensions"]))
        self.assertEqual((options["alpha"]["offers"], options["loop"]["value"]), (["straight", "premultiplied"], None))
        for bad in [{"watch": True}, {"stats": "a.json"}, {"output": "b.png"}, {"loop": "1"}, {"fps": True}]:
            self.problem(self.editor, 400, "start-export", **self.request(options=bad))
        self.assertIn("fire", self.problem(self.editor, 422, "start-export", **self.request(path="fire")))
        for changes, words in [({"output": "-"}, "unknown output format"), ({"options": {"crf": "x"}}, "--crf takes")]:
            state = self.export(**changes)
            self.assertEqual(state["state"], "failed")
            self.assertIn(words, state["message"])

    def test_it_neither_reads_nor_writes_outside_the_folder(self):
        self.write("private.png", TEXTURE)
        (self.folder / "in/3.png").symlink_to("../private.png")
        (self.folder / "in/a-matte.mp4").symlink_to("../made.mp4")
        for changes in [{"sets": ["background=../private.png"]}, {"output": "%d.png"},
                        {"output": "a.mp4", "options": {"matte": True, "background": "transparent"}}]:
            state = self.export(**changes)
            self.assertEqual(state["state"], "failed")
            self.assertIn("only within", state["message"])
        self.assertEqual(self.read("private.png"), TEXTURE)
        self.assertFalse((self.folder / "made.mp4").exists())

    def test_cancelling_leaves_no_file(self):
        self.start_long()
        self.problem(self.editor, 409, "start-export", **self.request())
        self.assertEqual(self.editor.call("cancel-export")["state"], "cancelled")
        self.assertEqual(self.files(), ["in/scene.yaml"])
        self.assertEqual(self.export()["state"], "done")

    def test_it_ends_with_the_server(self):
        self.start_long()
        self.editor.process.terminate()
        self.editor.process.wait(PATIENCE)
        self.assertEqual(self.files(), ["in/scene.yaml"])
        self.editor = self.edit("in/scene.yaml", "-j", 1)
        self.start_long()
        self.editor.process.kill()
        wait_for(lambda: self.files() == ["in/scene.yaml"])
