//! Running the Windows build under Wine, behind Khronos's loader, with a registry of the test's own.

use crate::rig::{Rig, Run, repository};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

pub const VENDORS: &str = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors";
pub const LAYERS: &str = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Layers";
pub const GPU: &str = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Enum\PCI\VEN_10DE&DEV_2684";
pub const GPU_SOFTWARE: &str = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0042";
/// The data of a value that turns a driver on, as `.reg` files spell it.
pub const ON: &str = "dword:00000000";

/// Every key that a test may write.
const KEYS: [&str; 5] = [
    r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos",
    r"HKEY_LOCAL_MACHINE\SOFTWARE\WOW6432Node\Khronos",
    r"HKEY_CURRENT_USER\SOFTWARE\Khronos",
    GPU,
    GPU_SOFTWARE,
];

/// A Wine prefix takes long to make, so the tests take turns with one.
static PREFIX: Mutex<()> = Mutex::new(());

pub struct Wine {
    pub rig: Rig,
    /// Set for the program.
    pub variables: Vec<(&'static str, String)>,
    _turn: MutexGuard<'static, ()>,
}

fn installed(path: &str) -> PathBuf {
    Path::new(&env::var("OPENCL_PREFIXES").expect("OPENCL_PREFIXES, as .ci/run sets it")).join(path)
}

/// A file that `.ci/run` builds.
fn built(file: &str) -> PathBuf {
    let path = repository().join("target/x86_64-pc-windows-gnu/debug").join(file);
    assert!(path.exists(), "run .ci/run first: it builds {}", path.display());
    path
}

/// Wine shows the host's files on drive Z.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}

pub fn intel() -> String {
    windows_path(&installed("intel-windows/Library/bin/intelocl64.dll"))
}

pub fn khronos_loader() -> Vec<u8> {
    fs::read(installed("intel-windows/Library/bin/OpenCL.dll")).unwrap()
}

pub fn system_loader() -> PathBuf {
    installed("wine/drive_c/windows/system32/opencl.dll")
}

/// A string as `.reg` files spell it.
pub fn text(text: &str) -> String {
    format!("{text:?}")
}

impl Wine {
    /// With Khronos's loader where a GPU's driver would put it, and nothing registered.
    pub fn new() -> Self {
        let _turn = PREFIX.lock().unwrap_or_else(PoisonError::into_inner);
        let rig = Rig::new()
            .with("WINEPREFIX", installed("wine"))
            .with("WINEDEBUG", "-all")
            .with("WINEDLLOVERRIDES", "opencl=n")
            .with("LC_ALL", "C.UTF-8");
        fs::write(system_loader(), khronos_loader()).unwrap();
        fs::copy(built("clinfo-gen.exe"), rig.path("clinfo-gen.exe")).unwrap();
        // Keeps Wine up from one command to the next. It fails if Wine is up already.
        let _ = quiet(rig.command("wineserver").arg("--persistent=20")).status();
        let wine = Self { rig, variables: Vec::new(), _turn };
        wine.clear_registry();
        wine
    }

    pub fn clear_registry(&self) {
        self.import(&KEYS.map(|key| format!("[-{key}]\n")).concat());
    }

    /// Takes a key, and the names and data of its values. Wine lists values by name.
    pub fn set(&self, key: &str, values: &[(&str, &str)]) {
        let lines = values.iter().map(|(name, data)| format!("{}={data}\n", text(name)));
        self.import(&format!("[{key}]\n{}", lines.collect::<String>()));
    }

    fn import(&self, lines: &str) {
        let file = format!("\u{feff}Windows Registry Editor Version 5.00\n\n{lines}");
        self.rig.file("keys.reg", Vec::from_iter(file.encode_utf16().flat_map(u16::to_le_bytes)));
        let status = quiet(self.rig.command("wine").args(["reg", "import", "keys.reg"])).status();
        assert!(status.unwrap().success());
    }

    /// A copy of the replay driver, `NAME.dll`, with a dump and faults of its own.
    pub fn driver(&self, name: &str, dump: &Json, faults: &str) -> String {
        let dump = windows_path(&self.rig.file(&format!("{name}.json"), dump.to_string()));
        self.rig.file(&format!("{name}.dll.faults"), format!("dump {dump}\n{faults}"));
        let library = fs::read(built("cl_replay.dll")).unwrap();
        windows_path(&self.rig.file(&format!("{name}.dll"), library))
    }

    /// Builds `NAME.dll` from C, linked with the DLLs that are named.
    pub fn compile(&self, name: &str, source: &str, imports: &[&str]) -> String {
        let library = format!("{name}.dll");
        let mut compiler = self.rig.command("x86_64-w64-mingw32-gcc");
        // MinGW must see the OpenCL headers, and none of Linux's beside them.
        let _ = std::os::unix::fs::symlink("/usr/include/CL", self.rig.path("CL"));
        compiler.args(["-shared", "-w", "-I.", "-o", &library]);
        compiler.arg(self.rig.file(&format!("{name}.c"), source)).args(imports);
        assert!(compiler.status().unwrap().success());
        windows_path(&self.rig.path(&library))
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let mut command = self.rig.command("wine");
        command.arg("clinfo-gen.exe").args(arguments).envs(self.variables.clone());
        self.rig.outcome(command.output().unwrap())
    }

    /// Runs a line as if it were pasted into a command prompt.
    pub fn paste(&self, line: &str) {
        self.rig.file("pasted.bat", format!("{line}\r\n"));
        self.rig.run_program("wine", &["cmd", "/c", "pasted.bat"]).exits(0);
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.clear_registry();
    }
}

/// Wine's services would inherit a pipe, and keep it open.
fn quiet(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}
