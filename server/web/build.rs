//! Builds the pages' wasm and its glue, so that `cargo run` alone makes the whole site.

use std::{
    env,
    error::Error,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use flate2::{Compression, write::GzEncoder};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    for path in ["../../app/islands", "../../engine/src", "../../engine/games/galaxy-ii/src", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rerun-if-env-changed=GALAXY_SMALL_WASM");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    install_target()?;
    let module = build_module(&out)?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .out_name("app")
        .typescript(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&out)?;
    let effort = if is_quick() { Compression::fast() } else { Compression::best() };
    let mut packed = GzEncoder::new(Vec::new(), effort);
    packed.write_all(&fs::read(out.join("app_bg.wasm"))?)?;
    Ok(fs::write(out.join("app_bg.wasm.gz"), packed.finish()?)?)
}

fn install_target() -> Result<(), Box<dyn Error>> {
    let libraries = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    let is_installed = Path::new(String::from_utf8(libraries.stdout)?.trim()).exists();
    if is_installed
        || Command::new("rustup").args(["target", "add", TARGET]).status().is_ok_and(|status| status.success())
    {
        return Ok(());
    }
    Err(format!("Galaxy needs Rust's {TARGET} target, and `rustup target add {TARGET}` did not install it.").into())
}

fn build_module(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // Sharing the outer build's directory would wait for ever on its lock. This one serves every profile.
    let directory = out.ancestors().nth(4).unwrap_or(out).join("page");
    let profile = if is_quick() { "wasm-dev" } else { "wasm" };
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--locked", "-p", "galaxy-islands", "--lib", "--crate-type", "cdylib", "--features", "hydrate"])
        .args(["--profile", profile, "--target", TARGET, "--target-dir"])
        .arg(&directory)
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the wasm build failed; its errors are above".into());
    }
    Ok(directory.join(TARGET).join(profile).join("galaxy_islands.wasm"))
}

/// The tests ask for the module that is released, since they measure it.
fn is_quick() -> bool {
    env::var("PROFILE").is_ok_and(|profile| profile == "debug") && env::var_os("GALAXY_SMALL_WASM").is_none()
}
