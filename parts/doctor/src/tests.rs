//! The rules on hosts that a test machine cannot be turned into.

mod advice;
mod witness;

use crate::Diagnosis;
use crate::host::{Host, Linux, Node, SYSTEM_FOLDER, Sandbox, Target, Variable};
use crate::knowledge::Distribution;
use cl_machine::{
    Call, Cause, Ending, Fault, Gpu, Inventory, Library, LoadedWith, Os, Selector, System, Thread,
    Vendor,
};

const RENDER: &str = "/dev/dri/renderD128";
const NVIDIA: &str = "libnvidia-opencl.so.1";
const ROCM: &str = "libamdocl64.so";
const INTEL: &str = "libigdrcl.so";

/// A made-up Linux machine.
struct Case {
    machine: Inventory,
    host: Host,
    selector: Selector,
}

impl Case {
    /// These drivers are registered and load, and none has a platform.
    fn with_drivers(libraries: &[&str]) -> Self {
        let mut machine = Inventory::sample();
        machine.platforms.clear();
        machine.drivers.clear();
        for &name in libraries {
            let mut driver = Library::new(name.into(), None, machine.abi);
            driver.registered_by =
                Some(cl_machine::RegisteredBy::File("/etc/OpenCL/vendors/vendor.icd".into()));
            driver.add_cause(Cause::NoPlatform);
            machine.drivers.push(driver);
        }
        Self::of(machine)
    }

    fn with_empty_rusticl() -> Self {
        let dump = r#"{"format": 1, "registry": "", "source": "live",
            "drivers": [{"library": "libRusticlOpenCL.so.1", "status": "ok"}],
            "platforms": [{"index": 0, "driver": 0, "info": {"CL_PLATFORM_NAME": "rusticl"}, "devices": []}]}"#;
        Self::of(Inventory::read(dump.as_bytes()).unwrap())
    }

    fn of(machine: Inventory) -> Self {
        let system = System { os: Os::Linux, gpus: Some(Vec::new()), ..System::as_built() };
        let distribution = Distribution { id: "debian".into(), release: "sid".into() };
        let host = Host {
            linux: Some(Linux { looks_in: SYSTEM_FOLDER.into(), distribution, ..Linux::default() }),
            ..Host::new(system)
        };
        Self { machine, host, selector: Selector::new() }
    }

    fn gpu(mut self, vendor: Vendor, device_id: u32, module: Option<&str>) -> Self {
        self.host.system.gpus.get_or_insert_default().push(Gpu {
            vendor,
            model: format!("{device_id:04x}"),
            address: "0000:03:00.0".into(),
            pci_device_id: Some(device_id),
            module: module.map(String::from),
            render_node: Some(RENDER.into()),
        });
        self
    }

    /// Adds an NVIDIA card that lacks nothing.
    fn nvidia_gpu(self) -> Self {
        self.gpu(Vendor::Nvidia, 0x2335, Some("nvidia"))
            .nodes(&["/dev/nvidiactl", "/dev/nvidia-uvm"])
            .linux(|linux| linux.nvidia.has_uvm = true)
    }

    fn nodes(self, paths: &[&str]) -> Self {
        let node = |&path: &&str| Node {
            path: path.into(),
            group: "video".into(),
            mode: 0o660,
            ..Node::default()
        };
        self.linux(|linux| linux.nodes.extend(paths.iter().map(node)))
    }

    fn linux(mut self, change: impl FnOnce(&mut Linux)) -> Self {
        change(self.host.linux.as_mut().unwrap());
        self
    }

    fn on_disk(self, library: &str) -> Self {
        self.linux(|linux| linux.installed_drivers.push(format!("/usr/lib/{library}")))
    }

    fn variable(mut self, name: &'static str, value: &str) -> Self {
        let variable =
            Variable { value: value.into(), target: Target::Nothing, names_loader: false };
        self.host.variables.insert(name, variable);
        self
    }

    fn wanting_a_gpu(self) -> Self {
        Self { selector: Selector::new().filter("gpu").unwrap(), ..self }
    }

    fn diagnose(self) -> Diagnosis {
        Diagnosis::new(self.machine, &self.selector, Some(self.host))
    }

    /// Checks that `id` is first and explains every other problem, and that its fix has `fix`.
    #[track_caller]
    fn has_cause(self, id: &str, fix: &str) -> Diagnosis {
        let diagnosis = self.diagnose();
        let problems = diagnosis.findings.iter().filter(|finding| finding.is_problem());
        let causes: Vec<_> = problems.filter(|finding| finding.explained_by.is_none()).collect();
        let report = diagnosis.verbose();
        assert!(causes.len() == 1 && causes[0].id.name() == id, "{report}");
        assert!(diagnosis.findings[0].id.name() == id && causes[0].fix.contains(fix), "{report}");
        diagnosis
    }
}

#[test]
fn a_masked_gpu_explains_the_rest_and_no_fix_disables_its_driver() {
    let case = Case::with_drivers(&[NVIDIA]).nvidia_gpu().on_disk("libpocl.so.2");
    let diagnosis =
        case.variable("CUDA_VISIBLE_DEVICES", "").has_cause("gpu-masked", "unset CUDA_");
    let folded = diagnosis.findings.iter().filter(|finding| finding.explained_by.is_some());
    assert_eq!(
        Vec::from_iter(folded.map(|finding| finding.id.name())),
        ["gpu-not-listed", "no-platform"]
    );
    assert!(!diagnosis.findings[0].guess && !diagnosis.to_json().contains("sudo"));
}

#[test]
fn a_mask_comes_before_a_variable_that_points_nowhere() {
    let case = Case::with_drivers(&[NVIDIA]).nvidia_gpu().variable("OCL_ICD_VENDORS", "/absent");
    assert_eq!(
        case.variable("CUDA_VISIBLE_DEVICES", "").diagnose().findings[0].id.name(),
        "gpu-masked"
    );
}

#[test]
fn a_mask_is_blamed_only_as_far_as_its_value_allows() {
    let nvidia =
        |value| Case::with_drivers(&[NVIDIA]).nvidia_gpu().variable("CUDA_VISIBLE_DEVICES", value);
    nvidia("0").has_cause("gpu-not-listed", "2335");
    assert!(!nvidia("1").has_cause("gpu-masked", "unset").findings[0].guess);
    assert!(nvidia("GPU-1234").has_cause("gpu-masked", "unset").findings[0].guess);
    nvidia("GPU-1234")
        .linux(|linux| linux.nodes.truncate(1))
        .has_cause("node-missing", "nvidia-modprobe");

    let amd = Case::with_drivers(&[ROCM])
        .gpu(Vendor::Amd, 1, Some("amdgpu"))
        .nodes(&[RENDER, "/dev/kfd"]);
    amd.variable("GPU_DEVICE_ORDINAL", "3").has_cause("gpu-masked", "unset GPU_DEVICE_ORDINAL");
}

#[test]
fn a_gpu_with_no_driver_is_told_its_generations_package() {
    let intel = |id| Case::with_drivers(&[]).gpu(Vendor::Intel, id, Some("i915")).nodes(&[RENDER]);
    let tiger_lake = intel(0x9a49).has_cause("gpu-without-driver", "intel-opencl-icd");
    assert!(!tiger_lake.findings[0].fix.contains("legacy"));
    intel(0x5917).has_cause("gpu-without-driver", "intel-opencl-icd-legacy)");

    let kaby_lake = Case::with_drivers(&[INTEL]).gpu(Vendor::Intel, 0x5917, Some("i915"));
    kaby_lake.nodes(&[RENDER]).has_cause("gpu-not-listed", "intel-opencl-icd-legacy)");
}

#[test]
fn a_container_with_nvidias_library_but_no_icd_file() {
    let case = Case::with_drivers(&[]).nvidia_gpu().on_disk(NVIDIA).on_disk("libpocl.so.2");
    case.has_cause("driver-not-registered", "tee /etc/OpenCL/vendors/nvidia-opencl.icd");
}

#[test]
fn a_kernel_module_that_is_missing_or_of_another_version() {
    let nvidia = || Case::with_drivers(&[NVIDIA]);
    let missing = "kernel-module-missing";
    nvidia().gpu(Vendor::Nvidia, 1, None).has_cause(missing, "modprobe nvidia");
    nvidia().gpu(Vendor::Nvidia, 1, Some("nouveau")).has_cause(missing, "in place of nouveau");
    nvidia().gpu(Vendor::Nvidia, 1, Some("nvidia")).has_cause(missing, "modprobe nvidia_uvm");

    let updated = nvidia().nvidia_gpu().linux(|linux| {
        linux.nvidia.module_version = Some("565.77".into());
        linux.nvidia.library_version = Some("580.178.04".into());
    });
    updated.has_cause("kernel-module-mismatch", "reboot");
}

#[test]
fn a_missing_node_gets_the_fix_for_its_sandbox() {
    for (sandbox, fix) in [
        (None, "nvidia-modprobe"),
        (Some(Sandbox::Container), "--gpus all"),
        (Some(Sandbox::Kubernetes), "nvidia.com/gpu"),
        (Some(Sandbox::Flatpak), "--device=all"),
        (Some(Sandbox::Apptainer), "--nv"),
        (Some(Sandbox::Podman), "--device nvidia.com/gpu=all"),
        (Some(Sandbox::Service), "PrivateDevices"),
    ] {
        let case = Case::with_drivers(&[NVIDIA]).nvidia_gpu().linux(|linux| {
            linux.nodes.remove(0);
            linux.sandbox = sandbox;
        });
        case.has_cause("node-missing", fix);
    }
}

#[test]
fn a_closed_node_names_its_group() {
    let close = |linux: &mut Linux| linux.nodes[0].refusal = Some("Permission denied".into());
    let amd = Case::with_drivers(&[ROCM]).gpu(Vendor::Amd, 1, Some("amdgpu"));
    amd.nodes(&["/dev/kfd", RENDER]).linux(close).has_cause("node-closed", "usermod -aG video");
    let adreno =
        Case::with_drivers(&["libOpenCL_adreno.so.1"]).gpu(Vendor::Qualcomm, 0, Some("kgsl-3d"));
    adreno.nodes(&["/dev/kgsl-3d0"]).linux(close).has_cause("node-closed", "usermod -aG video");
}

#[test]
fn rusticl_is_told_the_name_for_this_gpu() {
    for (vendor, module, name) in [
        (Vendor::Amd, "amdgpu", "radeonsi"),
        (Vendor::Arm, "panthor", "panfrost"),
        (Vendor::Qualcomm, "adreno", "freedreno"),
        (Vendor::Broadcom, "v3d", "v3d"),
    ] {
        let case = Case::with_empty_rusticl().gpu(vendor, 0, Some(module)).nodes(&[RENDER]);
        case.has_cause("rusticl-not-enabled", &format!("export RUSTICL_ENABLE={name}"));
    }
}

#[test]
fn a_gpu_that_only_mesa_is_installed_for_is_not_blamed_on_intels_driver() {
    let case = Case::with_empty_rusticl().gpu(Vendor::Intel, 0x9a49, Some("i915")).nodes(&[RENDER]);
    case.variable("RUSTICL_ENABLE", "iris").has_cause("gpu-not-listed", "try a newer Mesa");
}

#[test]
fn the_cpu_is_offered_only_where_there_is_no_gpu_and_none_is_wanted() {
    let case = || Case::with_empty_rusticl().on_disk("libpocl.so.2");
    let offers_cpu = |diagnosis: Diagnosis| {
        let mut fixes = diagnosis.findings.iter().map(|finding| &finding.fix);
        fixes.any(|fix| fix.contains("pocl") || fix.contains("llvmpipe"))
    };
    assert!(offers_cpu(case().diagnose()));
    assert!(!offers_cpu(case().nvidia_gpu().has_cause("gpu-without-driver", "nvidia-opencl-icd")));
    let wanted = case().wanting_a_gpu().has_cause("no-device", "a machine with a GPU");
    assert!(wanted.findings[0].seen.contains("has no GPU") && !offers_cpu(wanted));
}

#[test]
fn a_stale_driver_for_another_vendor_does_not_lead() {
    let mut case =
        Case::with_drivers(&[NVIDIA]).nvidia_gpu().linux(|linux| linux.nodes.truncate(1));
    let mut stale = Library::new(ROCM.into(), None, case.machine.abi);
    stale.add_cause(Cause::LibraryMissing { error: "no such file".into() });
    case.machine.drivers.insert(0, stale);
    let ids = Vec::from_iter(case.diagnose().findings.iter().map(|finding| finding.id.name()));
    assert_eq!(ids, ["node-missing", "no-platform", "library-missing"]);
}

#[test]
fn wsl() {
    let mut case = Case::with_drivers(&[NVIDIA]);
    case.host.system.kernel = Some("5.15.1-microsoft-standard-WSL2".into());
    case.host.system.gpus = None;
    case.has_cause("wsl", "run on Windows");
}

#[test]
fn a_gpu_that_is_not_listed_is_a_problem_unless_the_selection_excludes_it() {
    let problems = |vendor, filter: &str| {
        let case = Case::of(Inventory::sample()).gpu(vendor, 1, None);
        let diagnosis = Case { selector: filter.parse().unwrap(), ..case }.diagnose();
        let problems = diagnosis.findings.iter().filter(|finding| finding.is_problem());
        Vec::from_iter(problems.map(|finding| finding.id.name()))
    };
    assert_eq!(problems(Vendor::Amd, "gpu"), ["kernel-module-missing", "gpu-without-driver"]);
    assert_eq!(problems(Vendor::Amd, "gpu:0"), [""; 0]);
    assert_eq!(problems(Vendor::Nvidia, "gpu"), [""; 0]);
}

#[test]
fn one_missing_gpu_of_two_is_a_problem_unless_it_was_kept_back() {
    let two_cards = |nodes| {
        let case = Case::of(Inventory::sample()).nvidia_gpu().nvidia_gpu();
        case.nodes(&["/dev/nvidia0", "/dev/nvidia1"][..nodes])
    };
    let diagnosis = two_cards(2).has_cause("gpu-not-listed", "dmesg");
    assert_eq!(diagnosis.findings[0].seen, "this machine has 2 NVIDIA GPUs, and OpenCL lists 1");
    assert!(two_cards(1).diagnose().is_healthy());
    let masked = |nodes, mask| two_cards(nodes).variable("CUDA_VISIBLE_DEVICES", mask);
    assert!(masked(2, "1").diagnose().is_healthy() && masked(2, "0,7,1").diagnose().is_healthy());
    masked(2, "0,1,2,3").has_cause("gpu-not-listed", "dmesg");
    assert!(masked(1, "0,1,2,3").diagnose().verbose().to_string().contains("names 4 GPUs"));

    let beside = |module| {
        Case::of(Inventory::sample()).nvidia_gpu().nodes(&["/dev/nvidia0"]).gpu(
            Vendor::Nvidia,
            1,
            module,
        )
    };
    beside(None).has_cause("kernel-module-missing", "0000:03:00.0 in dmesg");
    assert!(beside(Some("vfio-pci")).diagnose().is_healthy());
}

#[test]
fn only_a_proven_crash_is_stated_as_a_fact_or_has_a_fix_that_disables_the_driver() {
    let first_finding = |thread, confirmed: Option<bool>| {
        let mut case = Case::of(Inventory::sample());
        let ending = Ending::Signal("SIGSEGV".into());
        let driver = &mut case.machine.drivers[0];
        driver.add_cause(Cause::Fault(Fault {
            ending,
            call: Call::ListDevices,
            device: None,
            thread,
        }));
        if let Some(confirmed) = confirmed {
            driver.add_cause(Cause::WorksAlone { company: LoadedWith::Drivers, confirmed });
        }
        let finding = case.diagnose().findings.remove(0);
        (finding.id.name(), finding.guess, finding.fix.contains("sudo mv"))
    };
    assert_eq!(first_finding(Thread::Caller, None), ("driver-crashed", false, true));
    assert_eq!(first_finding(Thread::Unknown, None), ("driver-crashed", true, false));
    assert_eq!(first_finding(Thread::Caller, Some(false)), ("driver-crashed", true, false));
    assert_eq!(first_finding(Thread::Caller, Some(true)), ("drivers-conflict", false, false));
}

#[test]
fn the_report_of_a_healthy_server_is_short() {
    let mut machine = Inventory::sample();
    let devices = &mut machine.platforms[0].devices;
    *devices = vec![devices[0].clone(); 8];
    let mut case = Case::of(machine).variable("CUDA_VISIBLE_DEVICES", "0,1,2,3,4,5,6,7");
    for _ in 0..8 {
        case = case.nvidia_gpu();
    }
    let report = case.diagnose().to_string();
    assert!(report.contains("8 x NVIDIA") && report.contains("No problem"), "{report}");
    assert!(report.lines().count() < 15, "{report}");
}
