# The toolchain that ./run installs when the machine's own Rust has no wasm target.
name: logpleat
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - trunk=0.21
  - binaryen=121
