//! Benchmarks, each beside a baseline in one run.

pub mod pose;
pub mod table;
pub mod timing;

/// Any failure to set a benchmark up.
pub type Error = Box<dyn std::error::Error>;

/// The most memory that the process has held, where Linux tells.
pub fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}
