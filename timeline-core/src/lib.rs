//! Exact time, curves, a playable graph, timelines and a director.
