//! What a program that depends on cl-inventory expects of its types.

use crate::machines::{device, dump, failing, platform, several, with};
use cl_inventory::cl_info::{self, DeviceInfo, Optional, Value};
use cl_inventory::{ErrorKind, Inventory, PciAddress, Selector, Vendor};
use serde_json::{Value as Json, json};
use std::error::Error;
use std::io;

fn read(dump: &Json) -> Inventory {
    Inventory::read(dump.to_string().as_bytes()).unwrap()
}

#[test]
fn a_recorded_handle_can_be_read_but_points_nowhere() {
    let on = |number: usize| {
        let handles = json!({"CL_DEVICE_PLATFORM": format!("platform {number}"), "CL_DEVICE_PARENT_DEVICE": null});
        with(device("Gale", "GPU"), handles)
    };
    let machine = read(&dump([platform("A", [on(0), on(0)]), platform("B", [on(1)])]));
    let infos: Vec<_> = machine.devices().map(|device| device.info()).collect();
    let platforms: Vec<_> = infos.iter().map(|info| info.platform().unwrap()).collect();
    assert!(platforms[0] == platforms[1] && platforms[1] != platforms[2]);
    assert!(platforms[0].is_recorded() && !platforms[0].is_null());
    assert!(platforms[0].as_ptr().is_null());
    assert_eq!(platforms[0].to_string(), "a recorded cl_platform_id");
    assert_eq!(
        infos[2].value(DeviceInfo::Platform).unwrap(),
        Value::Reference("platform 1".into())
    );
    assert!(infos[0].parent_device().unwrap().is_null());
}

#[test]
fn a_key_that_a_file_lacks_is_optional_but_a_crash_is_not() {
    let crashed = failing(device("Gale", "GPU"), &["CL_DEVICE_MAX_SAMPLERS"], "crashed: SIGSEGV");
    let record = read(&dump([platform("A", [crashed])])).default_device().unwrap();
    assert_eq!(record.info().pipe_support().unwrap_err().kind(), cl_info::ErrorKind::NotRecorded);
    assert_eq!(record.info().pipe_support().optional().unwrap(), None);
    let error = record.info().max_samplers().optional().unwrap_err();
    assert_eq!(error.kind(), cl_info::ErrorKind::RecordedFailure);
}

#[test]
fn records_are_the_devices_with_their_platforms() {
    let machine = read(&several());
    let names: Vec<_> = machine.devices().map(|device| device.name().to_owned()).collect();
    assert_eq!(Vec::from_iter(machine.records().map(|record| record.name().to_owned())), names);
    let selector: Selector = "gpu:1".parse().unwrap();
    let picked = machine.pick(&selector).unwrap();
    let listed = machine.records().find(|record| record.id == picked.id).unwrap();
    assert_eq!((listed.name(), listed.platform().name()), ("Gale 1", "Other CL"));
}

#[test]
fn addresses_and_vendors_parse_and_sort() {
    let address = |text: &str| text.parse::<PciAddress>();
    assert_eq!(address("c1:1f.7").unwrap(), PciAddress::new(None, 0xc1, 0x1f, 7));
    // nvidia-smi's spelling.
    assert_eq!(address("00000001:C1:00.0").unwrap().to_string(), "0001:c1:00.0");
    assert!(address("0000:0a:00.0").unwrap() < address("0001:02:00.0").unwrap());
    for bad in ["", "c1:00", "00.0", "0:0:c1:00.0", "zz:00.0"] {
        assert!(address(bad).is_err(), "{bad}");
    }
    assert_eq!("nvidia".parse::<Vendor>().unwrap(), Vendor::Nvidia);
    assert_eq!(Vendor::Other.to_string().parse::<Vendor>().unwrap(), Vendor::Other);
    assert!("3dfx".parse::<Vendor>().unwrap_err().to_string().contains("AMD, Apple"));
}

#[test]
fn an_error_has_a_kind_and_its_source() {
    let missing = Inventory::open("no such file").unwrap_err();
    let cause: &io::Error = missing.source().unwrap().downcast_ref().unwrap();
    assert_eq!((missing.kind(), cause.kind()), (ErrorKind::Io, io::ErrorKind::NotFound));
    assert_eq!(Inventory::read(&b"{"[..]).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!("gpu:cpu".parse::<Selector>().unwrap_err().kind(), ErrorKind::InvalidInput);

    let record = Inventory::sample().default_device().unwrap();
    let refused = cl_inventory::Error::from(record.info().board_name_amd().unwrap_err());
    let cause: &cl_info::Error = refused.source().unwrap().downcast_ref().unwrap();
    assert_eq!((refused.kind(), cause.key()), (ErrorKind::Query, Some("CL_DEVICE_BOARD_NAME_AMD")));
}

#[test]
fn serde_holds_an_inventory_as_its_dump() {
    let machine = Inventory::sample();
    let record = machine.default_device().unwrap();
    let saved = serde_json::to_string(&(record.vendor(), record.pci_address(), &machine)).unwrap();
    assert!(saved.starts_with(r#"["NVIDIA","0000:00:06.0",{"format":1,"#), "{saved:.80}");
    let again: (Vendor, PciAddress, Inventory) = serde_json::from_str(&saved).unwrap();
    assert_eq!((again.0, Some(again.1)), (Vendor::Nvidia, record.pci_address()));
    assert_eq!(again.2.to_json(), machine.to_json());
    let newer = machine.to_json().replace(r#""format": 1"#, r#""format": 2"#);
    assert!(serde_json::from_str::<Inventory>(&newer).is_err());
}

/// Cargo would turn `preserve_order` on for a caller's whole build.
#[test]
fn a_callers_json_keeps_its_order_and_ours_keeps_the_structs() {
    assert_eq!(json!({"b": 1, "a": 2}).to_string(), r#"{"a":2,"b":1}"#);
    let dump = Inventory::sample().to_json();
    assert!(dump.find("pci_domain").unwrap() < dump.find("\"pci_bus\"").unwrap());
}
