/** The bindings that wasm-bindgen generates for the worker's crate. */
declare const wasm_bindgen: {
  (options: { module_or_path: string | Promise<ArrayBuffer> | WebAssembly.Module }): Promise<unknown>;
  warmUp(): void;
  receive(message: unknown): void;
};

/** Set by the one-file viewer, which has no URL to load the wasm from. */
// eslint-disable-next-line no-var -- only a var is a member of globalThis
declare var engineWasm: Promise<ArrayBuffer> | undefined;
