// Where the programs that the tests run are found, and the sample files that they are given.

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
/** Debian keeps the server's programs off the PATH, in a folder for each version. */
const DEBIAN_POSTGRES = "/usr/lib/postgresql";

const onPath = () => (process.env.PATH ?? "").split(path.delimiter);

export const sample = (name: string) => path.join(WORKSPACE, "server/tests/data", name);

export function chromium(): string {
  const candidates = BROWSERS.flatMap((name) => onPath().map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM || candidates.find((file) => existsSync(file));
  if (!found) throw new Error(`None of ${BROWSERS.join(", ")} is on PATH. Install one, or set CHROMIUM.`);
  return found;
}

export function postgresProgram(name: string): string {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = [...versions.map((version) => path.join(DEBIAN_POSTGRES, version, "bin")), ...onPath()];
  const found = folders.find((folder) => existsSync(path.join(folder, "initdb")));
  if (!found) throw new Error("PostgreSQL's initdb was not found. scripts/test installs it.");
  return path.join(found, name);
}

export function galaxy(): string {
  const built = path.resolve(WORKSPACE, process.env.CARGO_TARGET_DIR || "target", "debug", "galaxy");
  const file = process.env.GALAXY_BIN || built;
  if (!existsSync(file)) throw new Error(`There is no ${file}. Run "cargo build", or set GALAXY_BIN.`);
  return file;
}
