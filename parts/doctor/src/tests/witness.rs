//! What the word of CUDA or Level Zero changes.

use super::{Case, INTEL, NVIDIA, RENDER};
use crate::host::Sandbox;
use cl_info::types::ErrorCode;
use cl_machine::{
    Answers, Backend, BackendError, Cause, Device, FailedCall, Kind, Library, OtherBackend,
    Platform, Vendor,
};

impl Case {
    fn witness(mut self, backend: Backend, outcome: Result<(), BackendError>) -> Self {
        let abi = self.machine.abi;
        let mut library = Library::new("/usr/lib/libwitness.so".into(), None, abi);
        let mut platforms = Vec::new();
        match outcome {
            Ok(()) => {
                let gpu = Device::new(0, Answers::new(Some(Kind::Device), abi));
                let answers = Answers::new(Some(Kind::Platform), abi);
                platforms.push(Platform::new(0, None, answers, vec![gpu]));
            }
            Err(error) => library.add_cause(Cause::ListingFailed(FailedCall::new("init", error))),
        }
        self.machine.backends.push(OtherBackend::new(backend, library, 0, platforms));
        self.machine.number_devices();
        self
    }
}

fn nvidia() -> Case {
    Case::with_drivers(&[NVIDIA]).nvidia_gpu()
}

#[test]
fn a_witness_that_lists_the_card_clears_the_mask_the_module_and_the_nodes() {
    let suspect = || {
        let case = nvidia().variable("CUDA_VISIBLE_DEVICES", "GPU-1234");
        case.linux(|linux| linux.nodes.clear())
    };
    assert_eq!(suspect().diagnose().findings[0].id.name(), "node-missing");

    let cleared = suspect().witness(Backend::Cuda, Ok(()));
    let diagnosis = cleared.has_cause("gpu-seen-by-backend", "reinstall libnvidia-opencl");
    assert!(!diagnosis.to_json().contains("gpu-masked") && !diagnosis.findings[0].guess);
}

#[test]
fn cuda_tells_a_masked_card_from_an_unregistered_driver() {
    let masked = nvidia().variable("CUDA_VISIBLE_DEVICES", "");
    let masked = masked.witness(Backend::Cuda, Err(BackendError::CUDA_ERROR_NO_DEVICE));
    let diagnosis = masked.has_cause("gpu-masked", "unset CUDA_VISIBLE_DEVICES");
    assert!(diagnosis.findings[0].seen.contains("CUDA_ERROR_NO_DEVICE"));

    let unregistered = Case::with_drivers(&[]).nvidia_gpu().on_disk(NVIDIA);
    let diagnosis =
        unregistered.witness(Backend::Cuda, Ok(())).has_cause("driver-not-registered", NVIDIA);
    let word = diagnosis.findings.iter().find(|finding| finding.id.name() == "gpu-seen-by-backend");
    assert_eq!(word.unwrap().explained_by, Some(crate::Id::DriverNotRegistered));
}

#[test]
fn each_known_error_of_cuda_leads_with_its_own_fix() {
    for (code, id, fix) in [
        (34, "backend-failed", "off the library path"),
        (46, "backend-failed", "compute mode"),
        (100, "backend-failed", "MIG"),
        (102, "backend-failed", "licence"),
        (802, "backend-failed", "nvidia-fabricmanager"),
        (803, "kernel-module-mismatch", "reboot"),
        (804, "backend-failed", "off the library path"),
        (805, "backend-failed", "nvidia-cuda-mps-control"),
        (999, "backend-failed", "dmesg"),
    ] {
        let failing = nvidia()
            .nodes(&["/dev/nvidia0"])
            .witness(Backend::Cuda, BackendError::check(Backend::Cuda, code));
        failing.has_cause(id, fix);
    }
}

#[test]
fn a_vague_error_gives_way_to_a_cause_that_was_seen() {
    let case = nvidia().linux(|linux| linux.nvidia.has_uvm = false);
    case.witness(Backend::Cuda, Err(BackendError::CUDA_ERROR_UNKNOWN))
        .has_cause("kernel-module-missing", "modprobe nvidia_uvm");

    // Level Zero says the same when it merely has no driver.
    let kaby_lake = Case::with_drivers(&[INTEL]).gpu(Vendor::Intel, 0x5917, Some("i915"));
    let no_driver = Err(BackendError::ZE_RESULT_ERROR_UNINITIALIZED);
    let kaby_lake = kaby_lake.nodes(&[RENDER]).witness(Backend::LevelZero, no_driver);
    kaby_lake.has_cause("gpu-not-listed", "intel-opencl-icd-legacy");
}

#[test]
fn a_wrong_copy_of_cudas_library_is_not_blamed_for_what_opencl_lacks() {
    for code in [34, 803, 804] {
        let case = Case::with_drivers(&[]).nvidia_gpu().on_disk(NVIDIA).linux(|linux| {
            linux.nvidia.module_version = Some("580.178.04".into());
            linux.nvidia.library_version = Some("580.178.04".into());
        });
        let case = case.witness(Backend::Cuda, BackendError::check(Backend::Cuda, code));
        case.has_cause("driver-not-registered", NVIDIA);
    }
}

#[test]
fn a_driver_that_refuses_for_the_witnesss_reason_is_not_to_be_reinstalled() {
    let mut case = nvidia().variable("CUDA_VISIBLE_DEVICES", "0,0");
    let refusal = FailedCall::new("clIcdGetPlatformIDsKHR", ErrorCode::INVALID_DEVICE);
    case.machine.drivers[0].causes = vec![Cause::ListingFailed(refusal)];
    case.witness(Backend::Cuda, Err(BackendError::CUDA_ERROR_INVALID_DEVICE))
        .has_cause("backend-failed", "unset CUDA_VISIBLE_DEVICES");
}

#[test]
fn cuda_on_a_machine_with_no_gpu_is_no_finding() {
    for error in [BackendError::CUDA_ERROR_NO_DEVICE, BackendError::CUDA_ERROR_STUB_LIBRARY] {
        let case = Case::with_drivers(&[]).variable("CUDA_VISIBLE_DEVICES", "");
        let diagnosis = case.witness(Backend::Cuda, Err(error)).has_cause("no-icd-files", "pocl");
        assert_eq!(diagnosis.findings.len(), 1);
    }
}

#[test]
fn a_container_that_was_given_no_card_is_not_told_to_reboot() {
    let case = nvidia().linux(|linux| linux.sandbox = Some(Sandbox::Container));
    let case = case.witness(Backend::Cuda, Err(BackendError::CUDA_ERROR_NO_DEVICE));
    assert!(!case.has_cause("node-missing", "--gpus all").to_json().contains("reboot"));
}

#[test]
fn a_witness_backs_the_command_that_registers_a_driver_even_under_a_variable() {
    let case = Case::with_drivers(&[]).nvidia_gpu().on_disk(NVIDIA);
    let case = case.linux(|linux| linux.system_drivers.push("libpocl.so.2".into()));
    let case = case.variable("OCL_ICD_VENDORS", "").witness(Backend::Cuda, Ok(()));
    case.has_cause("driver-not-registered", "sudo tee");
}

#[test]
fn a_jetson_is_not_told_to_install_the_driver_for_cards() {
    let mut case = Case::with_drivers(&[]).gpu(Vendor::Nvidia, 0, Some("gk20a"));
    case.host.system.gpus.as_mut().unwrap()[0].model = "nvidia,ga10b".into();
    let diagnosis = case.witness(Backend::Cuda, Ok(())).has_cause("gpu-without-driver", "use CUDA");
    assert!(!diagnosis.to_json().contains("nvidia-opencl-icd"));
}

#[test]
fn nvidias_driver_is_known_under_its_name_on_windows() {
    let mut case = Case::with_drivers(&[r"C:\Windows\System32\nvopencl64.dll"]);
    (case.host.linux, case.host.system.gpus) = (None, None);
    case.witness(Backend::Cuda, Ok(())).has_cause("gpu-seen-by-backend", "reinstall C:");
}
