//! `cargo xtask bench`: builds and runs `cl-bench`, then times a build of the bindings.

use anyhow::{Result, ensure};
use std::process::{Command, ExitCode};
use std::time::Instant;

pub fn run() -> Result<ExitCode> {
    cargo("build --release -p clinfo-gen -p cl-replay")?;
    cargo("run --release -p cl-bench")?;
    for profile in ["dev", "release"] {
        let target = format!("-p cl-info --profile {profile} --target-dir target/cold");
        cargo(&format!("build {target}"))?;
        cargo(&format!("clean {target}"))?;
        let start = Instant::now();
        cargo(&format!("build --jobs 2 {target}"))?;
        println!("A cold {profile} build of cl-info: {:.1} s", start.elapsed().as_secs_f64());
    }
    Ok(ExitCode::SUCCESS)
}

fn cargo(arguments: &str) -> Result<()> {
    let status = Command::new(env!("CARGO")).arg("--quiet").args(arguments.split(' ')).status()?;
    ensure!(status.success(), "cargo {arguments} failed");
    Ok(())
}
