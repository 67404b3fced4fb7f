// With END2END_DATABASE=postgres, one throwaway cluster serves the whole run, and each site has a database in it.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

import { postgresProgram } from "./programs";

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;
const START_ATTEMPTS = 5;
/** A developer's own PGHOST or PGOPTIONS must not reach the cluster or its clients. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PG")));

function isWanted(): boolean {
  const kind = process.env.END2END_DATABASE || "sqlite";
  if (kind !== "sqlite" && kind !== "postgres") throw new Error(`END2END_DATABASE is "${kind}". Set it to sqlite or postgres.`);
  return kind === "postgres";
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Playwright's global setup. It returns the teardown, and workers learn the cluster's address from the environment. */
export default async function startCluster(): Promise<(() => void) | undefined> {
  if (!isWanted()) return undefined;
  const folder = mkdtempSync(path.join(tmpdir(), "galaxy-end2end-postgres-"));
  const isRoot = process.getuid?.() === 0;
  const run = (name: string, ...flags: string[]) =>
    execFileSync(postgresProgram(name), ["-D", "pg", ...flags], { cwd: folder, env, stdio: "pipe", ...(isRoot && { uid: NOBODY, gid: NOBODY }) });

  try {
    if (isRoot) chownSync(folder, NOBODY, NOBODY);
    run("initdb", "-U", "galaxy", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync");
    for (let attempt = 1; ; attempt++) {
      const port = await freePort();
      try {
        run("pg_ctl", "start", "-w", "-l", "log", "-o", `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`);
        process.env.END2END_CLUSTER = `postgres://galaxy@127.0.0.1:${port}`;
        break;
      } catch (cause) {
        // Another program can take a free port before the server binds it.
        if (attempt < START_ATTEMPTS) continue;
        throw new Error(`PostgreSQL did not start:\n${readFileSync(path.join(folder, "log"), "utf8")}`, { cause });
      }
    }
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  }
  return () => {
    run("pg_ctl", "stop", "-m", "immediate");
    rmSync(folder, { recursive: true });
  };
}

export interface Database {
  url: string;
  drop: () => void;
}

/** An empty database, or nothing if the run is on SQLite. */
export function createDatabase(): Database | undefined {
  if (!isWanted()) return undefined;
  const cluster = process.env.END2END_CLUSTER;
  if (!cluster) throw new Error("The global setup has started no PostgreSQL cluster.");
  const name = `site_${randomUUID().replaceAll("-", "")}`;
  const run = (program: string, ...flags: string[]) => {
    execFileSync(postgresProgram(program), [`--maintenance-db=${cluster}/postgres`, ...flags, name], { env });
  };
  run("createdb");
  return {
    url: `${cluster}/${name}`,
    drop: () => {
      run("dropdb", "--force");
    },
  };
}
