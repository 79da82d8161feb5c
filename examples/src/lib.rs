//! One runnable example for each concept.
