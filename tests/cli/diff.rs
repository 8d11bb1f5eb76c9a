//! `diff`.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

fn card(name: &str, number: u8) -> Json {
    let keys = json!({
        "CL_DEVICE_UUID": format!("{number:032x}"),
        "CL_DEVICE_PCI_BUS_ID_NV": number,
        "CL_DEVICE_CORE_TEMPERATURE_ALTERA": number,
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_DENORM", "CL_FP_FMA"],
    });
    with(device(name, "GPU"), keys)
}

fn holding(dumps: &[(&str, Json)]) -> Rig {
    let rig = Rig::new();
    for (name, dump) in dumps {
        rig.file(name, dump.to_string());
    }
    rig
}

#[test]
fn two_dumps() {
    let update = json!({
        "CL_DRIVER_VERSION": "7.2.0",
        "CL_DEVICE_EXTENSIONS": "cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_fp64 cl_khr_int64_base_atomics",
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_DENORM", "CL_FP_INF_NAN"],
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [64, 1024, 1024],
        "CL_DEVICE_WARP_SIZE_NV": 32,
    });
    let small = |number| with(card("Zephyr 9", number), json!({"CL_DEVICE_MAX_COMPUTE_UNITS": 20}));
    let rig = holding(&[
        (
            "a.json",
            dump([platform("Acme CL", [card("Zephyr 9", 1), small(2), device("Breeze 2", "CPU")])]),
        ),
        (
            "b.json",
            dump([
                platform("New CL", []),
                platform("Acme CL", [with(small(2), update), card("Zephyr 9", 1)]),
            ]),
        ),
    ]);
    rig.file("cut.json", "{");
    let commands = [
        "diff a.json b.json",
        "diff a.json b.json --filter cpu --json",
        "diff a.json a.json",
        "diff a.json b.json --filter custom",
        "diff a.json",
        "diff a.json cut.json",
    ];
    assert_snapshot!(transcript(&commands, |arguments| rig.run(arguments)));
}

#[test]
fn order_identity_and_what_varies_make_no_difference_unless_asked() {
    let (first, second) =
        (platform("A", [card("X", 1), card("Y", 2)]), platform("A", [card("Y", 3), card("X", 4)]));
    let mut with_objects = second.clone();
    with_objects["devices"][0]["objects"] = json!({"buffer": {"info": {"CL_MEM_SIZE": 1}}});
    let rig = holding(&[
        ("a.json", dump([first, platform("B", [])])),
        ("b.json", dump([platform("B", []), with_objects])),
    ]);
    rig.run(&words("diff a.json b.json")).exits(0);
    assert_has(
        &rig.run(&words("diff a.json b.json --all")).exits(1),
        "CL_DEVICE_PCI_BUS_ID_NV: 1 -> 4",
    );
}

#[test]
fn a_dump_without_objects_hides_no_difference_between_others() {
    let with_buffer = |size| {
        let mut machine = one_gpu();
        machine["platforms"][0]["devices"][0]["objects"] =
            json!({"buffer": {"info": {"CL_MEM_SIZE": size}}});
        machine
    };
    let rig =
        holding(&[("a.json", one_gpu()), ("b.json", with_buffer(1)), ("c.json", with_buffer(2))]);
    assert_has(
        &rig.run(&words("diff a.json b.json c.json")).exits(1),
        "buffer: CL_MEM_SIZE: 1 -> 2",
    );
}

#[test]
fn a_fleet_is_grouped() {
    let node = |number, version| {
        dump([platform(
            "Acme CL",
            [with(card("Zephyr 9", number), json!({"CL_DRIVER_VERSION": version}))],
        )])
    };
    let rig = holding(&[
        ("fleet/1.json", node(1, "7.0")),
        ("fleet/2.json", node(2, "7.1")),
        ("fleet/3.json", node(3, "7.1")),
        ("fleet/4.json", dump([platform("Acme CL", [])])),
        ("fleet/5.json", node(5, "7.0")),
        ("fleet/6.json", node(6, "7.1")),
        ("fleet/notes.txt", json!("no dump")),
    ]);
    assert_snapshot!(rig.run(&words("diff fleet")));
}
