/** The bindings that wasm-bindgen generates for the worker's crate. */
declare const wasm_bindgen: {
  (options: { module_or_path: string | Promise<ArrayBuffer> | WebAssembly.Module }): Promise<WebAssembly.Exports>;
  warmUp(): void;
  receive(message: unknown): void;
};

/** The bindings of the detector's crate. */
interface Detector {
  guess(text: Uint8Array): string;
}

/* eslint-disable no-var -- only a var is a member of globalThis */
/** Set by the one-file viewer, which has no URL to load the wasm from. */
declare var engineWasm: Promise<ArrayBuffer> | undefined;
/** Set by the detector's script. */
declare var loadDetector: () => Detector;
/** Called by the worker's crate. */
declare var guessEncoding: (text: Uint8Array) => string;
declare var zoneOffset: (timeZone: string, time: number) => number;
