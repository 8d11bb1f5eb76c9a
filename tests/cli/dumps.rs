//! Saving and reading dumps.

use crate::machines::*;
use crate::rig::*;
use cl_inventory::Inventory;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

fn gpu(dump: &mut Json) -> &mut Json {
    &mut dump["platforms"][0]["devices"][0]
}

fn read_text(text: impl AsRef<[u8]>) -> Run {
    let rig = Rig::new();
    rig.file("dump.json", text);
    rig.run(&["--from", "dump.json", "--json"])
}

#[test]
fn values_are_spelt_as_the_manual_says() {
    let mut dump = recorded(&["nvidia-h200"]);
    assert_fits_schema(&dump);
    let gpu = gpu(&mut dump);
    for (key, value) in [
        ("CL_DEVICE_NAME", json!("NVIDIA H200")),
        ("CL_DEVICE_TYPE", json!(["CL_DEVICE_TYPE_GPU"])),
        ("CL_DEVICE_VENDOR_ID", json!(0x10de)),
        ("CL_DEVICE_MAX_COMPUTE_UNITS", json!(132)),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES", json!([1024, 1024, 64])),
        ("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", json!("CL_READ_WRITE_CACHE")),
        ("CL_DEVICE_NUMERIC_VERSION", json!("3.0.0")),
        ("CL_DEVICE_AVAILABLE", json!(true)),
        ("CL_DEVICE_PLATFORM", json!("platform 0")),
        ("CL_DEVICE_LUID", Json::Null),
    ] {
        assert_eq!(gpu["info"].get(key), Some(&value), "{key}");
    }
    assert_eq!(gpu["filter"], "opencl:gpu:0");
    assert_eq!(gpu["errors"]["CL_DEVICE_BOARD_NAME_AMD"], "CL_INVALID_VALUE");
    let wrong_type = "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR";
    assert_eq!(gpu["errors"][wrong_type], "malformed: 14 bytes, for a type of 4");
    assert_eq!(gpu["raw"][wrong_type], "4f70656e434c204320312e322000");
}

#[test]
fn a_dump_reads_back_to_the_same_bytes() {
    let live = Rig::replaying(&captured(&CAPTURES), "").run(&["--all", "--json"]).exits(0);
    let sample = Rig::new().run(&["--sample", "--all", "--json"]).exits(0);
    for text in [live, sample] {
        assert_fits_schema(&serde_json::from_str(&text).unwrap());
        assert_eq!(read_text(&text).exits(0), text);
    }
}

/// Whether `new` has all that `old` has. Later releases may add fields.
fn keeps(new: &Json, old: &Json) -> bool {
    match old {
        Json::Object(fields) => fields.iter().all(|(name, old)| {
            name == "derived" || new.get(name).is_some_and(|new| keeps(new, old))
        }),
        Json::Array(items) => new.as_array().is_some_and(|new| {
            new.len() == items.len() && new.iter().zip(items).all(|(new, old)| keeps(new, old))
        }),
        _ => new == old,
    }
}

/// The file is what the first release saved, and must never change.
#[test]
fn a_dump_of_format_1_opens_whole() {
    let old = serde_json::from_str(include_str!("../fixtures/dump-format-1.json")).unwrap();
    assert!(keeps(&from(&old, &["--json"]).json(0), &old));
}

/// The file is what the second release saved of a driver that crashed, less the refused keys.
#[test]
fn a_dump_of_the_second_release_opens_whole() {
    let old = serde_json::from_str(include_str!("../fixtures/dump-with-causes.json")).unwrap();
    assert!(keeps(&from(&old, &["--json"]).json(3), &old));
}

#[test]
fn a_dump_of_a_later_release_is_saved_again_whole() {
    let mut dump: Json =
        serde_json::from_str(include_str!("../fixtures/dump-with-causes.json")).unwrap();
    let driver = &mut dump["drivers"][0];
    driver["causes"][0]["ending"] = json!({"melted": {"degrees": 400}});
    driver["causes"].as_array_mut().unwrap().push(json!({"cause": "out-of-orbit", "by": [1, 2]}));
    driver["detail"] = "it melted in clGetDeviceInfo\nit has left its orbit".into();
    driver["signed_by"] = "Acme".into();
    dump["taken_with"] = json!({"release": 9});
    gpu(&mut dump)["temperature"] = 40.into();
    assert!(keeps(&from(&dump, &["--json"]).json(3), &dump));
    assert_has(&from(&dump, &[]).exits(3), "it has left its orbit");
}

#[test]
fn later_fields_of_a_failed_call_and_of_image_formats_are_kept_and_are_no_difference() {
    let mut old = Rig::new().run(&["--sample", "--all", "--json"]).json(0);
    let failed_call = json!({"function": "clCreateSampler", "error": "CL_OUT_OF_RESOURCES"});
    gpu(&mut old)["objects"]["sampler"] = json!({
        "not_made": "clCreateSampler failed: CL_OUT_OF_RESOURCES",
        "failed_call": failed_call,
    });
    let mut later = old.clone();
    let objects = &mut gpu(&mut later)["objects"];
    objects["sampler"]["failed_call"]["attempts"] = 2.into();
    objects["image_formats"]["formats"][0]["tiling"] = json!(["linear"]);
    assert!(keeps(&from(&later, &["--json"]).json(0), &later));

    let folder = tempfile::tempdir().unwrap();
    let files = [("old.json", old), ("later.json", later)].map(|(name, dump)| {
        let path = folder.path().join(name);
        std::fs::write(&path, dump.to_string()).unwrap();
        path.to_str().unwrap().to_owned()
    });
    Rig::new().run(&["diff", &files[0], &files[1]]).exits(0);
}

#[test]
fn the_schema_types_each_value() {
    let mut dump = recorded(&["pocl-3.1"]);
    gpu(&mut dump)["info"]["CL_DEVICE_MAX_WORK_ITEM_SIZES"][1] = "many".into();
    let schema = serde_json::from_str(include_str!("../../docs/dump.schema.json")).unwrap();
    let error = jsonschema::validate(&schema, &dump).unwrap_err();
    assert!(error.instance_path().as_str().ends_with("/CL_DEVICE_MAX_WORK_ITEM_SIZES/1"));
}

#[test]
fn the_schema_refuses_what_is_no_dump() {
    let mut dump = recorded(&["pocl-3.1"]);
    gpu(&mut dump)["errors"]["CL_DEVICE_NAME"] = "oops".into();
    let schema = serde_json::from_str(include_str!("../../docs/dump.schema.json")).unwrap();
    let error = jsonschema::validate(&schema, &dump).unwrap_err();
    assert_eq!(error.instance_path().as_str(), "/platforms/0/devices/0/errors/CL_DEVICE_NAME");
    from(&dump, &[]).refuses("\"oops\" is no OpenCL error");
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let clean = Rig::new().run(&["--sample", "--all", "--json"]).exits(0);
    let mut sorted: Json = serde_json::from_str(&clean).unwrap();
    sorted.sort_all_objects();
    let aliased = clean.replace("CL_DEVICE_QUEUE_PROPERTIES", "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES");
    for text in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), sorted.to_string(), aliased] {
        assert_eq!(read_text(text).exits(0), clean);
    }
}

#[test]
fn a_dump_from_another_kind_of_host_reads_correctly() {
    for (order, sizes) in
        [("little", "000400000004000040000000"), ("big", "000004000000040000000040")]
    {
        let mut dump =
            dump([platform("Acme CL", [json!({"raw": {"CL_DEVICE_MAX_WORK_ITEM_SIZES": sizes}})])]);
        (dump["pointer_bits"], dump["byte_order"]) = (32.into(), order.into());
        for mut read in
            [from(&dump, &["--json"]).json(0), Rig::replaying(&dump, "").run(&["--json"]).json(0)]
        {
            assert_eq!(
                gpu(&mut read)["info"]["CL_DEVICE_MAX_WORK_ITEM_SIZES"],
                json!([1024, 1024, 64])
            );
        }
    }
}

#[test]
fn keys_and_kinds_of_a_newer_registry_are_kept() {
    let mut dump = one_gpu();
    gpu(&mut dump)["info"]["CL_DEVICE_FUTURE"] = json!({"lanes": [1, 2]});
    gpu(&mut dump)["objects"]["tensor"] =
        json!({"info": {"CL_TENSOR_RANK": 3}, "errors": {}, "raw": {}});
    let bits = json!(["CL_DEVICE_SVM_ATOMICS", "CL_DEVICE_SVM_FUTURE"]);
    gpu(&mut dump)["info"]["CL_DEVICE_SVM_CAPABILITIES"] = bits.clone();
    let mut again = from(&dump, &["--json"]).json(0);
    assert_eq!(gpu(&mut again)["info"]["CL_DEVICE_SVM_CAPABILITIES"], bits);
    assert_eq!(gpu(&mut again)["objects"], gpu(&mut dump)["objects"]);
    assert_eq!(gpu(&mut again)["info"]["CL_DEVICE_FUTURE"], json!({"lanes": [1, 2]}));
    assert_has(&from(&dump, &[]).exits(0), r#"{"lanes":[1,2]}"#);
}

#[test]
fn a_damaged_file_gets_its_cause() {
    let good = one_gpu().to_string();
    let edited = |old, new| good.replace(old, new).into_bytes();
    for (text, cause) in [
        (Vec::new(), "the file is empty"),
        (good[..good.len() / 2].into(), "truncated"),
        (b"[1, 2]".into(), "not a dump"),
        (b"{}".into(), "not a dump"),
        (b"{\"platforms\": [\"\xe9\"]}".into(), "neither UTF-8 nor UTF-16"),
        (edited("\"source\":", "\"source\""), "its JSON is damaged"),
        (edited("\"format\":1", "\"format\":2"), "format 2 is newer"),
        (
            edited(":40,", ":-1,"),
            "platform 0: device 0: CL_DEVICE_MAX_COMPUTE_UNITS: -1 is not a cl_uint",
        ),
        (edited(":40,", ":40,\"CL_DEVICE_NAME\":\"\","), "CL_DEVICE_NAME is there twice"),
        (vec![b' '; (64 << 20) + 1], "larger than the limit of 64 MiB"),
    ] {
        read_text(text).refuses(cause);
    }
    Rig::new().run(&["--from", "absent.json"]).refuses("cannot read absent.json");
}

#[test]
fn a_dump_after_a_banner_or_in_utf_16_reads_the_same() {
    let clean = Rig::new().run(&["--sample", "--json"]).exits(0);
    assert_eq!(read_text(format!("Welcome to node01\n{clean}")).exits(0), clean);
    let units = || "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    assert_eq!(read_text(Vec::from_iter(units().flat_map(u16::to_le_bytes))).exits(0), clean);
    assert_eq!(read_text(Vec::from_iter(units().flat_map(u16::to_be_bytes))).exits(0), clean);
}

/// Each shape is just past its limit. At 64 MiB it would take gigabytes.
#[test]
#[cfg(target_os = "linux")]
fn a_dump_of_any_shape_is_refused_before_it_takes_a_gigabyte() {
    let repeated = |item: &str, count: usize| vec![item; count].join(",");
    let numbered =
        |count: usize, item: fn(usize) -> String| Vec::from_iter((0..count).map(item)).join(",");
    let with_devices = |devices: String| {
        dump([platform("Acme CL", [])])
            .to_string()
            .replace("\"devices\":[]", &format!("\"devices\":[{devices}]"))
    };
    let with_table =
        |name: &str, keys: String| with_devices(format!(r#"{{"index":0,"{name}":{{{keys}}}}}"#));
    let deep = format!("{}{}{}", "[".repeat(100), repeated("0", 100_000), "]".repeat(100));
    for text in [
        with_table("info", format!(r#""CL_X":[{}]"#, repeated("0", 4_000_000))),
        with_table("info", format!(r#""CL_X":[{}]"#, repeated(r#"{"":0}"#, 600_000))),
        with_table("info", format!(r#""CL_X":{deep}"#)),
        with_table("info", numbered(610_000, |n| format!(r#""{n}":0"#))),
        with_table("info", format!(r#""CL_DEVICE_EXTENSIONS":"{}""#, "a ".repeat(3_100_000))),
        with_table("raw", format!(r#""CL_DEVICE_SPIRV_EXTENSIONS":"{}""#, "00".repeat(3_100_000))),
        with_devices(numbered(80_000, |n| format!(r#"{{"index":{n}}}"#))),
    ] {
        let rig = Rig::new();
        rig.file("dump.json", text);
        let script = format!("ulimit -v 1000000; exec '{CLI}' --from dump.json --json");
        rig.run_program("sh", &["-c", &script]).refuses("more than the limit of");
    }
}

#[test]
fn an_edit_that_raw_would_override_is_refused() {
    let mut dump = recorded(&["pocl-3.1"]);
    gpu(&mut dump)["info"]["CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"] =
        json!(["CL_DEVICE_QUEUE_SUPPORTED"]);
    from(&dump, &[])
        .refuses("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: \"raw\" would override this edit");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_answers_survive_saving(
        bytes in prop_oneof!["[0-9a-f]{8}", "[0-9a-f]{16}", "([0-9a-f]{2}){0,70}"],
    ) {
        let keys = cl_inventory::cl_info::device::COMMAND.keys().iter();
        let raw: Json = keys.map(|key| (key.name(), bytes.clone())).collect();
        let dump = dump([platform("Acme CL", [json!({"raw": raw})])]).to_string();
        let first = Inventory::read(dump.as_bytes()).unwrap();
        let second = Inventory::read(first.to_json().as_bytes()).unwrap();
        let answers = |machine: &Inventory| {
            let answers = machine.devices().flat_map(|device| device.answers.iter());
            answers.map(|(key, answer)| (key.name(), answer.clone())).collect::<Vec<_>>()
        };
        prop_assert_eq!(answers(&first), answers(&second));
    }
}
