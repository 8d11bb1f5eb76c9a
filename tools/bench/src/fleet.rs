//! Ten thousand dumps through the commands that take many files.

use crate::Result;
use crate::measure::{Case, side_by_side};
use cl_inventory::{Inventory, Origin};
use std::path::Path;
use std::{env, fs};

const MACHINES: usize = 10_000;

pub fn run(folder: &Path) -> Result {
    env::set_current_dir(folder)?;
    write_dumps()?;
    let ours = [
        "get name driver_version global_mem_size --from fleet",
        "check cl_khr_fp64 global_mem_size>=8GiB --from fleet",
        "--format summary --from fleet",
        "diff fleet",
        // With its UUID counted, each machine is a group of its own.
        "diff fleet --all",
    ];
    let jq = "fleet -type f -exec jq .platforms[].devices[].info.CL_DRIVER_VERSION {} +";
    let mut cases = Vec::from(ours.map(Case::ours));
    cases.push(Case::new("find", jq));
    side_by_side("10,000 dumps of one GPU, with its objects", &cases, 3)
}

/// Each card has its own UUID, and every tenth machine has a driver that no other has.
fn write_dumps() -> Result {
    let mut sample = Inventory::sample();
    sample.origin = Origin::Live;
    let mut dump: serde_json::Value = serde_json::from_str(&sample.to_json())?;
    fs::create_dir("fleet")?;
    for number in 0..MACHINES {
        let version = if number % 10 == 9 { number } else { 0 };
        let keys = &mut dump["platforms"][0]["devices"][0]["info"];
        keys["CL_DRIVER_VERSION"] = version.to_string().into();
        keys["CL_DEVICE_UUID"] = format!("{:032x}", number + 1).into();
        fs::write(format!("fleet/{number}.json"), format!("{dump:#}"))?;
    }
    Ok(())
}
