/** What wasm-bindgen generates for the worker's crate. */
declare const wasm_bindgen: {
  (options: { module_or_path: string | ArrayBuffer }): Promise<unknown>;
  receive(message: unknown): void;
};
