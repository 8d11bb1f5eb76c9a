//! The loader's order and rules, on made-up hosts.

use super::*;

const VENDORS: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";

fn key(path: &str, values: &[(&str, Data)]) -> RegistryKey {
    let value = |(name, data): &(&str, Data)| Value { name: name.to_string(), data: data.clone() };
    RegistryKey { path: path.into(), values: values.iter().map(value).collect() }
}

fn node(key: &str, library: Option<&str>) -> DeviceNode {
    let driver_name = library.map(|library| Data::Text(library.into()));
    DeviceNode { key: key.into(), driver_name, awaits_restart: false }
}

fn device(node: DeviceNode, components: Vec<DeviceNode>) -> DisplayDevice {
    DisplayDevice { node, components, ..Default::default() }
}

fn restarting(node: DeviceNode) -> DeviceNode {
    DeviceNode { awaits_restart: true, ..node }
}

fn libraries(registered: Vec<Registration>) -> Vec<String> {
    registered.into_iter().map(|registration| registration.library).collect()
}

#[test]
fn the_five_sources_come_in_order_and_each_dll_once() {
    let host = Registrations {
        adapter_drivers: vec![r"C:\Store\nv.dll".into()],
        display_devices: vec![
            device(node("0000", Some("igdrcl.dll")), vec![]),
            device(node("0001", Some(r"c:\store\NV.DLL")), vec![]),
        ],
        package_driver: Some("on12.dll".into()),
        vendors: key(VENDORS, &[("cpu.dll", Data::Dword(0)), ("mine.dll", Data::Dword(0))]),
        ..Default::default()
    };
    let expected = [
        Registration::new("mine.dll", "OCL_ICD_FILENAMES"),
        Registration::new("yours.dll", "OCL_ICD_FILENAMES"),
        Registration::new(r"C:\Store\nv.dll", "the graphics adapter"),
        Registration::new("igdrcl.dll", "0000"),
        Registration::new("on12.dll", "the OpenCL compatibility pack"),
        Registration::new("cpu.dll", VENDORS),
    ];
    assert_eq!(host.drivers(Some("mine.dll;;yours.dll")), expected);
}

#[test]
fn an_elevated_loader_ignores_both_variables() {
    let host = Registrations { is_elevated: true, ..Default::default() };
    assert_eq!(host.drivers(Some("mine.dll")), []);
    assert_eq!(host.layers(Some("mine.dll")), []);
}

#[test]
fn a_value_of_another_type_is_skipped_if_short_and_ends_the_list_if_long() {
    let long_name = "x".repeat(1024);
    for (name, data, expected) in [
        ("b", Data::Dword(1), &["a", "c"][..]),
        ("b", Data::Text("0".into()), &["a", "c"]),
        ("b", Data::Text("abc".into()), &["a", "c"]),
        ("b", Data::Text("abcd".into()), &["a"]),
        ("b", Data::Other(4), &["a", "c"]),
        ("b", Data::Other(8), &["a"]),
        (&long_name, Data::Dword(0), &["a"]),
    ] {
        let values = [("a", Data::Dword(0)), (name, data.clone()), ("c", Data::Dword(0))];
        let host = Registrations { vendors: key(VENDORS, &values), ..Default::default() };
        assert_eq!(libraries(host.drivers(None)), expected, "{data:?}");
    }
}

#[test]
fn a_device_falls_back_on_its_first_ready_component() {
    let components = || {
        vec![
            node("audio", None),
            restarting(node("old", Some("old.dll"))),
            node("new", Some("new.dll")),
            node("spare", Some("spare.dll")),
        ]
    };
    let driver = |own| device(own, components()).driver();
    assert_eq!(driver(node("own", Some("own.dll"))), Some(Registration::new("own.dll", "own")));
    assert_eq!(driver(node("own", None)), Some(Registration::new("new.dll", "new")));
    assert_eq!(driver(restarting(node("own", Some("own.dll")))), None);
}

#[test]
fn layers_go_by_rank_and_then_by_the_variable() {
    let values = [("late", Data::Dword(9)), ("text", Data::Other(1)), ("early", Data::Dword(2))];
    let host = Registrations { layers: key("Layers", &values), ..Default::default() };
    assert_eq!(libraries(host.layers(Some("mine"))), ["early", "late", "mine"]);
}
