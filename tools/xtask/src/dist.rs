//! `cargo xtask dist`: archives for people who have no Rust. It runs on Linux.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGETS: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-gnu"];

/// Each shell, and the name under which it looks for the file.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "clinfo-gen.bash"),
    ("zsh", "_clinfo-gen"),
    ("fish", "clinfo-gen.fish"),
    ("elvish", "clinfo-gen.elv"),
    ("powershell", "_clinfo-gen.ps1"),
];

#[derive(clap::Args)]
pub struct Options {
    /// Build only this target's archive; may be repeated
    #[arg(long = "target", value_name = "TARGET", value_parser = TARGETS, default_values = TARGETS)]
    targets: Vec<String>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let dist = repository.join("target/dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    // The man page and the completions come from a program that runs here.
    let host = format!("{}-unknown-linux-gnu", env::consts::ARCH);
    let program = build(&repository, &host)?.join("clinfo-gen");

    let mut archives = Vec::new();
    for target in &options.targets {
        let is_windows = target.contains("windows");
        let name = format!("clinfo-gen-{}-{target}", env!("CARGO_PKG_VERSION"));
        let folder = dist.join(&name);
        write_documents(&repository, &program, &folder)?;

        let built = build(&repository, target)?;
        let binaries = if is_windows {
            ["clinfo-gen.exe", "cl_replay.dll"]
        } else {
            ["clinfo-gen", "libcl_replay.so"]
        };
        for binary in binaries {
            fs::copy(built.join(binary), folder.join(binary))?;
        }

        let (archive, tool, flags) = if is_windows {
            (format!("{name}.zip"), "zip", &["-r"][..])
        } else {
            (format!("{name}.tar.gz"), "tar", &["--owner=0", "--group=0", "-czf"][..])
        };
        output(Command::new(tool).current_dir(&dist).args(flags).args([&archive, &name]))?;
        fs::remove_dir_all(&folder)?;
        println!("{}", dist.join(&archive).display());
        archives.push(archive);
    }
    let checksums = output(Command::new("sha256sum").current_dir(&dist).args(&archives))?;
    fs::write(dist.join("SHA256SUMS"), checksums)?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the folder that holds the CLI and the replay driver.
fn build(repository: &Path, target: &str) -> Result<PathBuf> {
    const ARM_LINKER: &str = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository);
    cargo.args(["build", "--quiet", "--locked", "--profile", "dist", "--target-dir", "target"]);
    cargo.args(["-p", "clinfo-gen", "-p", "cl-replay", "--target", target]);
    if env::consts::ARCH != "aarch64" && env::var_os(ARM_LINKER).is_none() {
        cargo.env(ARM_LINKER, "aarch64-linux-gnu-gcc");
    }
    output(&mut cargo)
        .with_context(|| format!("cannot build for {target}; docs/systems.md lists the tools"))?;
    Ok(repository.join("target").join(target).join("dist"))
}

fn write_documents(repository: &Path, program: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join("completions"))?;
    fs::write(folder.join("clinfo-gen.1"), output(Command::new(program).arg("man"))?)?;
    for (shell, file) in COMPLETIONS {
        let script = output(Command::new(program).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    // The README links to the manual.
    output(
        Command::new("cp")
            .current_dir(repository)
            .args(["-r", "README.md", "CHANGELOG.md", "LICENSE", "docs"])
            .arg(folder),
    )?;
    Ok(())
}

/// Runs a command, and returns its stdout.
fn output(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
