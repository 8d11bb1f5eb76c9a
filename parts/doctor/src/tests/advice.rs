//! A fix must fit the error that was seen.

use super::{Case, INTEL, RENDER, ROCM};
use crate::host::{Android, Node, Sandbox};
use cl_info::types::ErrorCode;
use cl_machine::{FailedCall, Inventory, KernelTest, Os, TestOutcome, TestStep, Vendor};

#[test]
fn a_closed_node_gets_the_fix_for_what_closes_it() {
    let fix = |sandbox, change: fn(&mut Node)| {
        let case = Case::with_drivers(&[ROCM]).gpu(Vendor::Amd, 1, Some("amdgpu"));
        let case = case.nodes(&["/dev/kfd", RENDER]).linux(|linux| {
            linux.sandbox = sandbox;
            linux.nodes[0].refusal = Some("Permission denied".into());
            change(&mut linux.nodes[0]);
        });
        case.has_cause("node-closed", "").findings.remove(0).fix
    };
    for (sandbox, part) in [
        (None, "scheduler"),
        (Some(Sandbox::Container), "--device /dev/kfd"),
        (Some(Sandbox::Service), "DeviceAllow=/dev/kfd"),
    ] {
        let fix = fix(sandbox, |node| node.is_open_by_mode = true);
        assert!(fix.contains(part) && !fix.contains("group") && !fix.contains("sudo"), "{fix}");
    }
    assert!(fix(Some(Sandbox::Podman), |_| {}).contains("--group-add keep-groups"));
    assert!(fix(None, |node| node.lists_user = true).starts_with("log in again"));
}

#[test]
fn a_gpu_that_no_driver_serves_is_told_to_install_none() {
    for drivers in [&[][..], &[INTEL]] {
        let haswell = Case::with_drivers(drivers).gpu(Vendor::Intel, 0x0416, Some("i915"));
        haswell.nodes(&[RENDER]).wanting_a_gpu().has_cause("gpu-without-driver", "a newer GPU");
    }
}

#[test]
fn a_full_gpu_is_not_told_to_update_its_driver() {
    let mut machine = Inventory::sample();
    let call = FailedCall::new("clCreateContext", ErrorCode::OUT_OF_HOST_MEMORY);
    let outcome = TestOutcome::Failed { step: TestStep::Context, call };
    machine.platforms[0].devices[0].record_test(KernelTest { outcome, printed: Vec::new() });
    let diagnosis = Case::of(machine).has_cause("context-failed", "nvidia-smi");
    assert!(!diagnosis.findings[0].fix.contains("update"));
}

#[test]
fn an_adreno_is_not_sent_to_the_package_that_cannot_serve_it() {
    for (has_adreno, fix) in
        [(true, "LD_LIBRARY_PATH=/vendor/lib64"), (false, "opencl-vendor-driver")]
    {
        let mut case = Case::with_drivers(&[]);
        let vendor_libraries = vec!["/vendor/lib64/libOpenCL.so".into()];
        case.host.android = Some(Android { vendor_libraries, has_adreno, ..Android::default() });
        (case.host.linux, case.host.system.os) = (None, Os::Android);
        case.has_cause("driver-not-registered", fix);
    }
}
