//! Whole objects, the types of their answers, and the table that describes them.

use cl_info::types::{
    CommandExecutionStatus, ContextProperties, DevicePartitionProperty, ErrorCode, ImageFormat,
};
use cl_info::{
    Abi, ContextInfo, DeviceInfo, ErrorKind, EventInfo, Info, KernelArgInfo, KeyInfo, Optional,
    PipeInfo, ProgramInfo, Query, Source, Value, ValueKind, device, image, program,
};
use serde_json::json;
use std::collections::HashSet;

/// Answers by the keys' numbers. Every other key is unsupported.
struct Answers(Vec<(u32, Result<Vec<u8>, ErrorKind>)>);

impl Source for Answers {
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind> {
        let (_, answer) =
            self.0.iter().find(|(id, _)| *id == key.id()).ok_or(ErrorKind::Unsupported)?;
        answer.as_deref().map(read).map_err(|kind| *kind)
    }
}

fn says<Q: Query>(key: Q, bytes: &[u8]) -> Info<Q, Answers> {
    Info::new(Answers(vec![(key.info().id(), Ok(bytes.into()))]))
}

fn words(words: &[usize]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

#[test]
fn each_key_has_a_line_and_a_place_in_one_of_three_maps() {
    let pipe = Info::<PipeInfo, _>::new(Answers(vec![
        (PipeInfo::PacketSize.id(), Ok(4_u32.to_ne_bytes().into())),
        (PipeInfo::Properties.id(), Err(ErrorKind::NotRecorded)),
    ]));
    let lines = "CL_PIPE_PACKET_SIZE  4\n\
                 CL_PIPE_MAX_PACKETS  error: CL_INVALID_VALUE\n\
                 CL_PIPE_PROPERTIES   not asked: not recorded";
    assert_eq!(pipe.to_string(), lines);
    let maps = json!({
        "info": {"CL_PIPE_PACKET_SIZE": 4},
        "errors": {"CL_PIPE_MAX_PACKETS": "CL_INVALID_VALUE"},
        "not_asked": {"CL_PIPE_PROPERTIES": "not recorded"},
    });
    assert_eq!(serde_json::to_value(&pipe).unwrap(), maps);
}

#[test]
fn a_drivers_text_stays_on_its_line() {
    let text = says(ProgramInfo::Source, b"a\nb\x1b[2J\0").to_string();
    assert_eq!(text.lines().count(), ProgramInfo::ALL.len());
    assert!(text.contains(r"a\nb\u{1b}[2J"), "{text}");
}

#[test]
fn a_binary_is_serialized_whole_and_only_dumps_and_lines_have_its_size() {
    let bytes = [&3_u64.to_ne_bytes()[..], b"\x7fEL"].concat();
    let (info, key) = (says(ProgramInfo::Binaries, &bytes), program::BINARIES.info());
    let value = info.value(ProgramInfo::Binaries).unwrap();
    assert_eq!(serde_json::to_value(&info).unwrap()["info"][key.name()], json!(["7f454c"]));
    assert_eq!(key.value_from_json(&value.to_json()).as_ref(), Some(&value));
    assert_eq!(key.encode(&value, Abi::NATIVE, |_| None).as_ref(), Some(&bytes));
    assert_eq!(key.decode(&bytes, Abi::NATIVE).unwrap().to_json(), json!(["3 bytes"]));
    assert!(info.to_string().contains("{ 3 bytes }"));
}

#[test]
fn properties_come_by_name_and_in_pairs() {
    // A value may be 0, or the number of another property.
    let bytes = words(&[0x1085, 0, 0x7777, 0x1084, 0]);
    let properties = says(ContextInfo::Properties, &bytes).properties().unwrap();
    assert_eq!(properties.get(ContextProperties::INTEROP_USER_SYNC), Some(&Value::Bool(false)));
    assert_eq!(properties.get(0x7777), Some(&Value::Integer(0x1084)));
    assert_eq!(properties.get(ContextProperties::PLATFORM), None);
    assert_eq!(properties.iter().count(), 2);

    let partition = says(DeviceInfo::PartitionType, &words(&[0x1087, 3, 1, 0, 0]));
    let counts = partition.partition_type().unwrap();
    assert_eq!(counts.get(DevicePartitionProperty::BY_COUNTS), Some(&Value::from(vec![3, 1])));
}

#[test]
fn a_text_that_is_a_list_gives_its_items() {
    let extensions = says(DeviceInfo::Extensions, b"cl_a  cl_b \0").extensions_list();
    assert_eq!(extensions.unwrap(), ["cl_a", "cl_b"]);
    let names = says(ProgramInfo::KernelNames, b"one; two;\0").kernel_names_list();
    assert_eq!(names.unwrap(), ["one", "two"]);
}

#[test]
fn a_failed_event_gives_its_error() {
    let event = says(EventInfo::CommandExecutionStatus, &(-5_i32).to_ne_bytes());
    let status = event.command_execution_status().unwrap();
    assert_eq!(status.error(), Some(ErrorCode::OUT_OF_RESOURCES));
    assert_eq!(status.to_string(), "CL_OUT_OF_RESOURCES");
    assert_eq!("CL_OUT_OF_RESOURCES".parse(), Ok(status));
    assert_eq!(serde_json::to_string(&status).unwrap(), "-5", "as dumps have always had it");
    assert_eq!(CommandExecutionStatus::COMPLETE.error(), None);
}

#[test]
fn a_code_with_no_name_keeps_its_number_and_has_a_meaning() {
    let code = ErrorCode::from_raw(-9999);
    assert!(ErrorCode::unnamed().any(|unnamed| unnamed == code));
    assert_eq!((code.name(), code.to_string()), (None, "-9999".into()));
    assert!(code.meaning().unwrap().contains("NVIDIA"));
    assert_eq!(ErrorCode::from_raw(-9998).meaning(), None);
}

#[test]
fn optional_hides_that_arguments_were_not_kept() {
    let name = |code| {
        let answers = Answers(vec![(KernelArgInfo::Name.id(), Err(ErrorKind::Driver(code)))]);
        Info::<KernelArgInfo, _>::new(answers).name().optional().map_err(|error| error.code())
    };
    assert_eq!(name(ErrorCode::KERNEL_ARG_INFO_NOT_AVAILABLE), Ok(None));
    assert_eq!(name(ErrorCode::INVALID_ARG_INDEX), Err(Some(ErrorCode::INVALID_ARG_INDEX)));
}

#[test]
fn plain_structs_are_copied_and_hashed() {
    let bytes = [0x10B5_u32, 0x10DE].map(u32::to_ne_bytes);
    let format: ImageFormat =
        says(cl_info::ImageInfo::Format, bytes.as_flattened()).format().unwrap();
    assert_eq!(HashSet::from([format, format]).len(), 1);
}

/// The offsets are those of the structs in Khronos's C headers.
#[test]
fn the_table_gives_the_layout_of_structs() {
    let layout = |key: &KeyInfo| {
        Vec::from_iter(key.members(Abi::NATIVE).iter().map(|it| (it.name, it.c_type, it.offset)))
    };
    let families = device::QUEUE_FAMILY_PROPERTIES_INTEL.info();
    assert_eq!(layout(families)[2], ("count", "cl_uint", 16));
    assert_eq!((families.size(Abi::NATIVE), families.item_size(Abi::NATIVE)), (None, Some(88)));
    assert_eq!(layout(device::TOPOLOGY_AMD.info())[1], ("bus", "cl_uchar", 21));
    assert_eq!(layout(device::ILS_WITH_VERSION.info())[1], ("name", "char[64]", 4));
    assert_eq!(layout(device::NAME.info()), []);
    let order = image::FORMAT.info().members(Abi::NATIVE)[0].kind;
    assert!(matches!(order, ValueKind::Enum(names) if names.c_type() == "cl_channel_order"));
    let old_names = device::QUEUE_PROPERTIES.info().deprecated_names();
    assert_eq!(old_names, [("CL_DEVICE_QUEUE_PROPERTIES", (2, 0))]);
}
