//! Vendors, work-group multiples and PCI addresses.

use crate::machines::*;
use crate::rig::*;
use cl_inventory::{Basis, DeviceRecord, Inventory};
use serde_json::{Value as Json, json};

fn record(device: Json) -> DeviceRecord {
    let dump = dump([platform("Acme CL", [device])]).to_string();
    Inventory::read(dump.as_bytes()).unwrap().default_device().unwrap()
}

fn vendor(kind: &str, name: &str, stated: &str, id: u32) -> &'static str {
    record(with(device(name, kind), json!({"CL_DEVICE_VENDOR": stated, "CL_DEVICE_VENDOR_ID": id})))
        .vendor()
        .name()
}

#[test]
fn the_vendor_is_who_made_the_device() {
    for (kind, name, stated, id, expected) in [
        ("GPU", "AMD Radeon Pro 560 Compute Engine", "AMD", 0x1021c00, "AMD"),
        ("GPU", "Apple M2", "Apple", 0x1027f00, "Apple"),
        ("GPU", "gfx1100", "", 0x1002, "AMD"),
        ("GPU", "D3D12 adapter", "Microsoft", 0x10de, "NVIDIA"),
        ("GPU", "Mali-G78", "FIXME", 0x92020010, "Arm"),
        ("GPU", "FD643", "Qualcomm", 0, "Qualcomm"),
        ("GPU", "Harmony Station", "Charm Corporation", 0, "other"),
        ("GPU", "llvmpipe (LLVM 15)", "Intel", 0x8086, "other"),
        ("CPU", "AMD EPYC 7763", "Intel(R) Corporation", 0x8086, "AMD"),
        (
            "CPU",
            "Intel(R) Core(TM) i7 with Radeon Graphics",
            "Advanced Micro Devices",
            0x1002,
            "Intel",
        ),
        ("CPU", "pthread-haswell", "AuthenticAMD", 0x8086, "AMD"),
        ("CPU", "QEMU Virtual CPU", "Intel(R) Corporation", 0x8086, "other"),
    ] {
        assert_eq!(vendor(kind, name, stated, id), expected, "{name}");
    }
}

#[test]
#[ignore = "needs the table of real devices' identities"]
fn real_devices_get_their_vendor() {
    let table = std::fs::read_to_string(reference_data("reference/identities.tsv")).unwrap();
    assert!(table.lines().count() > 20);
    for row in table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let id = u32::from_str_radix(row[4].trim_start_matches("0x"), 16).unwrap_or_default();
        let expected = if row[7].starts_with("none") { "other" } else { row[7] };
        assert_eq!(vendor(&row[5].replace('?', "GPU"), row[2], row[3], id), expected, "{row:?}");
    }
}

#[test]
fn the_multiple_comes_from_the_devices_keys_and_else_from_custom() {
    let preferred = "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE";
    for (kind, name, keys, expected) in [
        (
            "GPU",
            "NVIDIA X",
            json!({"CL_DEVICE_WARP_SIZE_NV": 16, preferred: 128}),
            Some((16, Basis::WarpSize)),
        ),
        (
            "GPU",
            "Radeon",
            json!({"CL_DEVICE_WAVEFRONT_WIDTH_AMD": 32}),
            Some((32, Basis::WavefrontWidth)),
        ),
        (
            "CPU",
            "Xeon",
            json!({"CL_DEVICE_WAVEFRONT_WIDTH_AMD": 0, preferred: 128}),
            Some((128, Basis::PreferredMultiple)),
        ),
        ("GPU", "GeForce", json!({}), Some((32, Basis::VendorCustom))),
        ("GPU", "Radeon", json!({}), Some((64, Basis::VendorCustom))),
        ("CPU", "Xeon", json!({}), Some((8, Basis::VendorCustom))),
        ("CPU", "Ryzen", json!({}), None),
    ] {
        let multiple = record(with(device(name, kind), keys)).work_group_multiple();
        assert_eq!(multiple.map(|multiple| (multiple.size, multiple.basis)), expected, "{name}");
    }
}

#[test]
fn what_is_derived_is_worked_out_afresh_on_loading() {
    let mut machine = recorded(&["nvidia-h200"]);
    machine["platforms"][0]["devices"][0]["derived"] = json!({"vendor": "stale"});
    let derived = &from(&machine, &["--json"]).json(0)["platforms"][0]["devices"][0]["derived"];
    assert_eq!(derived, &json!({"vendor": "NVIDIA", "work_group_multiple": 32}));
}

#[test]
fn versions_and_extensions_are_read_as_words() {
    let gpu = record(device("Zephyr 9", "GPU"));
    assert_eq!(gpu.opencl_version().unwrap().to_string(), "3.0.0");
    assert_eq!((gpu.supports("cl_khr_fp16"), gpu.has_fp64()), (Some(false), true));
}

fn at_khr(domain: u32) -> Json {
    let address =
        json!({"pci_domain": domain, "pci_bus": 0xc1, "pci_device": 2, "pci_function": 1});
    with(device("Radeon", "GPU"), json!({"CL_DEVICE_PCI_BUS_INFO_KHR": address}))
}

fn at_amd() -> Json {
    with(
        device("Radeon", "GPU"),
        json!({"CL_DEVICE_TOPOLOGY_AMD": {"type": 1, "bus": 0xc1, "device": 2, "function": 1}}),
    )
}

#[test]
fn the_pci_address_comes_from_whichever_key_has_it() {
    let nvidia = with(
        device("GeForce", "GPU"),
        json!({"CL_DEVICE_PCI_BUS_ID_NV": 0xc1, "CL_DEVICE_PCI_SLOT_ID_NV": 6}),
    );
    let addresses = [at_khr(3), at_amd(), nvidia]
        .map(|device| record(device).pci_address().unwrap().to_string());
    assert_eq!(addresses, ["0003:c1:02.1", "c1:02.1", "c1:06.0"]);
}

#[test]
fn a_stated_multiple_beats_the_vendors_custom_which_is_marked() {
    let mut radeon = with(device("gfx1101", "GPU"), json!({"CL_DEVICE_VENDOR_ID": 0x1002}));
    let shown = |gpu: &Json| {
        let machine = dump([platform("A", [gpu.clone()])]);
        let derived = &from(&machine, &["--json"]).json(0)["platforms"][0]["devices"][0]["derived"];
        (derived.clone(), from(&machine, &words("--format summary")).exits(0))
    };
    let (derived, summary) = shown(&radeon);
    assert_eq!(derived["work_group_multiple_is_custom"], true);
    assert_has(&summary, "  64 (custom)  ");

    let info = json!({"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": 32});
    radeon["objects"] = json!({"work_group": {"info": info}});
    let (derived, summary) = shown(&radeon);
    assert_eq!(derived, json!({"vendor": "AMD", "work_group_multiple": 32}));
    assert_has(&summary, "  32  ");
}

#[test]
fn one_card_is_marked_but_cards_that_differ_only_by_domain_are_not() {
    let marks = |first: Vec<Json>, second: Vec<Json>| {
        let table =
            from(&dump([platform("A", first), platform("B", second)]), &words("--format summary"))
                .exits(0);
        Vec::from_iter(
            table.lines().filter_map(|line| Some(line.split_once(" B  ")?.1.trim().to_owned())),
        )
    };
    assert_eq!(marks(vec![at_khr(0), at_khr(1)], vec![at_khr(1)]), ["same card as opencl:gpu:1"]);
    // The tiles of one card share its address.
    let tile = |number: u8| {
        with(
            at_khr(0),
            json!({"CL_DEVICE_UUID": format!("00000000-0000-0000-0000-00000000000{number}")}),
        )
    };
    assert_eq!(marks(vec![tile(1), tile(2)], vec![tile(2)]), ["same card as opencl:gpu:1"]);
    assert_eq!(marks(vec![at_khr(0)], vec![at_amd()]), ["probably the same card as opencl:gpu:0"]);
    assert_eq!(marks(vec![at_khr(0), at_khr(1)], vec![at_amd(), at_amd()]), [""; 0]);
}
