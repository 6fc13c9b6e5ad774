//! Writes the default checklist as JSON for the binary to embed.
//! Parsing its YAML at each start would be the largest cost of `goalify eval`.

use std::error::Error;
use std::path::Path;

const CHECKLIST: &str = "evals/baseline.yaml";

pub fn embed() -> Result<(), Box<dyn Error>> {
    super::instruct(&format!("rerun-if-changed={CHECKLIST}"));
    let checklist: serde_yaml::Value = serde_yaml::from_str(&std::fs::read_to_string(CHECKLIST)?)
        .map_err(|error| format!("{CHECKLIST}: {error}"))?;
    let json = Path::new(&std::env::var("OUT_DIR")?).join("baseline.json");
    Ok(std::fs::write(json, serde_json::to_string(&checklist)?)?)
}
