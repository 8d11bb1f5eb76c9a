//! Numbers with their units.

use cl_info::Unit;

pub fn quantity(number: i128, unit: Option<Unit>) -> String {
    match unit {
        Some(Unit::Bytes) if number < 1024 => format!("{number} bytes"),
        Some(Unit::Bytes) => format!("{number} ({})", scaled(number)),
        Some(Unit::Kibibytes) => format!("{number} KiB ({})", scaled(number * 1024)),
        Some(Unit::Bits) => format!("{number} bits"),
        Some(Unit::Celsius) => format!("{number} °C"),
        Some(Unit::Hex) => format!("{number:#x}"),
        Some(Unit::Megahertz) => format!("{number} MHz"),
        Some(Unit::Nanoseconds) => format!("{number} ns"),
        Some(Unit::Pixels) => format!("{number} pixels"),
        _ => number.to_string(),
    }
}

/// Rounds down, so that a byte short of 16 GiB does not read as 16 GiB.
pub fn scaled(bytes: i128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let hundredths = (bytes * 100) >> (10 * power);
    format!("{} {}", hundredths as f64 / 100.0, UNITS[power])
}

#[test]
fn sizes_are_exact_and_never_rounded_up() {
    let bytes = |number| quantity(number, Some(Unit::Bytes));
    assert_eq!(bytes(1023), "1023 bytes");
    assert_eq!(bytes(49152), "49152 (48 KiB)");
    assert_eq!(bytes((16 << 30) - 1), "17179869183 (15.99 GiB)");
    assert_eq!(bytes(u64::MAX.into()), "18446744073709551615 (15.99 EiB)");
    assert_eq!(quantity(1536, Some(Unit::Kibibytes)), "1536 KiB (1.5 MiB)");
}
