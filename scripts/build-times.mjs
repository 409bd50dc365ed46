#!/usr/bin/env node
// Times debug builds in a new crate outside the checkout that depends on it as a user's would: the first build of the
// README's program, then rebuilds after an edit to scripts of several lengths.
//
//   node scripts/build-times.mjs
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const crate = mkdtempSync(join(tmpdir(), "jsloop-build-"));
const cargo = (command) => execFileSync("cargo", [command, "--quiet"], { cwd: crate, stdio: "inherit" });

function secondsToBuild() {
  const start = performance.now();
  cargo("build");
  return ((performance.now() - start) / 1000).toFixed(1);
}

// Ten lines of the usual kinds.
const passage = (n) => `async function load${n}(id) {
  const reply = await new Promise((resolve) => setTimeout(() => resolve({ id, items: [1, 2, ${n}] }), ${n % 7}));
  try {
    for (const item of reply.items) if (item % 2) console.log(\`item \${item} of \${reply.id}\`);
  } finally {
    queueMicrotask(() => console.log("loaded", id));
  }
  return reply.items.map((item) => item * 2);
}
load${n}(${n}).then((items) => console.log(items.length), (error) => console.error(error));
`;

function timeFirstBuild(kind, place) {
  const dependency = `jsloop = { ${kind} = ${JSON.stringify(place)} }`;
  writeFileSync(
    join(crate, "Cargo.toml"),
    `[package]\nname = "timed"\nedition = "2024"\n[dependencies]\n${dependency}\n`,
  );
  cargo("fetch");
  cargo("clean");
  console.log(`| first, by ${kind} | ${secondsToBuild()} |`);
}

try {
  mkdirSync(join(crate, "src"));
  copyFileSync(join(root, "examples/hello.rs"), join(crate, "src/main.rs"));
  console.log("| build | seconds |\n| --- | --: |");
  // Git gives the last commit. Cargo compiles a path incrementally, which is slower the first time.
  timeFirstBuild("git", pathToFileURL(root).href);
  timeFirstBuild("path", join(root, "executor"));
  writeFileSync(
    join(crate, "src/main.rs"),
    `fn main() { jsloop::EventLoop::node().run(jsloop::include_js!("main.js")); }\n`,
  );
  for (const lines of [50, 200, 2000]) {
    const script = Array.from({ length: lines / 10 }, (_, n) => passage(n)).join("");
    writeFileSync(join(crate, "main.js"), script);
    cargo("build");
    // A new first line moves every position in the script.
    writeFileSync(join(crate, "main.js"), `console.log("edited");\n${script}`);
    console.log(`| after editing ${lines} lines | ${secondsToBuild()} |`);
  }
} finally {
  rmSync(crate, { recursive: true });
}
