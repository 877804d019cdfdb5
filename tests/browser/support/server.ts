import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const SUB_PATH = "/tools/logs/";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "manifest-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
].join("; ");

export const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Server {
  origin: string;
  close(): void;
}

export async function listen(listener: RequestListener): Promise<Server> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export interface Host {
  /** The folder to serve; it may be changed while the server runs. */
  folder: string;
  /** Whether to send the strict Content Security Policy, which also forbids fetching logs from elsewhere. */
  strict: boolean;
  /** Where to serve it, if not under the sub-path. */
  path?: string;
}

export const DIST = join(ROOT, "dist");

/** Serves the site under a sub-path. */
export function serveSite(host: Host): Promise<Server> {
  return listen(async (request, response) => {
    const path = new URL(request.url ?? "", "http://site").pathname.replace(/\/$/, "/index.html");
    const base = host.path ?? SUB_PATH;
    const file = join(host.folder, path.slice(base.length));
    const body = path.startsWith(base) ? await readFile(file).catch(() => undefined) : undefined;
    const policy = host.strict ? { "content-security-policy": POLICY } : {};
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain", ...policy });
    response.end(body);
  });
}
