//! Plays, evaluates, renders and tests timeline sequences.
