//! The traits that users expect of values, enums and flags.

use cl_info::types::{DeviceFpConfig, DevicePciBusInfoKhr, DeviceType, ErrorCode, ImageFormat};
use cl_info::{
    DeviceInfo, ErrorKind, Handle, Info, KeyInfo, MemObjectInfo, NameVersion, ProgramInfo, Source,
    Uuid, Value, Version,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::error::Error;

const UNNAMED: DeviceType = DeviceType::from_raw(1 << 40);

#[test]
fn flags_have_the_usual_operators_and_keep_unnamed_bits() {
    let (cpu, gpu) = (DeviceType::CPU, DeviceType::GPU);
    let mut flags = DeviceType::default();
    flags |= cpu | gpu | UNNAMED;
    assert_eq!(Vec::from_iter(flags.iter()), [cpu, gpu, UNNAMED]);
    assert_eq!(flags.iter().collect::<DeviceType>(), flags);
    assert_eq!(flags & !cpu, gpu | UNNAMED);
    assert_eq!(flags - cpu - DeviceType::CUSTOM, gpu | UNNAMED);
    assert_eq!(flags ^ (cpu | DeviceType::CUSTOM), gpu | DeviceType::CUSTOM | UNNAMED);
    assert!(cpu.intersects(flags) && !cpu.contains(flags) && !cpu.intersects(gpu));
    assert_eq!((u64::from(gpu), DeviceType::from(4)), (4, gpu));
}

#[test]
fn values_parse_from_the_text_that_they_print_as() {
    for flags in [DeviceType::empty(), DeviceType::GPU | DeviceType::DEFAULT | UNNAMED] {
        assert_eq!(flags.to_string().parse(), Ok(flags));
    }
    for code in [-30, -9999, 7].map(ErrorCode::from_raw) {
        assert_eq!(code.to_string().parse(), Ok(code));
    }
    let uuid = Uuid::from(*b"0123456789:;<=>?");
    assert_eq!(uuid.to_string().parse(), Ok(uuid));
    assert_eq!("CL_DEVICE_UUID_KHR".parse(), Ok(DeviceInfo::Uuid));
    assert_eq!("2.1".parse(), Ok(Version::new(2, 1, 0)));
    assert_eq!("3.0.19".parse(), Ok(Version::new(3, 0, 19)));
}

#[test]
fn a_text_that_is_no_value_is_refused_by_name() {
    for text in ["", "3.", "1.2.3.4", "1.1024", "1024", "-1", "OpenCL 3.0"] {
        assert!(text.parse::<Version>().is_err(), "{text}");
    }
    for text in ["", "00", "+0112233445566778899aabbccddeeff"] {
        assert!(text.parse::<Uuid>().is_err(), "{text}");
    }
    assert!("4294967296".parse::<ErrorCode>().is_err());
    let error = "CL_DEVICE_TYPE_GPU | CL_FP_FMA\x1b".parse::<DeviceType>().unwrap_err();
    assert_eq!(error.to_string(), r#""CL_FP_FMA\u{1b}" is not a value of cl_device_type"#);
}

/// Reads `json` as a `T` and as a `Value`, and requires that both write it back the same.
fn through_serde<T: Serialize + DeserializeOwned>(json: &str) -> T {
    let untyped: Value = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_string(&untyped).unwrap(), json);
    let typed: T = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_string(&typed).unwrap(), json);
    typed
}

#[test]
fn serde_spells_values_as_dumps_do() {
    let flags: DeviceType = through_serde(r#"["CL_DEVICE_TYPE_GPU","0x10000000000"]"#);
    assert_eq!(flags, DeviceType::GPU | UNNAMED);
    assert_eq!(through_serde::<ErrorCode>(r#""CL_INVALID_VALUE""#).as_raw(), -30);
    assert_eq!(through_serde::<ErrorCode>("-9999").as_raw(), -9999);
    assert_eq!(through_serde::<DeviceInfo>(r#""CL_DEVICE_NAME""#), DeviceInfo::Name);
    assert_eq!(through_serde::<Uuid>(r#""00112233-4455-6677-8899-aabbccddeeff""#).0[15], 0xff);
    assert_eq!(
        through_serde::<NameVersion>(r#"{"name":"SPIR-V","version":"1.2.0"}"#),
        NameVersion::new("SPIR-V", Version::new(1, 2, 0))
    );
    // These are in the order of C's structs, which is not that of the alphabet.
    let address = r#"{"pci_domain":1,"pci_bus":2,"pci_device":3,"pci_function":4}"#;
    assert_eq!(through_serde::<DevicePciBusInfoKhr>(address).pci_device, 3);
    let format = r#"{"image_channel_order":"CL_RGBA","image_channel_data_type":"CL_FLOAT"}"#;
    assert_eq!(through_serde::<ImageFormat>(format).image_channel_order.as_raw(), 0x10B5);
}

#[test]
fn serde_refuses_what_does_not_fit_and_trusts_no_address() {
    let error = serde_json::from_str::<DeviceFpConfig>(r#"["CL_DEVICE_TYPE_GPU"]"#).unwrap_err();
    assert_eq!(error.to_string(), r#"["CL_DEVICE_TYPE_GPU"] is no DeviceFpConfig"#);
    assert!(serde_json::from_str::<ErrorCode>("4294967296").is_err());
    assert!(serde_json::from_str::<Value>(r#"{"colour":1}"#).is_err());
    let handle: Handle = serde_json::from_str(r#""0x1000""#).unwrap();
    assert!(handle.is_recorded() && !handle.is_null() && handle.as_ptr().is_null());
    assert!(through_serde::<Handle>("null").is_null());
}

struct Fails(ErrorKind);

impl Source for Fails {
    fn answer<T>(&self, _: &KeyInfo, _: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind> {
        Err(self.0)
    }
}

#[test]
fn an_errors_source_is_the_drivers_code() {
    let lost = ErrorCode::OUT_OF_RESOURCES;
    let error = Info::<DeviceInfo, _>::new(Fails(ErrorKind::Driver(lost))).name().unwrap_err();
    assert_eq!(error.source().unwrap().downcast_ref(), Some(&lost));
}

#[test]
fn numbers_that_do_harm_never_reach_the_source() {
    let reached = ErrorKind::Driver(ErrorCode::OUT_OF_RESOURCES);
    let buffer = Info::<MemObjectInfo, _>::new(Fails(reached));
    let program = Info::<ProgramInfo, _>::new(Fails(reached));
    assert_eq!(buffer.bytes(0x10050).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(program.bytes(0x4100).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(program.bytes(0x10050).unwrap_err().kind(), reached);
}
