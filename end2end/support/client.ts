// Builds client/turn.ts against types generated from a site's OpenAPI document, and runs it.

import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { expect } from "@playwright/test";

const END2END = fileURLToPath(new URL("..", import.meta.url));

type PlayTurn = (origin: string, token: string, orders: string, illegal: string) => Promise<Record<string, Record<string, unknown>>>;

export async function generateClient(origin: string, folder: string): Promise<PlayTurn> {
  // These take seconds to load, which every other test is spared.
  const { default: ts } = await import("typescript");
  const { default: generate, astToString } = await import("openapi-typescript");

  const file = (name: string) => path.join(folder, name);
  mkdirSync(folder, { recursive: true });
  symlinkSync(path.join(END2END, "node_modules"), file("node_modules"));
  writeFileSync(file("package.json"), JSON.stringify({ type: "module" }));
  writeFileSync(file("galaxy.d.ts"), astToString(await generate(new URL("/api/v1/openapi.json", origin))));
  copyFileSync(path.join(END2END, "client/turn.ts"), file("turn.ts"));

  const options = { strict: true, target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.NodeNext, types: [], skipDefaultLibCheck: true };
  const program = ts.createProgram([file("turn.ts")], options);
  const faults = ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  expect(faults, "where the client and the OpenAPI document disagree").toEqual([]);
  program.emit();
  return ((await import(pathToFileURL(file("turn.js")).href)) as { playTurn: PlayTurn }).playTurn;
}
