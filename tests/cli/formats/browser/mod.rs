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

#[test]
#[ignore = "needs Chromium"]
fn a_comparison_has_a_switch_a_search_and_meanings() {
    let (rig, machine) = (Rig::new(), recorded(&["nvidia-h200", "mesa-rusticl"]));
    let browser = &mut open(&rig, &machine, "compare dump.json --format html", true);
    // Both devices have 64 address bits.
    assert_shows(browser, &["NVIDIA H200", "139.8 GiB", "cl_khr_fp64"], &["Address bits"]);
    browser.click("#differences");
    assert_shows(browser, &["139.8 GiB", "Address bits"], &[]);

    browser.click("#search");
    browser.type_text("GLOBAL_MEM_SIZE");
    let name = "CL_DEVICE_GLOBAL_MEM_SIZE";
    assert_shows(browser, &["Memory", "139.8 GiB"], &["Address bits", "cl_khr_fp64", name]);
    browser.click("tr:not([hidden]) summary");
    let meaning = cl_inventory::cl_info::device::GLOBAL_MEM_SIZE.info().meaning().unwrap();
    assert_shows(browser, &[name, meaning], &["Nothing matches"]);
    browser.click("#search");
    browser.type_text("xyz");
    assert_shows(browser, &["Nothing matches"], &["139.8 GiB"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_machines_page_has_them_too_and_fits_a_phone() {
    let (rig, machine) = (Rig::new(), recorded(&["nvidia-h200", "mesa-rusticl"]));
    let browser = &mut open(&rig, &machine, "--from dump.json --format html", true);
    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    let mut background = |scheme: &str| {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.call("Emulation.setEmulatedMedia", json!({"features": features}));
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(background("light"), background("dark"));

    assert_shows(browser, &["Global memory size", "Address bits", "CL_DEVICE_TOPOLOGY_AMD"], &[]);
    browser.click("#differences");
    assert_shows(browser, &["Global memory size"], &["Address bits"]);
    browser.click("#search");
    browser.type_text("nv_pragma");
    assert_shows(browser, &["cl_nv_pragma_unroll"], &["cl_nv_copy_opts", "Global memory size"]);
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
}
