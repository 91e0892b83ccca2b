// The licence notices that must travel with the third-party code we bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.mjs";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";

/** @param {string[]} path */
const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/**
 * A package's licence files. One that has none states its terms at the top of its sources.
 * @param {string} folder
 * @param {string[]} sources
 */
function licenceTexts(folder, sources) {
  const files = readdirSync(join(ROOT, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length > 0) return files.map((file) => read(folder, file));
  const headers = new Set(
    sources.flatMap((source) => /^\/\/ Copyright.*\n(?:\/\/.*\n)*/.exec(read(source)) ?? []),
  );
  const citesApache = [...headers].some((header) => header.includes("Apache License"));
  return [...headers, ...(citesApache ? [read("scripts/licences/Apache-2.0.txt")] : [])];
}

/** @param {string[]} inputs the files that went into a bundle */
export function thirdPartyNotices(inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(folder, "package.json"));
    const sources = inputs.filter((input) => input.startsWith(`${folder}/`));
    return [`${name} ${version}, under ${license}`, ...licenceTexts(folder, sources)].join("\n\n");
  });
  return ["The lazygrad package includes code from these packages.", ...notices].join(
    `\n${"-".repeat(80)}\n`,
  );
}
