//! Finds the site that goes inside the command, or builds it, and names its folder in `LOGPLEAT_SITE`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

const WASM: &str = "wasm32-unknown-unknown";
const NEEDS_TOOLS: &str = "To have the viewer inside, run `cargo install trunk` and `rustup target add wasm32-unknown-unknown`, and install again.";
const TRUNK_FAILED: &str = "Trunk could not build the viewer. To see why, run `trunk build --release` in a checkout.";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let (site, advice) = find_or_build(&out).map_or_else(|advice| (out.join("empty"), advice), |site| (site, ""));
    fs::create_dir_all(&site).expect("OUT_DIR is writable");
    println!("cargo::rustc-env=LOGPLEAT_SITE={}", site.display());
    println!("cargo::rustc-env=LOGPLEAT_SITE_ADVICE={advice}");
}

/// The error says what to do for a site.
fn find_or_build(out: &Path) -> Result<PathBuf, &'static str> {
    let is_checkout = Path::new("Trunk.toml").exists();
    // A debug build reads dist/ as it runs, so that a new site does not make it build again.
    if is_checkout && env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rerun-if-changed=Trunk.toml");
        return Err("Run ./run build.");
    }
    println!("cargo::rerun-if-changed=dist");
    if Path::new("dist/site.txt").exists() {
        return Ok(env::current_dir().expect("Cargo runs this in the package").join("dist"));
    }
    assert!(is_checkout, "The package lacks the site. Run ./run build before cargo package.");
    build(out).inspect_err(|advice| println!("cargo::warning={advice}"))
}

fn build(out: &Path) -> Result<PathBuf, &'static str> {
    let rustc = env::var_os("RUSTC").expect("Cargo sets RUSTC");
    let libraries = Command::new(rustc).args(["--print", "target-libdir", "--target", WASM]).output();
    let has_target = libraries.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_dir());
    if !has_target {
        return Err(NEEDS_TOOLS);
    }
    let (site, mut trunk) = (out.join("site"), Command::new("trunk"));
    trunk.args(["build", "--release", "--dist"]).arg(&site).stdout(std::io::stderr());
    // This build holds the lock on its own folder, and its flags are not for wasm.
    trunk.env("CARGO_TARGET_DIR", out.join("target")).env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("RUSTFLAGS");
    trunk.status().map_err(|_| NEEDS_TOOLS)?.success().then_some(site).ok_or(TRUNK_FAILED)
}
