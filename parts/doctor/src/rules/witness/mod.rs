//! What CUDA and Level Zero say of a GPU that OpenCL lacks.
//!
//! A witness goes through the same kernel module and device nodes as its vendor's OpenCL driver.
//! Unlike the other rules, this one also withdraws the findings that a witness refutes.

mod errors;

use super::gpus;
use crate::facts::{Facts, describe, device_title};
use crate::finding::{Finding, Subject};
use crate::id::{Id, Role};
use crate::knowledge::{Family, KNOWN_DRIVERS, KnownDriver};
use cl_machine::{BackendError, Cause, Device, FailedCall, OtherBackend, Reason, Vendor};
use errors::{explain, unexplained};

/// The findings about a vendor's GPUs that cannot hold once its other API lists one.
const REFUTED: [Id; 5] =
    [Id::GpuMasked, Id::KernelModuleMissing, Id::NodeMissing, Id::NodeClosed, Id::GpuNotListed];

/// The errors that a machine with no such GPU gives, or one on which a variable hides them all.
const NO_GPU: [BackendError; 2] =
    [BackendError::CUDA_ERROR_NO_DEVICE, BackendError::ZE_RESULT_ERROR_UNINITIALIZED];

pub fn weigh(findings: &mut Vec<Finding>, witnesses: &[OtherBackend], facts: &Facts) {
    for witness in witnesses {
        let Some(vendor) = Vendor::of_backend(witness.backend) else { continue };
        if facts.machine.gpus().any(|gpu| gpu.vendor() == vendor) {
            continue;
        }
        let gpu = witness.platforms.iter().flat_map(|platform| &platform.devices).next();
        let finding = match gpu {
            // A dump of a selection may have left out OpenCL's view of the same card.
            Some(gpu) if gpu.position.is_some() => None,
            Some(gpu) => Some(sees_gpu(findings, gpu, vendor, facts)),
            None => fails(findings, witness, vendor, facts)
                .map(|cause| explain_refusal(findings, cause, vendor, facts)),
        };
        findings.extend(finding.map(|finding| finding.about(Subject::Gpus(vendor))));
    }
}

fn is_about(finding: &Finding, id: Id, vendor: Vendor) -> bool {
    finding.id == id && finding.subjects.contains(&Subject::Gpus(vendor))
}

fn own_driver(vendor: Vendor) -> &'static KnownDriver {
    let is_own = |known: &&KnownDriver| known.family == Family::Vendor && known.vendors == [vendor];
    KNOWN_DRIVERS.iter().find(is_own).expect("each witness's vendor has an OpenCL driver")
}

fn sees_gpu(findings: &mut Vec<Finding>, gpu: &Device, vendor: Vendor, facts: &Facts) -> Finding {
    let not_listed = findings.iter().find(|finding| is_about(finding, Id::GpuNotListed, vendor));
    let fix_for_this_model = not_listed.map(|finding| finding.fix.clone());
    findings.retain(|finding| !REFUTED.iter().any(|&id| is_about(finding, id, vendor)));

    let (api, title) = (gpu.id.backend.title(), device_title(gpu));
    let seen = format!("{api} lists {title}, but OpenCL lists no {vendor} GPU");
    let finding = Finding::new(Id::GpuSeenByBackend, seen).means(
        "the hardware, the kernel module and the permissions work, so the fault is in OpenCL's \
         driver or in its registration",
    );
    let known = own_driver(vendor);
    let mut on_disk = facts.linux().into_iter().flat_map(|linux| &linux.installed_drivers);
    let install = match on_disk.find(|library| known.is(library)) {
        Some(library) => format!("have the loader find an .icd file that names {library}"),
        None => format!("install {}", facts.distribution().software(known.software)),
    };
    match facts.machine.drivers.iter().find(|driver| known.is(&driver.name)) {
        Some(driver) => finding.fix(fix_for_this_model.unwrap_or_else(|| {
            format!("reinstall {} in the same version as the {api} driver", driver.name)
        })),
        None => finding.about(Subject::Search).fix(install),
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
    let error = witness.library.causes.iter().find_map(returned_error)?;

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

    // Level Zero gives this error also when it merely has no driver, so it refutes nothing.
    if error != BackendError::ZE_RESULT_ERROR_UNINITIALIZED {
        findings.retain(|finding| !is_about(finding, Id::GpuNotListed, vendor));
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

/// An OpenCL driver that returns an error for the same reason as the witness needs no reinstalling.
fn explain_refusal(
    findings: &mut [Finding],
    cause: Finding,
    vendor: Vendor,
    facts: &Facts,
) -> Finding {
    let is_refusal = |cause: &Cause| matches!(cause, Cause::ListingFailed(_));
    let has_refused =
        facts.machine.drivers.iter().any(|driver| {
            own_driver(vendor).is(&driver.name) && driver.causes.iter().any(is_refusal)
        });
    let refusal = findings.iter_mut().find(|finding| is_about(finding, Id::LoadFailed, vendor));
    match refusal {
        Some(refusal) if has_refused && cause.role == Role::Cause => {
            refusal.role = Role::Clue;
            cause.always_a_problem()
        }
        _ => cause,
    }
}
