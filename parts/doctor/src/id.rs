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

macro_rules! ids {
    ($($variant:ident = $name:literal, $severity:ident, $role:ident;)*) => {
        /// All else being equal, the one that is listed earlier is the likelier cause.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum Id { $(#[serde(rename = $name)] $variant),* }

        /// Each id's name, severity and role, in the order of the enum.
        const TABLE: &[(&str, Severity, Role)] = &[$(($name, Severity::$severity, Role::$role)),*];
    };
}

ids! {
    NoDevice = "no-device", Problem, Cause;

    // The OpenCL library.
    UnversionedLibrary = "unversioned-library", Suspect, Cause;
    LibraryUnreachable = "library-unreachable", Problem, Cause;
    NoLibrary = "no-library", Problem, Cause;
    LoaderFailed = "loader-failed", Problem, Cause;
    LayerFailed = "layer-failed", Suspect, Cause;

    // A device that is listed.
    ContextFailed = "context-failed", Problem, Cause;
    BuildFailed = "build-failed", Problem, Cause;
    LaunchFailed = "launch-failed", Problem, Cause;
    WrongResult = "wrong-result", Problem, Cause;

    CacheClosed = "cache-closed", Problem, Cause;
    // A mask hides the GPU whatever else is mended.
    GpuMasked = "gpu-masked", Suspect, Cause;

    // Where the loader looks.
    VariablePointsNowhere = "variable-points-nowhere", Suspect, Cause;
    VariableMisread = "variable-misread", Suspect, Cause;
    VariableIgnored = "variable-ignored", Suspect, Cause;
    PrefixHidesDrivers = "prefix-hides-drivers", Suspect, Cause;

    // A registered driver.
    RegistrationWrongType = "registration-wrong-type", Problem, Cause;
    RegistrationDisabled = "registration-disabled", Suspect, Cause;
    IcdEmpty = "icd-empty", Problem, Cause;
    IcdUnreadable = "icd-unreadable", Problem, Cause;
    IcdStrayCharacters = "icd-stray-characters", Problem, Cause;
    LibraryMissing = "library-missing", Problem, Cause;
    DependencyMissing = "dependency-missing", Problem, Cause;
    WrongMachineType = "wrong-machine-type", Problem, Cause;
    NotAnIcd = "not-an-icd", Problem, Cause;
    LoadFailed = "load-failed", Problem, Cause;
    DriversConflict = "drivers-conflict", Problem, Cause;
    DriverCrashed = "driver-crashed", Problem, Cause;
    DriverHung = "driver-hung", Problem, Cause;
    DriverFailsAtUnload = "driver-fails-at-unload", Problem, Cause;
    DriverHidden = "driver-hidden", Problem, Cause;

    // A GPU that is not listed.
    RestartPending = "restart-pending", Suspect, Cause;
    GpuStopped = "gpu-stopped", Suspect, Cause;
    KernelModuleMissing = "kernel-module-missing", Suspect, Cause;
    KernelModuleMismatch = "kernel-module-mismatch", Suspect, Cause;
    NodeMissing = "node-missing", Suspect, Cause;
    NodeClosed = "node-closed", Suspect, Cause;
    DriverNotRegistered = "driver-not-registered", Suspect, Cause;
    GpuWithoutDriver = "gpu-without-driver", Suspect, Cause;
    RusticlNotEnabled = "rusticl-not-enabled", Suspect, Cause;
    Wsl = "wsl", Suspect, Cause;

    // What is seen when the cause lies deeper.
    DeviceUnavailable = "device-unavailable", Suspect, Clue;
    HelperMissing = "helper-missing", Suspect, Clue;
    GpuSeenByBackend = "gpu-seen-by-backend", Suspect, Clue;
    GpuNotListed = "gpu-not-listed", Suspect, Clue;
    BackendFailed = "backend-failed", Suspect, Cause;
    DevicesError = "devices-error", Suspect, Clue;
    NoPlatform = "no-platform", Suspect, Clue;
    PlatformEmpty = "platform-empty", Suspect, Clue;
    VariableHidesDrivers = "variable-hides-drivers", Suspect, Clue;
    NoIcdFiles = "no-icd-files", Problem, Clue;
    NoDrivers = "no-drivers", Problem, Clue;

    // What is only worth knowing.
    DeviceBusy = "device-busy", Note, Clue;
    LibraryShadowed = "library-shadowed", Note, Clue;
    IcdDuplicate = "icd-duplicate", Note, Clue;
    KeyRefused = "key-refused", Note, Clue;
    WrongSize = "wrong-size", Note, Clue;
    UndefinedValue = "undefined-value", Note, Clue;
}

impl Id {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub(crate) fn severity(self) -> Severity {
        TABLE[self as usize].1
    }

    pub(crate) fn role(self) -> Role {
        TABLE[self as usize].2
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
    for (name, ..) in TABLE {
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in the manual");
    }
}
