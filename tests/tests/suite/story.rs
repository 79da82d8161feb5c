//! The tracks that tell a story, through YAML and a stage.

mod activation;
mod blends;
mod camera;
mod custom;
mod nesting;
mod organising;
mod parts;
mod promises;
mod property;
mod route;
mod scenarios;
mod shots;
mod subtitles;
