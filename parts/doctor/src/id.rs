//! The kinds of finding. Their names stay the same in every release, and
//! `docs/troubleshooting.md` lists them.

/// When a finding fails the diagnosis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Problem,
    /// A note beside a usable device, and a problem without one.
    Suspect,
    Note,
}

/// How a finding stands to others about the same subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It needs its own fix, whatever else is wrong.
    Cause,
    /// It may only follow from something else, so it is folded under any likelier finding.
    Clue,
}

struct Row {
    id: Id,
    name: &'static str,
    severity: Severity,
    role: Role,
    meaning: &'static str,
}

macro_rules! ids {
    ($($variant:ident = $name:literal, $severity:ident, $role:ident, $meaning:literal;)*) => {
        /// All else being equal, the one that is listed earlier is the likelier cause.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum Id { $(#[serde(rename = $name)] $variant),* }

        /// In the order of the enum.
        const TABLE: &[Row] = &[$(Row {
            id: Id::$variant,
            name: $name,
            severity: Severity::$severity,
            role: Role::$role,
            meaning: $meaning,
        }),*];
    };
}

ids! {
    NoDevice = "no-device", Problem, Cause,
        "No selected device is usable, and no other finding says why.";

    // One of the user's programs.
    ProgramLacksLibrary = "program-lacks-library", Problem, Cause,
        "The program looks for an OpenCL library in vain, or cannot load the one that it finds.";
    ProgramDriverFailed = "program-driver-failed", Problem, Cause,
        "A driver loads in the doctor's process, and not in the program's.";
    ProgramTriesNoDriver = "program-tries-no-driver", Note, Cause,
        "The program loads an OpenCL library, which tries none of the registered drivers.";
    ProgramNotSeen = "program-not-seen", Note, Cause,
        "The doctor cannot look into the program, or cannot test the devices as the program has them.";
    ProgramWithoutOpencl = "program-without-opencl", Note, Cause,
        "No process of the program looks for OpenCL.";
    ProgramFailed = "program-failed", Note, Cause,
        "The program fails, although its drivers load and no problem is found.";

    // The OpenCL library.
    UnversionedLibrary = "unversioned-library", Suspect, Cause,
        "A `libOpenCL.so` lists devices, but the `libOpenCL.so.1` that is loaded lists none.";
    LibraryUnreachable = "library-unreachable", Problem, Cause,
        "On Android, the maker's OpenCL library is there, and does not load.";
    NoLibrary = "no-library", Problem, Cause,
        "No OpenCL library can be loaded.";
    LoaderFailed = "loader-failed", Problem, Cause,
        "The OpenCL library crashes or hangs, or the drivers work only under another loader.";
    LayerFailed = "layer-failed", Suspect, Cause,
        "A layer does not load, or a crash goes away without layers.";

    // A device that is listed.
    ContextFailed = "context-failed", Problem, Cause,
        "A listed device cannot make a context or a queue.";
    BuildFailed = "build-failed", Problem, Cause,
        "A device's compiler fails on a kernel that every compiler must build.";
    LaunchFailed = "launch-failed", Problem, Cause,
        "The test kernel builds, but cannot be run or read back.";
    WrongResult = "wrong-result", Problem, Cause,
        "The test kernel runs, and its result differs from the host's.";

    CacheClosed = "cache-closed", Problem, Cause,
        "PoCL's cache has a folder that this user cannot write to, so some kernels fail.";
    // A mask hides the GPU whatever else is mended.
    GpuMasked = "gpu-masked", Suspect, Cause,
        "A variable such as `CUDA_VISIBLE_DEVICES` is set, and the driver lists no GPU.";

    // Where the loader looks.
    VariablePointsNowhere = "variable-points-nowhere", Suspect, Cause,
        "A variable that steers the loader names no file or folder.";
    VariableMisread = "variable-misread", Suspect, Cause,
        "The loader or a driver reads a variable in another way than its value suggests.";
    VariableIgnored = "variable-ignored", Suspect, Cause,
        "A variable is set that this loader does not read.";
    PrefixHidesDrivers = "prefix-hides-drivers", Suspect, Cause,
        "A loader of conda or of another prefix does not see the system's drivers.";

    // A registered driver.
    RegistrationWrongType = "registration-wrong-type", Problem, Cause,
        "A value in Windows's registry is no `REG_DWORD`, so the loader skips it.";
    RegistrationDisabled = "registration-disabled", Suspect, Cause,
        "A driver is turned off in Windows's registry.";
    IcdEmpty = "icd-empty", Problem, Cause,
        "An `.icd` file is empty.";
    IcdUnreadable = "icd-unreadable", Problem, Cause,
        "An `.icd` file, or its folder, cannot be read.";
    IcdStrayCharacters = "icd-stray-characters", Problem, Cause,
        "An `.icd` file has a CR, a BOM or a space beside the library's name.";
    LibraryMissing = "library-missing", Problem, Cause,
        "A registered driver's library is not found.";
    DependencyMissing = "dependency-missing", Problem, Cause,
        "A library that a driver is linked against is absent or too old.";
    WrongMachineType = "wrong-machine-type", Problem, Cause,
        "A library is built for another processor, as a 32-bit one is for a 64-bit program.";
    NotAnIcd = "not-an-icd", Problem, Cause,
        "A registered library is not an OpenCL driver.";
    LoadFailed = "load-failed", Problem, Cause,
        "A driver fails to load, for a reason that no other finding names.";
    DriversConflict = "drivers-conflict", Problem, Cause,
        "Each driver works alone, and together they crash.";
    DriverCrashed = "driver-crashed", Problem, Cause,
        "A driver crashes in a call.";
    DriverHung = "driver-hung", Problem, Cause,
        "A driver does not return from a call.";
    DriverFailsAtUnload = "driver-fails-at-unload", Problem, Cause,
        "A driver crashes or hangs as the process exits.";
    DriverHidden = "driver-hidden", Problem, Cause,
        "A driver works alone, but has no platform or no device beside another.";

    // A GPU that is not listed.
    RestartPending = "restart-pending", Suspect, Cause,
        "Windows must restart before a GPU works.";
    GpuStopped = "gpu-stopped", Suspect, Cause,
        "Windows's Device Manager shows a problem code for a GPU.";
    KernelModuleMissing = "kernel-module-missing", Suspect, Cause,
        "A GPU's kernel module is not loaded, or another one holds the GPU.";
    KernelModuleMismatch = "kernel-module-mismatch", Suspect, Cause,
        "NVIDIA's kernel module and its libraries have different versions.";
    NodeMissing = "node-missing", Suspect, Cause,
        "A device node that a GPU's driver needs is absent.";
    NodeClosed = "node-closed", Suspect, Cause,
        "A device node that a GPU's driver needs is closed to this process.";
    DriverNotRegistered = "driver-not-registered", Suspect, Cause,
        "A well-known driver is on disk, and the loader is not told of it.";
    GpuWithoutDriver = "gpu-without-driver", Suspect, Cause,
        "The machine has a GPU for which no OpenCL driver is found.";
    RusticlNotEnabled = "rusticl-not-enabled", Suspect, Cause,
        "`RUSTICL_ENABLE` does not name the Gallium driver for this machine.";
    Wsl = "wsl", Suspect, Cause,
        "This is WSL, and no GPU is listed.";

    // What is seen when the cause lies deeper.
    DeviceUnavailable = "device-unavailable", Suspect, Clue,
        "A device says that it is not available, answers no key, or makes no context.";
    HelperMissing = "helper-missing", Suspect, Clue,
        "A driver with no device failed to open a library after it had loaded.";
    GpuSeenByBackend = "gpu-seen-by-backend", Suspect, Clue,
        "CUDA or Level Zero lists a GPU that OpenCL lacks, so its OpenCL driver is at fault.";
    GpuNotListed = "gpu-not-listed", Suspect, Clue,
        "OpenCL lacks a GPU, although its kernel module, its nodes and a driver are in place.";
    BackendFailed = "backend-failed", Suspect, Cause,
        "CUDA or Level Zero fails on a GPU that OpenCL lacks, and its error may name the cause.";
    DevicesError = "devices-error", Suspect, Clue,
        "A platform returns an error in place of its devices.";
    NoPlatform = "no-platform", Suspect, Clue,
        "A driver loads, and offers no platform.";
    PlatformEmpty = "platform-empty", Suspect, Clue,
        "A platform has no device.";
    VariableHidesDrivers = "variable-hides-drivers", Suspect, Clue,
        "A variable keeps the loader from the system's drivers.";
    ProgramMissesDevice = "program-misses-device", Suspect, Clue,
        "A driver has devices for the doctor, and none for the program.";
    NoIcdFiles = "no-icd-files", Problem, Clue,
        "The loader's folder registers no driver.";
    NoDrivers = "no-drivers", Problem, Clue,
        "On Windows, no driver is registered.";

    // What is only worth knowing.
    DeviceBusy = "device-busy", Note, Clue,
        "A device could not be tested, as other processes hold it.";
    LibraryShadowed = "library-shadowed", Note, Clue,
        "Another copy of the OpenCL library is loaded in place of the system's.";
    IcdDuplicate = "icd-duplicate", Note, Clue,
        "One driver is registered twice.";
    FirstPlatformWithoutGpu = "first-platform-without-gpu", Note, Cause,
        "The first platform has no GPU and a later one has, which some programs never ask.";
    NoUnversionedLibrary = "no-unversioned-library", Note, Clue,
        "There is no `libOpenCL.so`, which some programs open in place of `libOpenCL.so.1`.";
    RusticlWithoutDoubles = "rusticl-without-doubles", Note, Clue,
        "A device of rusticl has no double precision, which `RUSTICL_FEATURES` may turn on.";
    SpecViolated = "spec-violated", Note, Clue,
        "A device's answers break a rule of the OpenCL specification.";
    KeyRefused = "key-refused", Note, Clue,
        "A driver refuses a key of a version or an extension that it claims.";
    WrongSize = "wrong-size", Note, Clue,
        "An answer does not have the size of its key's type.";
    UndefinedValue = "undefined-value", Note, Clue,
        "An answer has a bit or a value that the registry lacks.";
}

impl Id {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.id)
    }

    /// From a name such as `node-closed`.
    pub fn from_name(name: &str) -> Option<Self> {
        TABLE.iter().find(|row| row.name == name).map(|row| row.id)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    /// One sentence that says when the doctor reports it.
    pub fn meaning(self) -> &'static str {
        TABLE[self as usize].meaning
    }

    pub(crate) fn is_about_program(self) -> bool {
        self.name().starts_with("program-")
    }

    pub(crate) fn severity(self) -> Severity {
        TABLE[self as usize].severity
    }

    pub(crate) fn role(self) -> Role {
        TABLE[self as usize].role
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[test]
fn the_manual_lists_every_id() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/troubleshooting.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    for Row { name, .. } in TABLE {
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in the manual");
    }
}
