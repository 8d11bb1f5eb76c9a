//! A row that old releases of clinfo get wrong under `--raw`.

use cl_dump::ReportFormat;
use cl_dump::schema::Dump;
use cl_info::device::{QUEUE_ON_DEVICE_PROPERTIES, QUEUE_ON_HOST_PROPERTIES};

/// When a device's own queues have no property, clinfo up to 2.2.17.10.25 prints the row of the
/// host's queues again. A report does not name its release, so such a pair leaves the key unknown.
pub fn forget(mut dump: Dump) -> Dump {
    if dump.import.as_ref().is_none_or(|import| import.format != ReportFormat::ClinfoRaw) {
        return dump;
    }
    let (on_device, on_host) = (QUEUE_ON_DEVICE_PROPERTIES.info(), QUEUE_ON_HOST_PROPERTIES.info());
    for device in dump.platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
        let value = device.answers.value(on_device);
        if value.is_some() && value == device.answers.value(on_host) {
            device.answers.remove(on_device.id());
        }
    }
    dump
}

#[test]
fn a_repeated_row_is_unknown() {
    let is_known = |on_device: &str| {
        let text = format!(
            "#PLATFORMS  1\n[A/*]  CL_PLATFORM_NAME  Acme\n[A/*]  #DEVICES  1\n[A/0]  CL_DEVICE_NAME  Zephyr\n\
             [A/0]  CL_DEVICE_QUEUE_ON_HOST_PROPERTIES  CL_QUEUE_PROFILING_ENABLE\n\
             [A/0]  CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES  {on_device}\n\
             [A/0]  CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE  0\n"
        );
        let dump = crate::read(&text, false).unwrap();
        dump.platforms[0].devices[0].answers.value(QUEUE_ON_DEVICE_PROPERTIES.info()).is_some()
    };
    assert!(is_known("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE"));
    assert!(!is_known("CL_QUEUE_PROFILING_ENABLE"));
}
