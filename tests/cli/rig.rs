//! Running the CLI in a scratch folder, on dumps and on copies of the replay driver.

use serde_json::Value as Json;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fmt, fs};

pub const CLI: &str = env!("CARGO_BIN_EXE_clinfo-gen");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A file that is not ours to commit.
pub fn reference_data(path: &str) -> PathBuf {
    Path::new(&env::var("REFERENCE_DATA").expect("REFERENCE_DATA, as .ci/run sets it")).join(path)
}

pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Each command, and what `run` makes of it.
pub fn transcript(commands: &[&str], run: impl Fn(&[&str]) -> Run) -> String {
    commands.iter().map(|command| format!("$ {command}\n{}\n", run(&words(command)))).collect()
}

pub fn replay_driver() -> PathBuf {
    env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}cl_replay{DLL_SUFFIX}"))
}

pub struct Rig {
    folder: tempfile::TempDir,
    variables: Vec<(String, PathBuf)>,
}

impl Rig {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    /// With a driver for `dump` in place of the OpenCL library. `faults` are lines of its switch.
    pub fn replaying(dump: &Json, faults: &str) -> Self {
        let rig = Self::new();
        let driver = rig.driver("acme", dump, faults);
        rig.with("OPENCL_DYLIB_PATH", driver).with("CL_REPLAY", "acme.json")
    }

    /// With files that are no libraries found before any OpenCL that the machine has.
    #[cfg(target_os = "linux")]
    pub fn without_opencl() -> Self {
        let rig = Self::new();
        rig.file("lib/libOpenCL.so", "");
        rig.file("lib/libOpenCL.so.1", "");
        rig.with("LD_LIBRARY_PATH", "lib")
    }

    pub fn with(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((variable.into(), value.as_ref().into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// A copy of the replay driver, `libNAME.so`, with a dump and faults of its own.
    pub fn driver(&self, name: &str, dump: &Json, faults: &str) -> PathBuf {
        let dump = self.file(&format!("{name}.json"), dump.to_string());
        self.file(&format!("lib{name}.so.faults"), format!("dump {}\n{faults}", dump.display()));
        let library = self.path(&format!("lib{name}.so"));
        fs::copy(replay_driver(), &library).unwrap();
        library
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let steers = ["OCL_", "OPENCL_", "CL_", "RUSTICL_", "POCL_", "LD_LIBRARY_PATH"];
            if steers.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.folder).envs(self.variables.clone());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_program(CLI, arguments)
    }

    pub fn run_program(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Run {
        self.outcome(self.command(program).args(arguments).output().unwrap())
    }

    pub fn outcome(&self, output: Output) -> Run {
        let text = |bytes| self.portable(String::from_utf8(bytes).unwrap());
        let status = output.status.code().unwrap_or(-1);
        Run { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Takes the scratch folder out of paths, and spells them as on Unix.
    fn portable(&self, text: String) -> String {
        let folder = self.path("").display().to_string();
        if !cfg!(windows) {
            return text.replace(&folder, "");
        }
        // The scratch folder is in the home folder there, which the program writes as `~`.
        let hidden = folder.replace(&env::var("USERPROFILE").unwrap(), "~");
        let mut changes = vec![(folder, String::new()), (hidden, String::new())];
        for entry in self.path("").read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            changes.push((format!("{name}\\"), format!("{name}/")));
        }
        let mut text = text.replace("clinfo-gen.exe", "clinfo-gen");
        for (from, to) in changes {
            let in_json = from.replace('\\', r"\\");
            text = text.replace(&in_json, &to).replace(&from, &to);
        }
        text
    }
}

/// Runs the CLI on a dump.
pub fn from(dump: &Json, arguments: &[&str]) -> Run {
    let rig = Rig::new();
    rig.file("dump.json", dump.to_string());
    rig.run(&[arguments, &["--from", "dump.json"]].concat())
}

/// How a program ended. Paths in the scratch folder are relative.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Its stdout, once its exit status is seen to be `status`.
    #[track_caller]
    pub fn exits(self, status: i32) -> String {
        assert_eq!(self.status, status, "{self}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self, status: i32) -> Json {
        serde_json::from_str(&self.exits(status)).unwrap()
    }

    /// Checks that it printed no result, and gave `cause` as the reason.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert_has(&self.stderr, cause);
        assert_eq!(self.exits(2), "");
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.stdout)?;
        self.stderr.lines().try_for_each(|line| writeln!(f, "[stderr] {line}"))?;
        writeln!(f, "[exit {}]", self.status)
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_fits_schema(dump: &Json) {
    let schema = serde_json::from_str(include_str!("../../docs/dump.schema.json")).unwrap();
    jsonschema::validate(&schema, dump).unwrap();
}
