// Bundles the TypeScript tests, which Node cannot read, and runs them.
import {spawnSync} from "node:child_process";
import {mkdtempSync, readdirSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {buildSync} from "esbuild";

const outdir = mkdtempSync(join(tmpdir(), "composer-tests-"));
const entryPoints = readdirSync("test").flatMap((name) => (name.endsWith(".test.ts") ? join("test", name) : []));
buildSync({entryPoints, outdir, bundle: true, platform: "node", sourcemap: "inline"});
const tests = readdirSync(outdir).map((name) => join(outdir, name));
process.exitCode =
  spawnSync(process.execPath, ["--enable-source-maps", "--test", ...tests], {stdio: "inherit"}).status ?? 1;
rmSync(outdir, {recursive: true});
