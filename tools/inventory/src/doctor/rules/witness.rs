//! What CUDA and Level Zero say of a GPU that OpenCL lacks.
//!
//! A witness goes through the same kernel module and device nodes as its vendor's OpenCL driver.
//! Unlike the other rules, this one also withdraws the findings that a witness refutes.

use super::gpus;
use crate::doctor::facts::{Facts, describe, device_title};
use crate::doctor::finding::{Finding, Subject};
use crate::doctor::id::Id;
use crate::model::known_driver::{Family, KNOWN_DRIVERS, KnownDriver};
use crate::model::{BackendError, Cause, Device, FailedCall, OtherBackend, Reason, Vendor};

/// The findings about a vendor's GPUs that cannot hold once its other API lists one.
const REFUTED: [Id; 5] =
    [Id::GpuMasked, Id::KernelModuleMissing, Id::NodeMissing, Id::NodeClosed, Id::GpuNotListed];

/// The errors that a machine with no such GPU gives, or one on which a variable hides them all.
const NO_GPU: [BackendError; 2] =
    [BackendError::CUDA_ERROR_NO_DEVICE, BackendError::ZE_RESULT_ERROR_UNINITIALIZED];

pub fn weigh(findings: &mut Vec<Finding>, witnesses: &[OtherBackend], facts: &Facts) {
    for witness in witnesses {
        let Some(vendor) = witness.backend.vendor() else { continue };
        if facts.machine.gpus().any(|gpu| gpu.vendor() == vendor) {
            continue;
        }
        let gpu = witness.platforms.iter().flat_map(|platform| &platform.devices).next();
        let finding = match gpu {
            // A dump of a selection may have left out OpenCL's view of the same card.
            Some(gpu) if gpu.position.is_some() => None,
            Some(gpu) => Some(sees_gpu(findings, gpu, vendor, facts)),
            None => fails(findings, witness, vendor, facts),
        };
        findings.extend(finding.map(|finding| finding.about(Subject::Gpus(vendor))));
    }
}

fn is_about(finding: &Finding, id: Id, vendor: Vendor) -> bool {
    finding.kind == id && finding.subjects.contains(&Subject::Gpus(vendor))
}

fn own_driver(vendor: Vendor) -> &'static KnownDriver {
    let is_own = |known: &&KnownDriver| known.family == Family::Vendor && known.vendors == [vendor];
    KNOWN_DRIVERS.iter().find(is_own).expect("each witness's vendor has an OpenCL driver")
}

fn sees_gpu(findings: &mut Vec<Finding>, gpu: &Device, vendor: Vendor, facts: &Facts) -> Finding {
    let not_listed = findings.iter().find(|finding| is_about(finding, Id::GpuNotListed, vendor));
    let fix_for_this_model = not_listed.map(|finding| finding.fix.clone());
    findings.retain(|finding| !REFUTED.iter().any(|&id| is_about(finding, id, vendor)));

    let (api, title) = (gpu.backend().title(), device_title(gpu));
    let seen = format!("{api} lists {title}, but OpenCL lists no {vendor} GPU");
    let finding = Finding::new(Id::GpuSeenByBackend, seen).means(
        "the hardware, the kernel module and the permissions work, so the fault is in OpenCL's \
         driver or in its registration",
    );
    let known = own_driver(vendor);
    match facts.machine.drivers.iter().find(|driver| known.is(&driver.name)) {
        Some(driver) => finding.fix(fix_for_this_model.unwrap_or_else(|| {
            format!("reinstall {} in the same version as the {api} driver", driver.name)
        })),
        None => finding
            .about(Subject::Search)
            .fix(format!("install {vendor}'s OpenCL driver, or register it if it is installed")),
    }
}

fn fails(
    findings: &mut Vec<Finding>,
    witness: &OtherBackend,
    vendor: Vendor,
    facts: &Facts,
) -> Option<Finding> {
    let api = witness.backend.title();
    let seen = format!("{api} lists no GPU either: {}", describe(&witness.library));
    let finding = Finding::new(Id::BackendFailed, &seen);
    if witness.library.status.is_fault() {
        return Some(unexplained(finding, vendor, facts));
    }
    // An absent library has no error, and says nothing about the GPU.
    let error = witness.library.causes().iter().find_map(returned_error)?;

    let may_have_gpu = facts.host.is_some_and(|host| host.system.may_have_gpu_of(&[vendor]));
    let is_usual_without_gpu =
        NO_GPU.contains(&error) || error == BackendError::CUDA_ERROR_STUB_LIBRARY;
    if is_usual_without_gpu && !may_have_gpu {
        return None;
    }
    if NO_GPU.contains(&error)
        && let Some(name) = own_driver(vendor).masks.first()
        && let Some(value) = facts.variable(name)
        && let Some(masked) = gpus::mask(facts, vendor, name, value)
    {
        findings.retain(|finding| !is_about(finding, Id::GpuMasked, vendor));
        return Some(Finding { seen: format!("{name} is {value:?}, and {seen}"), ..masked });
    }

    let finding = explain(error, finding, witness, vendor, facts);
    // Another rule may have found the same mismatch, and then knows both versions.
    let is_known = findings.iter().any(|known| is_about(known, Id::KernelModuleMismatch, vendor));
    Some(if is_known { finding.only_a_clue() } else { finding })
}

fn returned_error(cause: &Cause) -> Option<BackendError> {
    let Cause::ListingFailed(FailedCall { failure, .. }) = cause else { return None };
    if let Reason::Backend(error) = failure.0 { Some(error) } else { None }
}

fn explain(
    error: BackendError,
    finding: Finding,
    witness: &OtherBackend,
    vendor: Vendor,
    facts: &Facts,
) -> Finding {
    let (library, log) = (&witness.library.name, facts.os.system_log());
    match error {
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
            .fix("take its folder off the library path, or update NVIDIA's driver to its version"),
        BackendError::CUDA_ERROR_STUB_LIBRARY => finding
            .means(format!("{library} is the CUDA toolkit's stub, which is only for linking"))
            .fix("take its folder off the library path, so that the driver's own library is found"),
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
            .fix(format!("reinstall {} with its dependencies", own_driver(vendor).package))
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
            .may_mean("Level Zero has no driver for this GPU, or cannot reach it either")
            .fix(format!("look in {log} for errors of the GPU's kernel driver"))
            .only_a_clue(),
        _ => unexplained(finding, vendor, facts),
    }
}

/// The witness fails too, but does not say why.
fn unexplained(finding: Finding, vendor: Vendor, facts: &Facts) -> Finding {
    finding
        .may_mean(format!("the fault is below OpenCL, in the GPU or in {vendor}'s kernel driver"))
        .fix(format!("look in {} for that driver's errors, and reboot", facts.os.system_log()))
        .only_a_clue()
}
