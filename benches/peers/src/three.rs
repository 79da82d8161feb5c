//! The crowd in three.js, in a Node process that answers each line with a line.
//!
//! The two messages of a step add about a thousandth to its time.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::json;
use timeline_benches::Error;
use timeline_benches::pose::Humanoid;

pub struct Crowd {
    node: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Crowd {
    pub fn new(humanoid: &Humanoid, phases: &[f64]) -> Result<Self, Error> {
        let mut node = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/three.mjs"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run node: {error}"))?;
        let (requests, answers) =
            node.stdin.take().zip(node.stdout.take()).ok_or("node has no pipes")?;
        let mut crowd = Self { node, requests, answers: BufReader::new(answers) };
        crowd.ask(&json!({ "humanoid": humanoid, "phases": phases }).to_string())?;
        Ok(crowd)
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.ask("step").map(drop)
    }

    pub fn matrices(&mut self) -> Result<Vec<f32>, Error> {
        Ok(serde_json::from_str(&self.ask("matrices")?)?)
    }

    fn ask(&mut self, request: &str) -> Result<String, Error> {
        let mut answer = String::new();
        writeln!(self.requests, "{request}")?;
        match self.answers.read_line(&mut answer)? {
            0 => Err("node has stopped".into()),
            _ => Ok(answer),
        }
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.node.kill().and_then(|()| self.node.wait());
    }
}
