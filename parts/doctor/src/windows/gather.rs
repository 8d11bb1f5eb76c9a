//! Gathering the facts of a Windows host.

use super::{LoaderFile, Windows};
use crate::host::Host;
use cl_collect::windows::ffi::system::system_folder;
use cl_collect::windows::{Data, DisplayDevice, Registration, dll, registry};
use cl_collect::{Environment, home};
use cl_machine::{Gpu, Inventory, System, Vendor};

const VERSION_KEY: &str = r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion";
const FIRST_BUILD_OF_11: u32 = 22000;

pub fn system() -> System {
    let key = registry::open(VERSION_KEY);
    let text = |name| key.as_ref()?.get_value::<String, _>(name).ok();
    let mut name = text("ProductName").unwrap_or_else(|| "Windows".into());
    let build = text("CurrentBuild").and_then(|build| build.parse::<u32>().ok());
    // Windows 11 still calls itself Windows 10 there.
    if build >= Some(FIRST_BUILD_OF_11) {
        name = name.replace("Windows 10", "Windows 11");
    }
    let gpus: Vec<_> = registry::registrations().display_devices.iter().filter_map(gpu).collect();
    System {
        name,
        kernel: build.map(|build| format!("build {build}")),
        // The GPU of an Arm laptop is on no PCI bus, so finding none proves nothing.
        gpus: (!gpus.is_empty()).then_some(gpus),
        ..System::as_built()
    }
}

fn gpu(device: &DisplayDevice) -> Option<Gpu> {
    let (vendor_id, device_id) = device.pci_ids?;
    Some(Gpu {
        vendor: Vendor::from_pci_id(vendor_id)?,
        model: format!("{vendor_id:04x}:{device_id:04x}"),
        address: device.name.clone(),
        pci_device_id: Some(device_id),
        module: None,
        render_node: None,
    })
}

pub fn add_facts(host: &mut Host, _: &Environment, _: &Inventory) {
    host.windows = Some(facts());
}

fn facts() -> Windows {
    let mut registrations = registry::registrations();
    let mut misplaced = Vec::new();
    for key in registry::unread_vendors() {
        for value in &key.values {
            if value.data == Data::Dword(0) && dll::defect(&value.name).is_none() {
                misplaced.push(Registration::new(&home::hide(&value.name), &key.path));
            }
        }
    }
    for value in registrations.vendors.values.iter_mut().chain(&mut registrations.layers.values) {
        value.name = home::hide(&value.name);
        if let Data::Text(text) = &mut value.data {
            *text = home::hide(text);
        }
    }
    Windows { registrations, loaders: loaders(), misplaced }
}

fn loaders() -> Vec<LoaderFile> {
    let mut loaders: Vec<LoaderFile> = Vec::new();
    for folder in dll::search_path() {
        let file = folder.join("OpenCL.dll");
        let full_path = file.display().to_string();
        let path = home::hide(&full_path);
        if file.is_file() && !loaders.iter().any(|seen| seen.path.eq_ignore_ascii_case(&path)) {
            let is_the_systems = folder == system_folder();
            loaders.push(LoaderFile { path, is_the_systems, defect: dll::defect(&full_path) });
        }
    }
    loaders
}
