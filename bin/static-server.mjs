// A static file server on the loopback interface.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".ico": "image/x-icon",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".md": "text/plain; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/**
 * The file that a request names. Throws if it lies outside the folder.
 * @param {string} root
 * @param {string} base
 * @param {string} requestUrl
 */
function fileFor(root, base, requestUrl) {
  const path = decodeURIComponent(requestUrl.replace(/\?.*/s, ""));
  const file = join(root, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
  if (!path.startsWith(base) || !file.startsWith(root + sep)) throw new Error("outside the served folder");
  return file;
}

/**
 * Serves a folder until `close` is called.
 * @param {string} folder
 * @param {object} [options]
 * @param {number} [options.port] any free one by default
 * @param {string} [options.base] the path it appears under, with a slash at each end
 * @param {Record<string, string>} [options.headers] added to every response
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve(folder, { port = 0, base = "/", headers = {} } = {}) {
  const root = resolve(folder);
  const server = createServer(async (request, response) => {
    try {
      const file = fileFor(root, base, request.url ?? "");
      const body = await readFile(file);
      const type = CONTENT_TYPES[extname(file)] ?? "application/octet-stream";
      const tag = `"${createHash("sha256").update(body).digest("base64url")}"`;
      const unchanged = request.headers["if-none-match"] === tag;
      response.writeHead(unchanged ? 304 : 200, {
        "Content-Type": type,
        "Cache-Control": "no-cache",
        ETag: tag,
        ...headers,
      });
      response.end(unchanged ? undefined : body);
    } catch {
      response.writeHead(404, { "Content-Type": "text/plain", ...headers }).end("Not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
