// Where the two programs that the tests run are found, and the sample files that they are given.

import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

export const sample = (name: string) => path.join(WORKSPACE, "server/tests/data", name);

export function chromium(): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM || candidates.find((file) => existsSync(file));
  if (!found) throw new Error(`None of ${BROWSERS.join(", ")} is on PATH. Install one, or set CHROMIUM.`);
  return found;
}

export function galaxy(): string {
  const built = path.resolve(WORKSPACE, process.env.CARGO_TARGET_DIR || "target", "debug", "galaxy");
  const file = process.env.GALAXY_BIN || built;
  if (!existsSync(file)) throw new Error(`There is no ${file}. Run "cargo build", or set GALAXY_BIN.`);
  return file;
}
