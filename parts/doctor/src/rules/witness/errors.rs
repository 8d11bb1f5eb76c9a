//! What each known error of CUDA or Level Zero means, and its fix.

use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::Finding;
use crate::host::Linux;
use crate::id::Id;
use crate::rules::kernel_side;
use cl_machine::{BackendError, OtherBackend, Vendor};

/// NVIDIA's OpenCL driver does not load CUDA's library, so a wrong copy silences only the witness.
const WRONG_COPY: &str = "take its folder off the library path, and run the doctor again";

pub fn explain(
    error: BackendError,
    finding: Finding,
    witness: &OtherBackend,
    vendor: Vendor,
    facts: &Facts,
) -> Finding {
    let (library, log) = (&witness.library.name, facts.os.system_log());
    match error {
        BackendError::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH if opencl_matches_kernel(facts) => finding
            .means(format!("{library} is not of the driver's version, so CUDA cannot tell"))
            .fix(WRONG_COPY)
            .only_a_clue(),
        BackendError::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            Finding::new(Id::KernelModuleMismatch, finding.seen)
                .means(format!("{library} and NVIDIA's kernel module have different versions"))
                .fix(
                    "reboot if the driver was just updated; otherwise use the libraries of the \
                     kernel module's version, and keep any other copy off the library path",
                )
        }
        BackendError::CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE => finding
            .means(format!("{library} is a forward-compatibility library, which this GPU refuses"))
            .fix(WRONG_COPY)
            .only_a_clue(),
        BackendError::CUDA_ERROR_STUB_LIBRARY => finding
            .means(format!("{library} is the CUDA toolkit's stub, which is only for linking"))
            .fix(WRONG_COPY)
            .only_a_clue(),
        BackendError::CUDA_ERROR_NO_DEVICE => no_device(finding, facts),
        BackendError::CUDA_ERROR_SYSTEM_NOT_READY => finding
            .may_mean("the fabric manager, which GPUs that share an NVSwitch need, is not running")
            .fix(
                "on the host, install nvidia-fabricmanager in the driver's version, and run \
                 sudo systemctl start nvidia-fabricmanager",
            ),
        BackendError::CUDA_ERROR_DEVICE_NOT_LICENSED => finding
            .means("this virtual GPU has no licence")
            .fix("set up its licence; `nvidia-smi -q` shows the licence's status"),
        BackendError::CUDA_ERROR_MPS_CONNECTION_FAILED => finding
            .means("the driver is set up for the Multi-Process Service, and cannot reach it")
            .fix("start nvidia-cuda-mps-control, or correct CUDA_MPS_PIPE_DIRECTORY"),
        BackendError::CUDA_ERROR_DEVICE_UNAVAILABLE => finding
            .may_mean("the GPU's compute mode keeps this process out")
            .fix("see the compute mode, and who holds the GPU, with `nvidia-smi`"),
        BackendError::CUDA_ERROR_INVALID_DEVICE
            if facts.variable("CUDA_VISIBLE_DEVICES").is_some() =>
        {
            finding
                .may_mean("CUDA_VISIBLE_DEVICES is not a valid list, as when it names a GPU twice")
                .fix(facts.os.unset("CUDA_VISIBLE_DEVICES"))
        }
        BackendError::ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE => finding
            .may_mean("Intel's drivers lack a library that both need, such as their compiler")
            .fix("reinstall Intel's compute runtime with its dependencies")
            .only_a_clue(),
        BackendError::ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS => finding
            .means("this user may not open the GPU")
            .fix("join the group that owns its render node in /dev/dri, and log in again")
            .only_a_clue(),
        BackendError::ZE_RESULT_ERROR_DEVICE_LOST
        | BackendError::ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET => finding
            .means("the GPU has hung or dropped off the bus")
            .fix(format!("reboot, and look in {log} for the reason")),
        BackendError::ZE_RESULT_ERROR_UNINITIALIZED => finding
            .may_mean("Level Zero has no driver for this GPU, or that driver fails for a reason that it hides")
            .fix(format!("look in {log} for errors of the GPU's kernel driver"))
            .only_a_clue(),
        _ => unexplained(finding, vendor, facts),
    }
}

/// CUDA has started, so the kernel's driver works.
fn no_device(finding: Finding, facts: &Facts) -> Finding {
    let finding = match facts.linux().and_then(|linux| kernel_side::no_card(facts, linux)) {
        Some(node) => finding.may_mean(format!("this process was given no card: {}", node.seen)).fix(node.fix),
        None => finding
            .may_mean("this job or container was given no card, or the card is in MIG mode with no instance")
            .fix("see what `nvidia-smi -L` lists here, and ask for a GPU or a MIG instance"),
    };
    finding.only_a_clue()
}

/// The witness fails too, but does not say why.
pub fn unexplained(finding: Finding, vendor: Vendor, facts: &Facts) -> Finding {
    let log = facts.os.system_log();
    let fix = if facts.linux().is_some_and(Linux::is_container) {
        format!(
            "see that the container is given the GPU; on the host, look in {log} for that driver's errors"
        )
    } else {
        format!("look in {log} for that driver's errors, and reboot if it has any")
    };
    finding
        .may_mean(format!("the fault is below OpenCL, in the GPU or in {vendor}'s kernel driver"))
        .fix(fix)
        .only_a_clue()
}

/// Whether NVIDIA's OpenCL library is seen to have the version of the kernel module.
fn opencl_matches_kernel(facts: &Facts) -> bool {
    let Some(linux) = facts.linux() else { return false };
    let nvidia = &linux.nvidia;
    nvidia.module_version.is_some() && nvidia.module_version == nvidia.library_version
}
