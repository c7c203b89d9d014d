// The command, and the files that tests have it write.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const FIXTURE = fileURLToPath(new URL("../tune/version1.json", import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "bobbin-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @param {string} name */
export const scratchFile = (name) => join(folder, name);

/** @param {string} variable */
export function program(variable) {
  const path = process.env[variable];
  assert(path, `set ${variable} to that program's path`);
  return path;
}

/** @param {string[]} words */
export const bobbin = (...words) => execFileSync(program("BOBBIN"), words, { encoding: "utf8" });

/**
 * Has `bobbin view` write a page.
 * @param {string} name
 * @param {string[]} words
 */
export function pageUrl(name, ...words) {
  bobbin("view", ...words, "--no-open", "-o", scratchFile(name));
  return String(pathToFileURL(scratchFile(name)));
}
