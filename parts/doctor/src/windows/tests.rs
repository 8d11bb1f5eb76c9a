//! The Windows hosts that Wine cannot be turned into.

use super::Windows;
use crate::Diagnosis;
use crate::host::{Host, Target, Variable};
use cl_collect::windows::{Data, DeviceNode, DisplayDevice, Registrations};
use cl_machine::{Cause, Inventory, Library, Os, RegisteredBy, Selector, System};

const DLL: &str = r"C:\Windows\System32\DriverStore\nvopencl64.dll";

fn node(key: &str, library: Option<&str>) -> DeviceNode {
    let driver_name = library.map(|library| Data::Text(library.into()));
    DeviceNode { key: key.into(), driver_name, ..Default::default() }
}

fn geforce(library: Option<&str>) -> DisplayDevice {
    DisplayDevice {
        name: "GeForce".into(),
        pci_ids: Some((0x10de, 0x2684)),
        node: node(r"HKLM\0000", library),
        ..Default::default()
    }
}

/// A loader that works, and lists no platform.
fn no_platform() -> Inventory {
    let mut machine = Inventory::sample();
    machine.platforms.clear();
    machine.drivers.clear();
    machine
}

fn host(display_devices: Vec<DisplayDevice>) -> Host {
    let registrations = Registrations { display_devices, ..Default::default() };
    let windows = Some(Windows { registrations, ..Default::default() });
    Host { windows, ..Host::new(System { os: Os::Windows, ..System::as_built() }) }
}

/// Each finding that no other explains and that needs a fix, as `ID: FIX`.
fn causes(machine: Inventory, host: Host) -> Vec<String> {
    let diagnosis = Diagnosis::new(machine, &Selector::new(), Some(host));
    let findings = diagnosis.findings().iter();
    let causes = findings.filter(|finding| finding.needs_fix && finding.explained_by.is_none());
    causes.map(|finding| format!("{}: {}", finding.id, finding.fix)).collect()
}

#[test]
fn each_state_of_a_gpu_has_its_one_cause() {
    let mut updated = geforce(Some(DLL));
    updated.node.awaits_restart = true;
    let mut half_updated = geforce(None);
    half_updated.components.push(node("0007", Some(DLL)));
    half_updated.components[0].awaits_restart = true;
    let stopped = |code| DisplayDevice { problem: Some(code), ..geforce(None) };
    let virtual_adapter = DisplayDevice { pci_ids: Some((0x1414, 0x008e)), ..geforce(None) };

    for (device, expected) in [
        (updated, "restart-pending: restart Windows"),
        (half_updated, "restart-pending: restart Windows"),
        (stopped(22), "gpu-stopped: enable it in Device Manager"),
        (stopped(28), "gpu-stopped: install NVIDIA's own driver"),
        (stopped(43), "gpu-stopped: see its status"),
        (geforce(None), "gpu-without-driver: install NVIDIA's own driver"),
        (virtual_adapter, "no-drivers: install your GPU's driver"),
    ] {
        let causes = causes(no_platform(), host(vec![device]));
        assert!(causes.len() == 1 && causes[0].starts_with(expected), "{expected}: {causes:?}");
    }
}

#[test]
fn a_gpus_missing_dll_explains_why_it_is_not_listed() {
    let mut machine = no_platform();
    let mut driver = Library::new(DLL.into(), None, machine.abi);
    driver.registered_by = Some(RegisteredBy::Adapter);
    driver.add_cause(Cause::LibraryMissing { error: "there is no such file".into() });
    machine.drivers.push(driver);
    let causes = causes(machine, host(vec![geforce(Some(DLL))]));
    assert!(causes.len() == 1 && causes[0].starts_with("library-missing"), "{causes:?}");
    assert!(causes[0].contains("Device Manager") && !causes[0].contains("reg "), "{causes:?}");
}

#[test]
fn a_listed_gpu_and_a_variable_that_is_read_need_nothing() {
    let mut host = host(vec![geforce(Some(DLL))]);
    let variable = Variable { value: DLL.into(), target: Target::File, names_loader: false };
    host.variables.insert("OCL_ICD_FILENAMES", variable);
    assert_eq!(causes(Inventory::sample(), host), [""; 0]);
}

#[test]
fn the_compatibility_pack_does_not_stand_for_a_gpus_own_driver() {
    let dump = r#"{"format": 1, "registry": "", "source": "live", "drivers": [],
        "platforms": [{"index": 0, "driver": null, "info": {"CL_PLATFORM_NAME": "OpenCLOn12"},
        "devices": [{"index": 0, "info": {"CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"], "CL_DEVICE_VENDOR_ID": 4318}}]}]}"#;
    let machine = Inventory::read(dump.as_bytes()).unwrap();
    assert_eq!(machine.gpus().next().unwrap().vendor(), cl_machine::Vendor::Nvidia);
    let causes = causes(machine, host(vec![geforce(None)]));
    assert!(causes.len() == 1 && causes[0].starts_with("gpu-without-driver"), "{causes:?}");
}
