//! `get` and `check`.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::json;

#[test]
fn get() {
    let commands = [
        "get global_mem_size --filter gpu",
        "get CL_Device_Max_Work_Group_Sizes -d 0:0",
        "get driver-version -d 0:0",
        "get version -d 0:0",
        "get platform_version -d 0:0",
        "get icd_suffix_khr -d 0:0",
        "get type --json -d 0:0",
        "get warp_size_nv -d 0:0",
        "get glbal_mem",
        "get name --format summary",
        "-l get name",
    ];
    assert_snapshot!(transcript(&commands, |arguments| from(&several(), arguments)));
    assert_eq!(from(&dump([]), &words("get name")).exits(1), "");
}

#[test]
fn get_gives_a_row_of_several_keys() {
    let get = |options| from(&several(), &words(&format!("get {options} --filter gpu")));
    assert_eq!(
        get("name warp_size_nv max_work_item_sizes").exits(0),
        "Zephyr 9\t\t{ 1024, 1024, 64 }\nGale 1\t\t{ 1024, 1024, 64 }\n"
    );
    assert_eq!(
        get("name,max_work_item_sizes --csv -d 2:0").exits(0),
        "CL_DEVICE_NAME,CL_DEVICE_MAX_WORK_ITEM_SIZES\r\nGale 1,\"{ 1024, 1024, 64 }\"\r\n"
    );
    assert_eq!(get("warp_size_nv --csv -d 2:0").exits(1), "CL_DEVICE_WARP_SIZE_NV\r\n\"\"\r\n");
    assert_eq!(
        get("max_compute_units warp_size_nv --json -d 2:0").json(0),
        json!({
            "source": "live",
            "keys": ["CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_WARP_SIZE_NV"],
            "devices": [{
                "filter": "opencl:gpu:1",
                "values": {"CL_DEVICE_MAX_COMPUTE_UNITS": 40},
                "errors": {"CL_DEVICE_WARP_SIZE_NV": "not recorded"},
            }],
        })
    );
}

#[test]
fn a_drivers_text_stays_text_in_a_spreadsheet() {
    for (name, field) in [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("+1", "'+1"),
        ("-1+1", "'-1+1"),
        ("-1", "-1"),
        ("a;=1", "a;'=1"),
        ("\t=1\r\n", "\\t=1\\r\\n"),
        ("=\"a\",b", "\"'=\"\"a\"\",b\""),
    ] {
        let machine = dump([platform("Acme CL", [device(name, "GPU")])]);
        let csv = from(&machine, &words("get name --csv")).exits(0);
        assert_eq!(csv, format!("CL_DEVICE_NAME\r\n{field}\r\n"));
    }
}

#[test]
fn conditions_are_typed_by_their_key() {
    let rig = Rig::new();
    let met = [
        "global_mem_size >= 8GiB",
        "local_mem_size==48KiB",
        "local_mem_size < 0.05 MB",
        "max_clock_frequency > 1.5GHz",
        "vendor_id == 0x10de",
        "version >= 3.0",
        "version == 3",
        "numeric_version < 3.1",
        "driver_version >= 535.104",
        "image_support == yes",
        "type == gpu",
        "type != CL_DEVICE_TYPE_CPU",
        "double_fp_config has fma|denorm",
        "local_mem_type = local",
        "name == 'nvidia h200'",
        "name ~ h[12]00",
        "platform_name !~ pocl",
        "max_work_item_sizes >= 1024,1024,64",
        "extensions has cl_khr_fp64",
        "opencl_c_features has __opencl_c_images",
        "cl_khr_fp64",
        "__opencl_c_fp64",
        "type == cpu|gpu",
        "type == all",
        "opencl_c_all_versions >= 3.0",
        "max_work_item_sizes == { 1024, 1024, 64 }",
        "max_work_item_sizes has 64",
    ];
    rig.run(&[&["check", "--sample"], &met[..]].concat()).exits(0);
    let unmet = [
        "global_mem_size > 0.2TiB",
        "local_mem_size > 48KiB",
        "version > 3.0",
        "version >= 3.10",
        "driver_version < 580.99",
        "image_support == false",
        "type == cpu",
        "type has gpu|cpu",
        "name == NVIDIA",
        "max_work_item_sizes >= 1,1,65",
        "max_work_item_sizes >= 1,1,1,1",
        "extensions has cl_khr_fp",
        "board_name_amd != x",
        "cl_khr_fp",
        "nonsense",
        "name == 200",
        "type != cpu,gpu",
        "max_work_item_sizes == 1024",
        "opencl_c_all_versions > 3.0",
    ];
    let verdict = rig.run(&[&["check", "--sample", "--json"], &unmet[..]].concat()).json(1);
    let found = verdict["devices"][0]["unmet"].as_array().unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|each| each["condition"].as_str().unwrap())), unmet);
}

#[test]
fn check() {
    let commands = [
        "check --filter gpu --count 2 global_mem_size>=8GiB version>=3.0 cl_khr_fp64",
        "check --filter gpu --count 3",
        "check --filter cpu:0 global_mem_size>8GiB cl_khr_fp16 warp_size_nv==32",
        "check --filter cpu:0 --json name~Gale",
        "check --filter custom",
        "check global_mem_size>=8G",
        "check max_compute_units>=8GiB",
        "check type==gup",
        "check name>9",
        "check available==maybe",
        "check numeric_version>=three",
        "check version=>3",
        "check version>=",
        "check memory>=1",
        "check >=1",
    ];
    assert_snapshot!(transcript(&commands, |arguments| from(&several(), arguments)));
    from(&dump([]), &["check"]).exits(1);
}
