//! A made-up Linux machine around the real loader: a private mount namespace in which a test
//! chooses the registered drivers, the GPUs in `/sys` and the nodes in `/dev`, and hides files.

use crate::rig::*;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::symlink;

/// The drivers that Debian's packages put on disk, as patterns for the shell.
const DEBIANS_DRIVERS: [&str; 4] = [
    "/usr/lib/*/libpocl.so.2",
    "/usr/lib/*/libRusticlOpenCL.so.1",
    "/usr/lib/*/libMesaOpenCL.so.1",
    "/usr/lib/oclgrind",
];

const PCI_SLOT: &str = "sys/bus/pci/devices/0000:03:00.0";

/// Runs in the namespace and in the scratch folder, with the command as its arguments.
const ENTER: &str = r#"set -e
for path in $HIDDEN; do
    if [ -d "$path" ]; then mount -t tmpfs none "$path"
    elif [ -e "$path" ]; then mount --bind /dev/null "$(readlink -f "$path")"
    fi
done
for node in null zero urandom; do touch dev/$node; mount --bind /dev/$node dev/$node; done
mount -n --rbind dev /dev
mount -n --bind sys/bus /sys/bus
mount -n --bind sys/module /sys/module
mount -n --bind vendors /etc/OpenCL/vendors
eval "$STEPS"
exec "$@""#;

pub struct World {
    pub rig: Rig,
    hidden: Vec<String>,
    steps: Vec<String>,
}

impl World {
    /// It has no driver and no GPU.
    pub fn new() -> Self {
        let rig = Rig::new();
        for folder in ["vendors", "home", "dev/dri", "sys/module", "sys/bus/pci/devices"] {
            fs::create_dir_all(rig.path(folder)).unwrap();
        }
        let (home, cache) = (rig.path("home"), rig.path("home/.cache"));
        let rig = rig.with("HOME", home).with("XDG_CACHE_HOME", cache);
        Self { rig, hidden: DEBIANS_DRIVERS.map(String::from).into(), steps: Vec::new() }
    }

    /// Runs a shell command in the namespace before each run.
    pub fn after(mut self, command: &str) -> Self {
        self.steps.push(command.into());
        self
    }

    pub fn with(self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        Self { rig: self.rig.with(variable, value), ..self }
    }

    /// Puts one of Debian's drivers on disk, without registering it. A path changes nothing.
    pub fn installed(mut self, library: &str) -> Self {
        let name = library.split(".so").next().unwrap();
        self.hidden.retain(|pattern| !pattern.contains(name));
        self
    }

    pub fn registered(self, library: &str) -> Self {
        let count = self.rig.path("vendors").read_dir().unwrap().count();
        self.rig.file(&format!("vendors/{count}.icd"), format!("{library}\n"));
        self.installed(library)
    }

    /// Registers a build of `sick_driver.c`.
    pub fn sick_driver(self, file: &str, macros: &[&str]) -> Self {
        let library = build_sick_driver(&self.rig, file, macros);
        self.registered(&library)
    }

    /// Empties the folders and files that this shell pattern matches.
    pub fn without(mut self, pattern: &str) -> Self {
        self.hidden.push(pattern.into());
        self
    }

    /// Adds a card, such as `1002:73ff`, with its kernel module and its render node.
    pub fn pci_gpu(self, id: &str, module: &str) -> Self {
        self.rig.file(&format!("{PCI_SLOT}/drm/renderD128"), "");
        self.pci_device("0x030000", id, module).node("dri/renderD128")
    }

    pub fn pci_device(self, class: &str, id: &str, module: &str) -> Self {
        let (vendor, device) = id.split_once(':').unwrap();
        self.rig.file(&format!("{PCI_SLOT}/class"), class);
        self.rig.file(&format!("{PCI_SLOT}/vendor"), format!("0x{vendor}\n"));
        self.rig.file(&format!("{PCI_SLOT}/device"), format!("0x{device}\n"));
        self.bind(PCI_SLOT, module);
        self
    }

    /// Adds a GPU of a system on a chip, as its device tree names it.
    pub fn platform_gpu(self, compatible: &str, module: &str) -> Self {
        let folder = "sys/bus/platform/devices/fb000000.gpu";
        self.rig.file(&format!("{folder}/of_node/compatible"), format!("{compatible}\0"));
        self.bind(folder, module);
        self
    }

    fn bind(&self, device: &str, module: &str) {
        symlink(format!("../../drivers/{module}"), self.rig.path(device).join("driver")).unwrap();
    }

    pub fn node(self, name: &str) -> Self {
        self.rig.file(&format!("dev/{name}"), "");
        self
    }

    /// Runs the CLI with the words of `line`.
    pub fn run(&self, line: &str) -> Run {
        let mut command = self.rig.command("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", ENTER, "sh", CLI]);
        command.env("STEPS", self.steps.join("\n"));
        command.args(words(line)).env("HIDDEN", self.hidden.join(" "));
        self.rig.outcome(command.output().unwrap())
    }
}

/// Returns the library's path. The top of `sick_driver.c` lists the macros.
pub fn build_sick_driver(rig: &Rig, file: &str, macros: &[&str]) -> String {
    let library = rig.file(file, "");
    let mut command = rig.command("cc");
    command.args(["-shared", "-fPIC", "-Wl,-Bsymbolic", "-o"]).arg(&library);
    command.arg(repository().join("tests/fixtures/sick_driver.c"));
    command.args(macros.iter().map(|definition| format!("-D{definition}")));
    rig.outcome(command.output().unwrap()).exits(0);
    library.display().to_string()
}
