#!/usr/bin/env node
// Times whole processes side by side, checks that they print the same, and writes Markdown tables.
//
//   node scripts/bench.mjs [--runs N] [NAME...]
//
// A NAME is a folder or a program of bench/programs/, `rust` or one of its workloads, or `growth`; the default is all.
// The Node that runs this script is the Node that is timed. It also needs `bun`, `deno` and GNU `time` on PATH and, for
// the DOM program, Chromium (on PATH or in $CHROMIUM) and `npm ci`.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals: wanted } = parseArgs({
  options: { runs: { type: "string", default: "5" } },
  allowPositionals: true,
});
const bench = fileURLToPath(new URL("../bench/", import.meta.url));
const built = (name) => join(bench, "target/release", name);
const isWanted = (...names) => wanted.length === 0 || names.some((name) => wanted.includes(name));
const scratch = mkdtempSync(join(tmpdir(), "jsloop-bench-"));

const digest = (text) => createHash("sha256").update(text).digest("hex");
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);

// Runs a command under a meter, which writes its reading as the last line of standard error.
function runMetered([meter, ...options], command) {
  const output = join(scratch, "stdout");
  const file = openSync(output, "w");
  const env = { ...process.env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" };
  const run = spawnSync(meter, [...options, ...command], { stdio: ["ignore", file, "pipe"], env, encoding: "utf8" });
  closeSync(file);
  if (run.status !== 0) throw new Error(`${command.join(" ")}: ${run.error ?? run.stderr}`);
  return { reading: Number(run.stderr.trim().split("\n").at(-1)), printed: digest(readFileSync(output)) };
}

// The run that measures memory is also the warm-up.
const processRunner = (...command) => ({
  warmUp: () => runMetered(["time", "-f", "%M"], command).reading / 1024,
  run() {
    const { reading, printed } = runMetered([built("stopwatch")], command);
    return { ms: reading, printed };
  },
});

// Only the script is timed, not Chromium's start.
function chromiumRunner(source) {
  async function run() {
    const { chromium } = await import("playwright-core");
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage();
    const { ms, text } = await page.evaluate((code) => {
      let text = "";
      const start = performance.now();
      new Function("console", code)({ log: (...parts) => (text += `${parts.join(" ")}\n`) });
      return { ms: performance.now() - start, text };
    }, source);
    await browser.close();
    return { ms, printed: digest(text) };
  }
  return { warmUp: () => undefined, run };
}

function runnersFor(path) {
  const name = basename(path, ".js");
  const jsloop = name === "hello" ? processRunner(built(name)) : processRunner(built("programs"), name);
  const source = readFileSync(path, "utf8");
  if (source.startsWith("// hosts: browser")) return { jsloop, Chromium: chromiumRunner(source) };
  return {
    jsloop,
    Node: processRunner(process.execPath, path),
    Bun: processRunner("bun", path),
    Deno: processRunner("deno", "run", "--quiet", "--allow-all", "--unstable-detect-cjs", path),
  };
}

// The runners take turns, so that a drift in the machine's speed hits all alike.
async function measure(name, runners) {
  const results = Object.entries(runners).map(([engine, runner]) => ({
    engine,
    runner,
    mb: runner.warmUp(),
    runs: [],
  }));
  for (let turn = 0; turn < Number(values.runs); turn++) {
    for (const result of results) result.runs.push(await result.runner.run());
  }
  const [ours, ...others] = results.map(({ engine, mb, runs }) => ({
    engine,
    mb,
    ms: median(runs.map((run) => run.ms)),
    printed: runs[0].printed,
  }));
  // The first of the others is the reference: Bun and Deno format objects in their own ways.
  if (ours.printed !== others[0].printed) throw new Error(`${name} prints differently from ${others[0].engine}`);
  return { name, ours, others, fastest: others.reduce((best, other) => (other.ms < best.ms ? other : best)) };
}

async function printTable(title, work) {
  const rows = [];
  for (const [name, runners] of work) if (isWanted(title, name)) rows.push(await measure(name, runners));
  if (rows.length === 0) return;
  const engines = [...new Set(rows.flatMap((row) => row.others.map((other) => other.engine)))];
  const time = (result) => result?.ms.toFixed(result.ms < 100 ? 1 : 0) ?? "";
  const speed = (row) => row.fastest.ms / row.ours.ms;
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const header = [title, "jsloop (ms)", ...engines, "speed-up", "jsloop (MB)", "fastest other (MB)"];
  line(header);
  line(header.map((_, column) => (column ? "--:" : "---")));
  for (const row of rows) {
    const times = engines.map((engine) => time(row.others.find((other) => other.engine === engine)));
    const memory = [row.ours, row.fastest].map(({ mb }) => mb?.toFixed(mb < 10 ? 1 : 0) ?? "");
    line([row.name, time(row.ours), ...times, `${speed(row).toFixed(2)}x`, ...memory]);
  }
  console.log(`\nGeometric mean: ${geometricMean(rows.map(speed)).toFixed(2)}x.\n`);
}

function printGrowth() {
  const sizes = ["200000", "2000000"];
  console.log("| growth | 1x (ms) | 10x (ms) | 1x (MB) | 10x (MB) |\n| --- | --: | --: | --: | --: |");
  for (const name of [...execFileSync(built("growth"), { encoding: "utf8" }).trim().split("\n"), "loops"]) {
    const runners = sizes.map((size) => processRunner(built("growth"), name, size));
    const memory = runners.map((runner) => runner.warmUp());
    const figures = [...runners.map((runner) => runner.run().ms), ...memory];
    console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(0)).join(" | ")} |`);
  }
}

try {
  execFileSync("cargo", ["build", "--release", "--quiet"], { cwd: bench, stdio: "inherit" });
  for (const group of readdirSync(join(bench, "programs"))) {
    const paths = readdirSync(join(bench, "programs", group)).map((file) => join(bench, "programs", group, file));
    await printTable(
      group,
      paths.map((path) => [basename(path, ".js"), runnersFor(path)]),
    );
  }
  const rustRunners = (name) => ({
    jsloop: processRunner(built("rust-jsloop"), name),
    tokio: processRunner(built("rust-tokio"), name),
  });
  await printTable(
    "rust",
    ["spawn", "yield", "channel", "sleep", "distinct-sleeps"].map((name) => [name, rustRunners(name)]),
  );
  if (isWanted("growth")) printGrowth();
} finally {
  rmSync(scratch, { recursive: true });
}
