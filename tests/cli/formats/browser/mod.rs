//! The web pages, in headless Chromium.

mod chromium;

use crate::machines::*;
use crate::rig::*;
use chromium::Chromium;
use serde_json::{Value as Json, json};

/// Writes the page of `command` for a dump, and opens it.
fn open(rig: &Rig, machine: &Json, command: &str, runs_scripts: bool) -> Chromium {
    rig.file("dump.json", machine.to_string());
    let page = rig.file("page.html", rig.run(&words(command)).exits(0));
    Chromium::open(&page, runs_scripts)
}

#[track_caller]
fn assert_shows(browser: &mut Chromium, shown: &[&str], hidden: &[&str]) {
    let text = browser.visible_text();
    for part in shown {
        assert_has(&text, part);
    }
    for part in hidden {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

fn two_drivers(rig: &Rig, command: &str) -> Chromium {
    open(rig, &recorded(&["nvidia-h200", "mesa-rusticl"]), command, true)
}

/// Of these 70 devices, the first 7 lack cl_khr_fp64, and the next 3 do not say.
fn seventy_devices(rig: &Rig) -> Chromium {
    let h200 = &recorded(&["nvidia-h200"])["platforms"][0]["devices"][0];
    let model = |number: usize| {
        let name = format!("Zephyr {number:02} with a name that is far too long for any column");
        let mut device = with(json!({"info": h200["info"]}), json!({"CL_DEVICE_NAME": name}));
        let info = device["info"].as_object_mut().unwrap();
        info.retain(|key, _| !key.starts_with("CL_DEVICE_EXTENSIONS"));
        if !(7..10).contains(&number) {
            let names = if number < 7 { "cl_khr_icd" } else { "cl_khr_icd cl_khr_fp64" };
            info.insert("CL_DEVICE_EXTENSIONS".into(), names.into());
        }
        device
    };
    let machine = dump([platform("Acme CL", (0..70).map(model))]);
    open(rig, &machine, "compare dump.json --all --format html", true)
}

#[test]
#[ignore = "needs Chromium"]
fn the_search_finds_what_is_meant_and_says_why_a_row_is_not_shown() {
    let rig = Rig::new();
    for command in ["compare dump.json --all --format html", "--from dump.json --format html"] {
        let browser = &mut two_drivers(&rig, command);
        browser.search("subgroup");
        assert_shows(browser, &["Max sub-groups"], &["Global memory size"]);
        browser.search("local memory size");
        assert_shows(
            browser,
            &["Local memory size", "48 KiB"],
            &["Global memory size", "TOPOLOGY"],
        );
        for (name, label) in
            [("CL_DEVICE_MAX_WORK_GROUP_SIZES", "Max work item sizes"), ("CL_FP_DENORM", "Denorm")]
        {
            browser.search(name);
            assert_shows(browser, &[label], &["Global memory size"]);
        }
        browser.search("nv_pragma");
        assert_shows(browser, &["cl_nv_pragma_unroll"], &["cl_nv_copy_opts"]);
        // Neither driver has these.
        for name in ["CL_DEVICE_TOPOLOGY_AMD", "cl_intel_subgroups_short"] {
            browser.search(name);
            assert_shows(
                browser,
                &[name, "missing or not stated"],
                &["Nothing matches", "Found in"],
            );
        }
        browser.search("xyzzy");
        assert_shows(browser, &["Nothing matches"], &["139.8 GiB"]);

        // Both devices have 64 address bits.
        browser.click("#differences");
        browser.search("ADDRESS_BITS");
        assert_shows(browser, &["“Only differences” hides"], &["Nothing matches", "Address bits"]);
        browser.click("#reveal");
        let key = cl_inventory::cl_info::device::ADDRESS_BITS.info();
        assert_shows(browser, &["Address bits"], &[key.name()]);
        browser.click(".item:not([hidden]) summary");
        assert_shows(browser, &[key.name(), key.meaning().unwrap()], &[]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_the_search_and_the_switch_survive_reload_and_back() {
    let rig = Rig::new();
    let browser = &mut two_drivers(&rig, "compare dump.json --format html");
    browser.click("#differences");
    browser.search("address bits");
    browser.click("#CL_DEVICE_ADDRESS_BITS .link");
    let address = browser.evaluate("location.search + location.hash");
    assert_eq!(address, "?diff=0&q=address+bits#CL_DEVICE_ADDRESS_BITS");
    browser.reload();
    assert_shows(browser, &["Address bits"], &["139.8 GiB"]);
    browser.back();
    browser.back();
    assert_shows(browser, &["Address bits", "139.8 GiB"], &[]);
    browser.back();
    assert_shows(browser, &["139.8 GiB"], &["Address bits"]);

    // A link shows its row, though the switch would hide it.
    browser.evaluate("location.hash = 'CL_DEVICE_ADDRESS_BITS'");
    browser.reload();
    assert!(browser.is_in_sight("#CL_DEVICE_ADDRESS_BITS summary"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_machines_page_links_to_its_groups_and_fits_a_phone() {
    let rig = Rig::new();
    let browser = &mut two_drivers(&rig, "--from dump.json --format html");
    browser.resize(360, 740);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    let mut background = |scheme: &str| {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.call("Emulation.setEmulatedMedia", json!({"features": features}));
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(background("light"), background("dark"));

    browser.click(".card a");
    assert!(browser.is_in_sight("#opencl-gpu-0 h2"));
    browser.click("a[href='#opencl-gpu-0.Memory']");
    assert!(browser.is_in_sight("[id='opencl-gpu-0.Memory'] h3"));
    let dead = "[...document.links].filter((link) => !document.getElementById(link.hash.slice(1)))";
    assert_eq!(browser.evaluate(&format!("{dead}.map((link) => link.hash)")), json!(["#top"]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_bar_the_header_and_the_labels_of_a_wide_table_stay_in_place() {
    let rig = Rig::new();
    let browser = &mut seventy_devices(&rig);
    for (width, height) in [(1280, 800), (360, 740)] {
        browser.resize(width, height);
        browser
            .evaluate("document.getElementById('cl_khr_fp64').scrollIntoView(); scrollBy(1e5, 0)");
        for part in
            ["#search", "thead th:last-child", "#cl_khr_fp64 th", "#cl_khr_fp64 td:last-child"]
        {
            assert!(browser.is_in_sight(part), "{part} at {width}");
        }
        let head = browser.evaluate("document.querySelector('thead').offsetHeight");
        assert!(head.as_u64().unwrap() < 70, "{head}");

        // Going backwards is what takes the focus under the header and under the labels.
        for start in ["#cl_khr_fp64 .link", "thead th:last-child a"] {
            browser.evaluate(&format!("document.querySelector({start:?}).focus()"));
            for _ in 0..12 {
                browser.press_shift_tab();
                assert!(browser.is_in_sight(":focus"), "before {start} at {width}");
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_row_lists_who_lacks_it_and_columns_can_be_hidden_and_printed() {
    let rig = Rig::new();
    let browser = &mut seventy_devices(&rig);
    browser.search("cl_khr_fp64");
    assert_shows(browser, &["60 of 67, 3 ?"], &[]);
    browser.click("#cl_khr_fp64 .count");
    let listed = browser.evaluate("all('dialog ul').map((list) => list.children.length)");
    assert_eq!(listed, json!([7, 3]));
    browser.click("dialog button + button");
    browser.reload();
    assert_shows(browser, &["0 of 7", "Zephyr 06", "63 of 70 columns"], &["Zephyr 07"]);

    browser.click("#legend summary");
    browser.click("#device-K input");
    browser.click("#device-L input");
    assert_shows(browser, &["2 of 9"], &[]);
    browser.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    browser.evaluate("dispatchEvent(new Event('beforeprint'))");
    let filters = ["match “cl_khr_fp64”", "61 of 70 columns are hidden"];
    assert_shows(browser, &filters, &["Zephyr 07"]);
    let columns = browser.evaluate("all('.sheet').map((sheet) => sheet.rows[0].cells.length - 1)");
    assert_eq!(columns, json!([5, 4]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_reads_and_its_switch_works_without_scripts() {
    let (rig, machine) = (Rig::new(), recorded(&["nvidia-h200", "mesa-rusticl"]));
    let browser = &mut open(&rig, &machine, "compare dump.json --format html", false);
    assert_eq!(browser.evaluate("document.getElementById('search').hidden"), true);
    assert_shows(browser, &["139.8 GiB"], &["Address bits"]);
    browser.click("#differences");
    assert_shows(browser, &["139.8 GiB", "Address bits"], &[]);
}

#[test]
#[ignore = "needs Chromium"]
fn failures_are_in_sight_and_a_drivers_text_stays_text() {
    let markup = "</td></script><img src=x onerror=\"document.title='x'\">&amp;";
    let gpu = with(device(markup, "GPU"), json!({"CL_DEVICE_EXTENSIONS": markup}));
    let gpu = failing(gpu, &["CL_DEVICE_LOCAL_MEM_SIZE"], "CL_OUT_OF_HOST_MEMORY");
    let mut machine = dump([platform(markup, [gpu])]);
    machine["drivers"] = json!([{"library": "libgone.so", "status": "load-failed"}]);
    let rig = Rig::new();
    let browser = &mut open(&rig, &machine, "--from dump.json --format html", true);
    let failures = ["CL_OUT_OF_HOST_MEMORY", "libgone.so failed to load", "Problem: "];
    assert_shows(browser, &[&failures[..], &[markup]].concat(), &[]);
    let outside = "document.querySelectorAll('[src], [href]:not([href^=\"#\"])').length";
    assert_eq!(browser.evaluate(outside), 0);

    let command = "compare dump.json --all --format html";
    machine["platforms"][0]["devices"].as_array_mut().unwrap().push(device("Gale 1", "GPU"));
    machine["platforms"][0]["devices"][1]["index"] = 1.into();
    let browser = &mut open(&rig, &machine, command, true);
    browser.click("#CL_DEVICE_LOCAL_MEM_SIZE .count");
    assert_has(browser.evaluate("all('dialog li')[0].innerText").as_str().unwrap(), markup);
    assert_eq!(browser.evaluate(outside), 0);
}
