//! The query protocol against drivers that get it wrong, and against ones that answer at random.

use super::fetch::{Driver, LARGE_LIMIT, LIMIT, SLACK, answer};
use crate::types::ErrorCode;
use crate::{Abi, COMMANDS, DeviceInfo, ErrorKind, Info, KeyInfo, Malformed, Source, Type};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::Cell;

type Reply = Result<usize, ErrorKind>;

struct Fake<F>(F);

impl<F: Fn(u32, &mut [u8], usize) -> Reply> Driver for Fake<F> {
    fn call(&self, key: u32, buffer: &mut [u8], offered: usize) -> Reply {
        self.0(key, buffer, offered)
    }
}

impl<F: Fn(u32, &mut [u8], usize) -> Reply> Source for Fake<F> {
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind> {
        answer(self, key, read)
    }
}

fn device(driver: impl Fn(u32, &mut [u8], usize) -> Reply) -> Info<DeviceInfo, impl Source> {
    Info::new(Fake(driver))
}

/// As the specification has it.
fn give(bytes: &[u8], buffer: &mut [u8], offered: usize) -> Reply {
    match offered {
        0 => {}
        _ if offered < bytes.len() => return Err(ErrorKind::Unsupported),
        _ => buffer[..bytes.len()].copy_from_slice(bytes),
    }
    Ok(bytes.len())
}

fn says(bytes: &[u8]) -> Info<DeviceInfo, impl Source> {
    device(move |_, buffer, offered| give(bytes, buffer, offered))
}

fn why<T: std::fmt::Debug>(result: crate::Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn an_integer_is_read_at_the_width_that_it_came_in() {
    assert_eq!(says(&5_u32.to_ne_bytes()).device_enqueue_capabilities().unwrap().as_raw(), 5);
    assert_eq!(says(&7_u64.to_ne_bytes()).max_compute_units().unwrap(), 7);
    assert_eq!(
        why(says(&u64::MAX.to_ne_bytes()).max_compute_units()),
        Malformed::OutOfRange.into()
    );
}

#[test]
fn errors_name_the_key_and_the_cause() {
    let message = |result: crate::Result<_>| result.map(|_: u32| ()).unwrap_err().to_string();
    let fails = |kind| device(move |_, _, _| Err(kind)).vendor_id();
    let prefix = "clGetDeviceInfo(CL_DEVICE_VENDOR_ID): ";
    assert_eq!(
        message(fails(ErrorKind::Unsupported)),
        format!("{prefix}unsupported (CL_INVALID_VALUE)")
    );
    assert_eq!(
        message(fails(ErrorKind::Driver(ErrorCode::from_raw(-6)))),
        format!("{prefix}the driver returned CL_OUT_OF_HOST_MEMORY")
    );
    assert_eq!(
        message(says(b"OpenCL C 1.2 \0").vendor_id()),
        format!("{prefix}malformed: 14 bytes, for a type of 4")
    );
}

#[test]
fn strings_end_at_their_terminator_or_their_end() {
    for (bytes, text) in
        [(&b"log\0\0\0junk"[..], "log"), (b"open", "open"), (b"", ""), (b"a\xff\0", "a\u{fffd}")]
    {
        assert_eq!(says(bytes).name().unwrap(), text);
    }
}

#[test]
fn an_empty_list_is_not_fetched() {
    let nvidia =
        device(|_, _, offered| if offered == 0 { Ok(0) } else { Err(ErrorKind::Unsupported) });
    assert_eq!(nvidia.ils_with_version().unwrap(), []);
}

#[test]
fn a_value_counts_though_no_size_is_reported() {
    let intel =
        device(|_, buffer, offered| give(&64_usize.to_ne_bytes(), buffer, offered).and(Ok(0)));
    assert_eq!(intel.max_work_group_size().unwrap(), 64);
}

#[test]
fn zeros_are_an_empty_list_of_partitions() {
    assert_eq!(says(&[0; 4]).partition_properties().unwrap(), []);
    assert_eq!(says(&[0; 32]).partition_properties().unwrap(), []);
}

#[test]
fn a_luid_that_is_not_valid_is_none() {
    let luid = |valid: u32| {
        let answer = move |key, buffer: &mut [u8], offered| match DeviceInfo::from_id(key) {
            Some(DeviceInfo::LuidValid) => give(&valid.to_ne_bytes(), buffer, offered),
            _ => give(b"stale me", buffer, offered),
        };
        device(answer).luid().unwrap()
    };
    assert_eq!((luid(0), luid(1)), (None, Some(*b"stale me")));
}

#[test]
fn amds_lists_are_sized_as_amd_wants() {
    let amd = device(|key, buffer, offered| match DeviceInfo::from_id(key) {
        Some(DeviceInfo::NumP2pDevicesAmd) => give(&3_u32.to_ne_bytes(), buffer, offered),
        _ if offered == 0 => Err(ErrorKind::Unsupported),
        _ => give(&vec![1; offered], buffer, offered),
    });
    assert_eq!(amd.global_free_memory_amd().unwrap().len(), 2);
    assert_eq!(amd.p2p_devices_amd().unwrap().len(), 3);
}

#[test]
fn amds_bus_number_is_unsigned() {
    let topology = [&1_u32.to_ne_bytes()[..], &[0; 17], &[0xc1, 2, 3]].concat();
    let found = says(&topology).topology_amd().unwrap();
    assert_eq!((found.bus, found.device, found.function), (0xc1, 2, 3));
}

#[test]
fn huge_growing_and_overlong_answers_are_malformed() {
    let huge = device(|_, _, _| Ok(usize::MAX));
    assert_eq!(why(huge.name()), Malformed::TooLarge(usize::MAX as u64).into());
    assert_eq!(why(device(|_, _, offered| Ok(offered + 1)).name()), Malformed::Unstable.into());
    let overshoots = device(|_, buffer, offered| give(b"12345678", buffer, offered * 2).and(Ok(4)));
    assert_eq!(why(overshoots.name()), Malformed::Overrun.into());
}

#[test]
fn lists_of_strings_are_followed() {
    let pointers = [c"SPV_KHR_a", c"SPV_b"].map(|name| (name.as_ptr() as usize).to_ne_bytes());
    assert_eq!(says(pointers.as_flattened()).spirv_extensions().unwrap(), ["SPV_KHR_a", "SPV_b"]);
    #[cfg(unix)]
    assert_eq!(why(says(&16_usize.to_ne_bytes()).spirv_extensions()), Malformed::BadPointer.into());
}

fn every_key() -> impl Iterator<Item = &'static KeyInfo> {
    // Only on Unix is a wild pointer caught.
    let keys = COMMANDS.iter().flat_map(|command| command.keys());
    keys.filter(|key| cfg!(unix) || !matches!(key.ty, Type::Strings))
}

/// The size that a driver claims, if it does not refuse, and how many bytes it writes.
fn any_reply() -> impl Strategy<Value = (Option<usize>, usize)> {
    let size = prop_oneof![0..140_usize, Just(4), Just(8), LIMIT..LIMIT + 2, LARGE_LIMIT + 1..];
    (proptest::option::weighted(0.9, size), 0..2 * SLACK)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_driver_causes_a_panic_a_huge_buffer_or_a_read_of_stale_memory(replies in vec(any_reply(), 1..6)) {
        const INK: u8 = 0xA5;
        for key in every_key() {
            let calls = Cell::new(0);
            let driver = Fake(|_, buffer: &mut [u8], offered| {
                assert!(offered <= if key.large { LARGE_LIMIT } else { LIMIT } && offered <= buffer.len());
                let (size, written) = replies[calls.replace(calls.get() + 1) % replies.len()];
                buffer.iter_mut().take(written).for_each(|byte| *byte = INK);
                size.ok_or(ErrorKind::Unsupported)
            });
            let _ = answer(&driver, key, |bytes| {
                let has_own_framing = matches!(key.ty, Type::Strings | Type::Binaries);
                assert!(has_own_framing || bytes.iter().all(|byte| [0, INK].contains(byte)));
                key.decode(bytes, Abi::NATIVE).map(|value| value.to_string())
            });
            prop_assert!(calls.get() <= 12, "{} took {} calls", key.name(), calls.get());
        }
    }

    #[test]
    fn any_bytes_print_safely_and_survive_encoding(
        bytes in prop_oneof![vec(any::<u8>(), 4), vec(any::<u8>(), 8), vec(any::<u8>(), 0..140)],
        is_wide: bool,
        big_endian: bool,
    ) {
        let abi = Abi::new(if is_wide { 64 } else { 32 }, big_endian).unwrap();
        for key in every_key() {
            let Ok(value) = key.decode(&bytes, abi) else { continue };
            prop_assert!(!value.to_string().contains(char::is_control), "{}", key.name());
            if let Some(encoded) = key.encode(&value, abi, |_| None).filter(|_| key.gate.is_none()) {
                let again = key.decode(&encoded, abi).map(|value| value.to_string());
                prop_assert_eq!(again, Ok(value.to_string()), "{}", key.name());
            }
        }
    }
}
